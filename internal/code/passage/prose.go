package passage

import (
	"path"
	"slices"
	"strings"

	"github.com/remora/remora/internal/code/outline"
	"github.com/remora/remora/internal/code/source"
)

func ofProse(file *source.File) (all []Passage) {
	headings := Headings(file)
	p, size, fenced := Passage{File: file, Start: 1}, 0, false
	finish := func(end int) {
		if p.End = end; size > 0 {
			all = append(all, p)
		}
		p.Start, size = end+1, 0
	}
	for n := 1; n <= len(file.Lines); n++ {
		line := strings.TrimSpace(file.Lines[n-1])
		if len(headings) > 0 && headings[0].Line == n {
			finish(n - 1)
			p.Symbol, headings = headings[0], headings[1:]
		}
		fenced = fenced != strings.HasPrefix(line, "```")
		size += len(line)
		// A command stays with the sentence that introduces it.
		introduces := n > 1 && strings.HasSuffix(file.Lines[n-2], ":") || n < len(file.Lines) && (strings.HasPrefix(file.Lines[n], "```") || strings.HasPrefix(file.Lines[n], "    "))
		if line == "" && size > proseBytes && !fenced && !introduces || size > 2*proseBytes {
			finish(n)
		}
	}
	finish(len(file.Lines))
	return all
}

// Headings returns those of a document, or the targets or sections of a build file, each with the lines up to the next.
func Headings(file *source.File) (headings []outline.Symbol) {
	name, fenced := strings.ToLower(path.Base(file.Path)), false
	marked := slices.Contains([]string{".md", ".mdx", ".markdown"}, path.Ext(name))
	for at, line := range file.Lines {
		fenced = fenced != strings.HasPrefix(strings.TrimSpace(line), "```")
		next := append(file.Lines[at+1:min(at+2, len(file.Lines)):min(at+2, len(file.Lines))], "")[0]
		title := ""
		switch target, rest, found := strings.Cut(line, ":"); {
		case fenced || line == "":
		case marked && line[0] == '#':
			title = strings.Trim(line, "# ")
		case len(next) > 2 && strings.Trim(next, next[:1]) == "" && strings.ContainsAny(next[:1], "=-~^") && len(source.Names(line)) > 0:
			title = strings.TrimSpace(line)
		case found && (name == "makefile" || name == "justfile") && outline.InName(line[0]) && !strings.HasPrefix(rest, "=") && !strings.ContainsAny(target, " ="):
			title = target
		case path.Ext(name) == ".toml" && line[0] == '[':
			title = strings.Trim(line, "[] ")
		case name == "package.json" && strings.HasPrefix(line, `  "`) && strings.HasSuffix(rest, "{"):
			title = strings.Trim(target, ` "`)
		}
		if title != "" {
			if last := len(headings) - 1; last >= 0 {
				headings[last].End = at
			}
			headings = append(headings, outline.Symbol{Name: title, Line: at + 1, Start: at + 1, End: len(file.Lines)})
		}
	}
	return headings
}
