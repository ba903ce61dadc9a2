package term

import (
	"strings"
	"testing"
)

func TestAFlagIsNotPartedFromItsDashes(t *testing.T) {
	for width := 30; width < 60; width++ {
		var out strings.Builder
		(&Printer{Raw: &out, Width: width}).Indented("the tests passed once they ran without --runslow or --dry-run")
		if !strings.Contains(out.String(), "--runslow") || !strings.Contains(out.String(), "--dry-run") {
			t.Errorf("at %d columns:\n%s", width, &out)
		}
	}
}
