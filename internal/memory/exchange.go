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
	if !turn.Lead {
		x.answer = &turn
		before, err := p.catalog.Index().Walk(turn.Item, -exchangeReach)
		if last := len(before) - 1; last >= 0 && isPrompt(before[last]) {
			x.prompt = p.loaded(before[last])
		}
		return x, err
	}
	before, failure := p.catalog.Index().Walk(turn.Item, -1)
	after, err := p.catalog.Index().Walk(turn.Item, exchangeReach)
	x.prompt, x.continues, err = &turn, len(before) > 0 && !before[0].Lead, cmp.Or(err, failure)
	after = slices.DeleteFunc(after, isPrompt)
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

const (
	arrow = " → "
	colon = ": "
	// shortestAnswer is in characters. "Done." adds nothing to its prompt.
	shortestAnswer = 12
)

// excerpts returns the exchange's turns with their texts cut, so that rendered they
// have at most limit characters. Most of those go to the answer.
func (x exchange) excerpts(limit int, relevance func(string) float64) []catalog.Record {
	chars, turns := utf8.RuneCountInString, x.turns()
	if len(turns) == 2 && chars(said(turns[1])) < min(shortestAnswer, chars(turns[0].Text)/2) {
		turns = turns[:1]
	}
	limit -= (len(turns) - 1) * chars(arrow)
	for _, turn := range turns {
		limit -= chars(speaker(turn) + colon)
	}
	for i, turn := range turns {
		room := limit
		if i < len(turns)-1 {
			room = max(limit/3, limit-chars(said(turns[1])))
		}
		turns[i].Text = inject.Cut(said(turn), room, relevance)
		limit -= chars(turns[i].Text)
	}
	return turns
}

func render(excerpts []catalog.Record) string {
	var parts []string
	for _, turn := range excerpts {
		parts = append(parts, speaker(turn)+colon+turn.Text)
	}
	return strings.Join(parts, arrow)
}

func speaker(turn catalog.Record) string {
	return cmp.Or(analyze.Clip(turn.Turn.Speaker, 20), string(turn.Turn.Role))
}

// said is an item's words or, for a turn that has none, its work.
func said(turn catalog.Record) string {
	if turn.Text != "" || turn.Turn == nil {
		return turn.Text
	}
	return "worked on: " + strings.Join(slices.Concat(turn.Turn.Files, turn.Turn.Commands), "; ")
}
