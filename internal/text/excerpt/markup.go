package excerpt

import (
	"strings"

	"github.com/remora/remora/internal/text/analyze"
	"github.com/remora/remora/internal/text/lazy"
)

// WithoutMarkup drops the Markdown that only lays a text out, and that is a waste of room on one line.
func WithoutMarkup(text string) string {
	var kept []string
	for line := range strings.Lines(analyze.Clip(text, searchedChars)) {
		line = strings.TrimSpace(line)
		if strings.HasPrefix(line, "```") || strings.Trim(line, "|-:─=*` ") == "" {
			continue
		}
		if title := strings.TrimLeft(line, "#"); title != line && strings.HasPrefix(title, " ") {
			line = strings.TrimRight(title, ":：") + ":"
		}
		if cells, isRow := strings.CutPrefix(line, "|"); isRow {
			line = strings.TrimRight(cells, "| ") + ";"
		}
		if strings.Contains(line, "**") {
			line = bold().ReplaceAllString(line, "$1$2")
		}
		kept = append(kept, line)
	}
	return strings.Join(kept, "\n")
}

// bold leaves alone a glob such as src/**/*.go.
var bold = lazy.Regexp(`(^|[^\w/*])\*\*([^\s*/][^*]*)\*\*`)
