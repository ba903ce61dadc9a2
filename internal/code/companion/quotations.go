package companion

import (
	"slices"
	"strings"
	"unicode"

	"github.com/remora/remora/internal/code/source"
	"github.com/remora/remora/internal/text/lazy"
)

const misquoted = " [not in the cited lines]"

var (
	// quotation matches a fenced block, and a span in backticks or double quotes.
	quotation = lazy.Regexp("(?s)```[^\n`]*\n(.*?)```|`([^`\n]+)`|\"([^\"\n`]+)\"|“([^”\n`]+)”")
	// reference matches what only names a thing, such as Cart.add() or src/cart.go:3.
	reference = lazy.Regexp(`^[(*&@#\pL_$.][\pL\pN_$.:/#*()–-]*$`)
	elision   = lazy.Regexp(`(?m)(?://|#)? *(?:\.\.\.|…)|^\s*\d+[ :|]|\n`)
)

// markMisquotations marks each quotation that is neither in the cited lines nor in the question.
func (r *reader) markMisquotations(text, question string, citations []source.Citation) string {
	const slack = 2 // a statement may run on past the line that is cited
	cited, files := question, question
	for _, c := range citations {
		lines, _ := r.lines(c.Path) // it was read for the citation
		lines = source.Redacted(lines)
		if c.End <= len(lines) {
			cited += strings.Join(lines[max(0, c.Start-1-slack):min(len(lines), c.End+slack)], "\n")
		}
	}
	for path := range r.sources {
		text, _ := r.tree.ReadEvenGenerated(path)
		files += " " + path + " " + text
	}
	cited = solid(cited)
	return quotation().ReplaceAllStringFunc(text, func(whole string) string {
		quoted := strings.Join(quotation().FindStringSubmatch(whole)[1:], "")
		// A name may stand anywhere in what was read, since a line is often described by the function that holds it.
		if reference().MatchString(quoted) || citation().FindString(quoted) == quoted {
			if citation().MatchString(quoted) || r.tree.Holds(quoted) || !slices.ContainsFunc(source.Names(quoted), func(name string) bool { return !strings.Contains(files, name) }) {
				return whole
			}
		} else if strings.Contains(quoted, unconfirmed) || !slices.ContainsFunc(elision().Split(quoted, -1), func(part string) bool { return !strings.Contains(cited, solid(part)) }) {
			return whole
		}
		return whole + misquoted
	})
}

// solid drops the spaces and comment marks in which a faithful quotation may differ from its source.
func solid(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || strings.ContainsRune("/#;", r) {
			return -1
		}
		return r
	}, text)
}
