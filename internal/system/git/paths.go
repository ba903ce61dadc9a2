package git

import (
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/remora/remora/internal/system/disk"
)

// Relative spells a path, given from dir, from the top of the checkout at root if it lies there, and otherwise whole.
func Relative(root, dir, file string) string {
	if !filepath.IsAbs(file) {
		file = filepath.Join(dir, file)
	}
	file = filepath.Join(disk.RealPath(filepath.Dir(file)), filepath.Base(file))
	if root != "" && disk.Within(root, file) {
		file, _ = filepath.Rel(root, file)
	}
	return filepath.ToSlash(file)
}

// WithoutRoots rewrites the paths in a text that start at any of roots, so that they hold in every worktree.
func WithoutRoots(text string, roots ...string) string {
	// The longest first, since one worktree may lie inside another.
	for _, root := range slices.SortedFunc(slices.Values(roots), func(a, b string) int { return len(b) - len(a) }) {
		if len(root) < 2 || !strings.Contains(text, root) {
			continue
		}
		var out strings.Builder
		for {
			before, after, found := strings.Cut(text, root)
			out.WriteString(before)
			if !found {
				break
			}
			inside := len(after) > 1 && (after[0] == '/' || after[0] == '\\') && !strings.ContainsRune(" \n\"'`)", rune(after[1]))
			switch {
			case before != "" && inName(before[len(before)-1]), after != "" && inName(after[0]) && !endsSentence(after):
				out.WriteString(root)
			case inside:
				after = after[1:]
			default:
				out.WriteString(".")
			}
			text = after
		}
		text = out.String()
	}
	return text
}

func inName(b byte) bool {
	return b == '-' || b == '_' || b == '.' || b < utf8.RuneSelf && (unicode.IsLetter(rune(b)) || unicode.IsDigit(rune(b)))
}

func endsSentence(after string) bool {
	return after == "." || strings.HasPrefix(after, ". ") || strings.HasPrefix(after, ".\n")
}
