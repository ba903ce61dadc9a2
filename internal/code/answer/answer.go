// Package answer replies to a question about code with no language model, in the form that its kind calls for.
//
// An answer is never surer than its evidence, and marks whatever it leaves out.
package answer

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/remora/remora/internal/code/codebase"
	"github.com/remora/remora/internal/code/intent"
	"github.com/remora/remora/internal/code/passage"
	"github.com/remora/remora/internal/code/refs"
	"github.com/remora/remora/internal/code/source"
	"github.com/remora/remora/internal/text/analyze"
	"github.com/remora/remora/internal/text/redact"
)

// Answer is what the code says to a question. It has no citations when nothing in the code fits.
type Answer struct {
	Kind intent.Kind
	// About is the file that the question names, or that defines what it names.
	About     string
	Text      string
	Citations []source.Citation
	// Sure is false when the evidence is weak or partial, which Text then opens by saying.
	Sure bool
	// Check is the command that would settle a doubt. It may be empty.
	Check string
	// Sources has the sum of each cited file, as it was when it was quoted.
	Sources map[string]int64
}

// Unsure opens an answer that is not sure, and NoAnswer one that found nothing. CheckWith precedes its Check.
const (
	Unsure    = "Not sure:"
	NoAnswer  = Unsure + " nothing in the code seems to answer this."
	CheckWith = "Check with: "
)

// Answerer answers about one worktree.
type Answerer struct {
	Code *codebase.Codebase
	// Rerank may be nil.
	Rerank passage.Rerank
}

// Answer replies in about so many bytes.
func (a Answerer) Answer(ctx context.Context, q intent.Question, size int) (answer Answer, err error) {
	err = a.Code.Read(ctx, func(v *codebase.View) error {
		w := &writer{View: v, Intent: intent.Of(v, q), resolver: refs.New(v), rerank: a.Rerank, room: size - doubtBytes,
			question: strings.TrimSpace(q.Text + " " + q.Symbol), sources: map[string]int64{}}
		if w.Kind == intent.Changes || w.Kind == intent.HowTo {
			w.room -= size / 6 // memory has more to add to these
		}
		w.compose(ctx)
		answer = w.finish()
		return ctx.Err()
	})
	return answer, err
}

// doubtBytes is kept for the sentence of doubt, which is written last.
const doubtBytes = 200

// writer writes one answer.
type writer struct {
	*codebase.View
	intent.Intent
	question string
	resolver *refs.Resolver
	rerank   passage.Rerank

	text      strings.Builder
	citations []source.Citation
	sources   map[string]int64
	// room is how many more bytes may be written.
	room int
	// doubts are the reasons not to be sure, and check the command that would settle them.
	doubts []string
	check  string
}

func (w *writer) compose(ctx context.Context) {
	switch named := len(w.Subjects) > 0; {
	case w.Kind == intent.Callers && (named || len(w.Undefined) > 0):
		w.callers()
	case w.Kind == intent.Implements && (named || len(w.Undefined) > 0):
		w.subtypes()
	case w.Kind == intent.Outline && (named || len(w.Places) > 0):
		w.outline()
	case w.Kind == intent.Map:
		w.overview()
	case w.Kind == intent.Changes:
		w.changes(ctx)
	default:
		if w.Kind == intent.Callers || w.Kind == intent.Implements || w.Kind == intent.Outline {
			w.doubt("the question names no symbol or file of this repository, so these are only the nearest passages")
		}
		w.locate(ctx)
	}
}

func (w *writer) finish() Answer {
	answer := Answer{Kind: w.Kind, Check: redact.Text(w.check), Text: strings.TrimSpace(w.text.String()), Citations: append([]source.Citation{}, w.citations...), Sources: w.sources}
	if len(w.Subjects) > 0 {
		answer.About = w.Subjects[0].Path
	} else if len(w.Places) > 0 && w.Tree.Holds(w.Places[0]) {
		answer.About = w.Places[0]
	}
	var opening string
	switch {
	case len(w.doubts) > 0:
		const mostDoubts = 2
		opening = Unsure + " " + strings.Join(w.doubts[:min(len(w.doubts), mostDoubts)], "; ") + "."
	case answer.Text == "":
		opening = NoAnswer
	default:
		answer.Sure = true
		return answer
	}
	if answer.Check != "" {
		opening += " " + CheckWith + answer.Check
	}
	answer.Text = strings.TrimSpace(redact.Text(opening) + "\n\n" + answer.Text)
	return answer
}

// grep spells the command that lists the lines with an identifier.
func grep(name string) string { return fmt.Sprintf("git grep -nwF '%s'", name) }

// grepWords spells the command that lists the lines with any of some words, whatever their case or ending.
func grepWords(words []string) string {
	if len(words) == 0 {
		return ""
	}
	roots := make([]string, len(words))
	for i, word := range words {
		roots[i] = regexp.QuoteMeta(rootOf(word))
	}
	return fmt.Sprintf("git grep -niE '%s'", strings.Join(roots, "|"))
}

// rootOf returns the letters that the forms of a plain word start with: "verif" for verified and verify.
func rootOf(word string) string {
	const shortest = 4
	if source.IsCompound(word) {
		return word
	}
	word = strings.ToLower(word)
	root := strings.TrimSuffix(analyze.Stem(word), "i")
	if len(root) < shortest || !strings.HasPrefix(word, root) {
		return word
	}
	return root
}

func (w *writer) doubt(format string, args ...any) {
	if reason := fmt.Sprintf(format, args...); !slices.Contains(w.doubts, reason) {
		w.doubts = append(w.doubts, reason)
	}
}

// say adds a line of Remora's own, for which there is always room.
func (w *writer) say(format string, args ...any) {
	line := redact.Text(fmt.Sprintf(format, args...)) + "\n"
	w.text.WriteString(line)
	w.room -= len(line)
}

// cite adds text about some lines, if there is room. There always is until something has been cited.
func (w *writer) cite(file *source.File, start, end int, text string) bool {
	if len(text)+1 > w.room && len(w.citations) > 0 {
		return false
	}
	w.text.WriteString(text + "\n")
	w.room -= len(text) + 1
	w.note(file, start, end)
	return true
}

// note records that the text refers to some lines.
func (w *writer) note(file *source.File, start, end int) {
	if c := (source.Citation{Path: file.Path, Start: start, End: end}); !slices.Contains(w.citations, c) {
		w.citations, w.sources[file.Path] = append(w.citations, c), file.Sum
	}
}

func plural(count int, noun string) string {
	return fmt.Sprint(count, " ", english.PluralWord(count, noun, ""))
}
