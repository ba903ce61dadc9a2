package project

import (
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/remora/remora/internal/seeded"
)

func TestAnyNameIsOneSafeFolder(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		name := strings.Join(rapid.SliceOfN(rapid.SampledFrom([]string{".", "/", `\`, "%2F", ":", "项", "nul", "A", "\x00"}), 1, 8).Draw(t, "name"), "")
		folder, err := Folder(name)
		if err != nil || NameOf(folder) != name || !filepath.IsLocal(folder) || strings.ContainsAny(folder, "/\\:\x00") || strings.Trim(folder, ".") != folder || folder == "nul" {
			t.Fatalf("%q became %q, %v", name, folder, err)
		}
	})
}

func TestOriginsAgree(t *testing.T) {
	for _, address := range []string{
		"git@example.com:acme/api.git", "example.com:acme/api", "ssh://git@example.com:2222/acme/api.git",
		"https://dev:pw@Example.com/Acme/api/", "git://example.com/acme/api.git/",
	} {
		if got := normaliseOrigin(address, "/work"); got != "example.com/acme/api" {
			t.Errorf("%s became %s", address, got)
		}
	}
}
