// Package erasure works out all that must go with what the user deletes, and clears the copies that lie outside notes and history.
package erasure

import (
	"slices"
	"strings"

	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/store/index"
	"github.com/remora/remora/internal/store/internal/view"
	"github.com/remora/remora/internal/text/analyze"
	"github.com/remora/remora/internal/text/echo"
)

// Plan is all that one erasure does to a project.
type Plan struct {
	// Notes and Turns go whole.
	Notes []view.Record
	Turns []index.Item
	// Trims are the turns that lose the sentences which repeat a note.
	Trims []Trim
	// Others are the notes that stay, and say some of the same.
	Others []string

	claims []echo.Claim
}

// Trim is a turn as it will be, and the sentences that it loses.
type Trim struct {
	index.Item
	Turn   memory.Turn
	Struck []string
}

// Make plans the erasure of items. It adds the traces of the notes among them, and those of absent, whose files are not to be touched.
func Make(v *view.View, items []index.Item, absent []memory.Note) (plan Plan, err error) {
	notes, going := slices.Clone(absent), map[string]bool{}
	for _, item := range items {
		//exhaustive:enforce
		switch item.Shelf {
		case index.Notes:
			record, err := v.LoadNote(item)
			if err != nil {
				return plan, err
			}
			plan.Notes, notes = append(plan.Notes, record), append(notes, *record.Note)
		case index.Turns:
			plan.Turns, going[item.ID] = append(plan.Turns, item), true
		case index.Documents, index.Code, index.Commits:
			return plan, view.ErrNotOurs(item)
		}
	}
	if len(notes) == 0 {
		return plan, nil
	}
	t := tracer{View: v, Plan: &plan, going: going, kept: map[string]bool{}, exchanges: map[string][]string{}, suspects: map[string]bool{}}
	for _, n := range notes {
		going[n.ID] = true
	}
	for _, n := range notes {
		if err := t.follow(n); err != nil {
			return plan, err
		}
	}
	return plan, t.readHistory()
}

// Gone describes what the plan erases. It is good until history is changed.
func (p Plan) Gone(v *view.View, absent []memory.Note) echo.Gone {
	gone := echo.Gone{IDs: map[string]bool{}, Claims: p.claims}
	for _, n := range absent {
		gone.IDs[n.ID] = true
	}
	for _, n := range p.Notes {
		gone.IDs[n.ID] = true
	}
	for _, turn := range p.Turns {
		gone.IDs[turn.ID] = true
	}
	gone.Texts = func(yield func(string) bool) {
		for _, trim := range p.Trims {
			if !yield(strings.Join(trim.Struck, "\n")) {
				return
			}
		}
		for _, item := range p.Turns {
			if record, err := v.Load(item); err == nil && !yield(strings.Join(record.Turn.Wording(), "\n")) {
				return
			}
		}
	}
	return gone
}

// Recover returns a note whose file has gone, as far as the prompts that stated it tell. If none has its very words, those of one sentence stand for it.
func Recover(v *view.View, id string, digest int64) (memory.Note, error) {
	items, err := v.Index().ItemsWithIDs(v.Origins().TurnsOf(id))
	n := memory.Note{ID: id}
	for _, prompt := range v.LoadAll(slices.DeleteFunc(items, func(item index.Item) bool { return !item.Lead })) {
		n.Created = prompt.Turn.Time
		if text, found := echo.Within(prompt.Text, func(stretch string) bool { return index.Digest(stretch) == digest }); found {
			n.Text, n.Quote = text, ""
			break
		}
		if sentences := analyze.Sentences(prompt.Text); len(sentences) == 1 && !strings.Contains(prompt.Text, echo.Mark) {
			n.Quote += prompt.Text + "\n"
		}
	}
	return n, err
}
