package memory

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/remora/remora/internal/analyze"
	"github.com/remora/remora/internal/catalog"
	"github.com/remora/remora/internal/index"
	"github.com/remora/remora/internal/inject"
	"github.com/remora/remora/internal/note"
)

// exchange is a prompt and an answer to it: the least of a conversation that makes sense alone. One may be nil.
type exchange struct {
	prompt, answer *catalog.Record
	// continues means that the prompt follows an answer, and so may open another subject.
	continues bool
}

// exchangeReach is how many turns from a hit its prompt or its final answer is looked for.
const exchangeReach = 40

// exchangeOf pairs an answer with its prompt, or a prompt with its final answer.
func (p *Project) exchangeOf(turn catalog.Record) (x exchange, err error) {
	group, position := turn.Doc.Group(), turn.Doc.Position()
	if !turn.Lead {
		x.answer = &turn
		before, err := p.catalog.Index().Range(group, position-exchangeReach, position-1)
		slices.Reverse(before)
		if at := slices.IndexFunc(before, isPrompt); at >= 0 {
			x.prompt = p.loaded(before[at])
		}
		return x, err
	}
	x.prompt = &turn
	after, err := p.catalog.Index().Range(group, position-1, position+exchangeReach)
	for len(after) > 0 && after[0].Doc <= turn.Doc {
		x.continues, after = x.continues || !after[0].Lead, after[1:]
	}
	if next := slices.IndexFunc(after, isPrompt); next >= 0 {
		after = after[:next]
	}
	for _, item := range slices.Backward(after) {
		if answer := p.loaded(item); answer != nil && answer.Text != "" {
			x.answer = answer
			break
		}
	}
	return x, err
}

func isPrompt(item index.Item) bool { return item.Lead }

func (p *Project) loaded(item index.Item) *catalog.Record {
	if record, err := p.catalog.Load(item); err == nil {
		return &record
	}
	return nil
}

func (x exchange) turns() []catalog.Record {
	var turns []catalog.Record
	for _, turn := range []*catalog.Record{x.prompt, x.answer} {
		if turn != nil {
			turns = append(turns, *turn)
		}
	}
	return turns
}

func (x exchange) text() string {
	var texts []string
	for _, turn := range x.turns() {
		texts = append(texts, analyze.Clip(turn.Text, 1000))
	}
	return strings.Join(texts, "\n")
}

// retired reports whether an exchange stated a note that has since been superseded, held or deleted,
// and noted whether it stated one that is in use. The marks must be loaded.
func (p *Project) retired(x exchange) (retired, noted bool) {
	marks := p.store.marks
	for _, turn := range x.turns() {
		for _, id := range marks.NotesFrom(turn.ID) {
			if n := p.noteByID(id); n == nil || n.Status != note.Active {
				return true, false
			}
			noted = true
		}
		if marks.AnyBuried() && slices.ContainsFunc(analyze.Sentences(turn.Text), func(sentence string) bool {
			return marks.BuriedSince(catalog.Digest(sentence), turn.Turn.Time)
		}) {
			return true, false
		}
	}
	return false, noted
}

// render fits an exchange into limit characters, most of them for the answer.
func (x exchange) render(limit int, relevance func(string) float64) string {
	const shortestAnswer = 12 // "Done." adds nothing to its prompt
	turns := x.turns()
	if len(turns) == 2 && utf8.RuneCountInString(said(turns[1])) < shortestAnswer && len(said(turns[1])) < len(turns[0].Text)/2 {
		turns = turns[:1]
	}
	var line string
	for i, turn := range turns {
		line += cmp.Or(analyze.Clip(turn.Turn.Speaker, 20), string(turn.Turn.Role)) + ": "
		room := limit - utf8.RuneCountInString(line)
		if i < len(turns)-1 {
			room = max(room/3, room-utf8.RuneCountInString(said(turns[1]))-len(" → assistant: "))
			line += inject.Cut(said(turn), room, relevance) + " → "
		} else {
			line += inject.Cut(said(turn), room, relevance)
		}
	}
	return line
}

// said is an item's words or, for a turn that has none, its work.
func said(turn catalog.Record) string {
	if turn.Text != "" || turn.Turn == nil {
		return turn.Text
	}
	return "worked on: " + strings.Join(slices.Concat(turn.Turn.Files, turn.Turn.Commands), "; ")
}
