package companion

import (
	"errors"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/remora/remora/internal/code/answer"
	"github.com/remora/remora/internal/code/outline"
	"github.com/remora/remora/internal/code/source"
	"github.com/remora/remora/internal/text/lazy"
)

// citation matches path:line and path:first-last. The path is checked, not matched, since it may hold spaces.
var citation = lazy.Regexp(`([\pL\pN_./@+\-\[\]()$]+):L?(\d{1,9})(?:[-–]L?(\d{1,9}))?`)

const unconfirmed = "[a place that does not exist]"

var errUncited = errors.New("the model cited no line that exists")

// check finds an answer's citations. Those that name a missing file or line are struck out, and misquotations are marked.
func (r *reader) check(text, question string) (answer.Answer, error) {
	given := answer.Answer{Text: answer.NoAnswer, Citations: []source.Citation{}}
	if strings.HasPrefix(text, nothingFound) || text == answer.NoAnswer {
		return given, nil
	}
	var checked strings.Builder
	done := 0
	for _, match := range citation().FindAllStringSubmatchIndex(text, -1) {
		from, path := r.pathEnding(text[:match[3]], done)
		cited := source.Citation{Path: path, Start: number(text, match[4:])}
		cited.End = max(cited.Start, number(text, match[6:]))
		lines, err := r.lines(path)
		switch word := text[match[2]:match[3]]; {
		case err == nil && 1 <= cited.Start && cited.Start <= len(lines):
			cited.End = min(cited.End, len(lines))
			checked.WriteString(text[done:from] + cited.String())
			if !slices.Contains(given.Citations, cited) {
				given.Citations = append(given.Citations, cited)
			}
		case path != "":
			checked.WriteString(text[done:from] + unconfirmed)
		case outline.Known(word) && !strings.HasPrefix(word, "//"):
			checked.WriteString(text[done:match[3]-len(strings.TrimLeft(word, "(["))] + unconfirmed)
		default:
			checked.WriteString(text[done:match[1]]) // a host and its port, or a time
		}
		done = match[1]
	}
	if len(given.Citations) == 0 {
		return given, errUncited
	}
	given.Text = r.markMisquotations(checked.String()+text[done:], question, given.Citations)
	given.Sure = !strings.HasPrefix(given.Text, answer.Unsure)
	if strings.Contains(given.Text, misquoted) {
		given = doubted(given, "the model quoted what the cited lines do not say")
	} else if strings.Contains(given.Text, unconfirmed) {
		given = doubted(given, "the model cited a place that does not exist")
	}
	return given, nil
}

// doubted opens an answer with a reason not to trust it, unless it has one.
func doubted(given answer.Answer, reason string) answer.Answer {
	if given.Sure {
		given.Text, given.Sure = answer.Unsure+" "+reason+". Read the cited lines.\n\n"+given.Text, false
	}
	return given
}

// pathEnding finds the longest path of the tree that text ends with, starting no earlier than from.
// Failing that, it takes a file's bare name if only one file has it.
func (r *reader) pathEnding(text string, from int) (start int, path string) {
	const longestPath = 300
	for start = max(from, len(text)-longestPath); start < len(text); start++ {
		opens := start == 0 || text[start-1] >= utf8.RuneSelf || !outline.InName(text[start-1]) && !strings.ContainsRune("/.-", rune(text[start-1]))
		if path = r.relative(text[start:]); opens && r.tree.Holds(path) {
			return start, path
		}
	}
	start = max(from, strings.LastIndexAny(text, " \n`([*")+1)
	named := slices.DeleteFunc(slices.Clone(r.tree.Paths()), func(path string) bool { return !strings.HasSuffix(path, "/"+text[start:]) })
	if len(named) == 1 {
		return start, named[0]
	}
	return len(text), ""
}

// number reads a group of a match, or gives 0 for one that is absent.
func number(text string, group []int) int {
	if group[0] < 0 {
		return 0
	}
	n, _ := strconv.Atoi(text[group[0]:group[1]]) // nine digits at most
	return n
}
