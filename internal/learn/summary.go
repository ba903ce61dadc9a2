package learn

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"unicode/utf8"

	"github.com/remora/remora/internal/learn/distill"
	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/model/llm"
	"github.com/remora/remora/internal/store"
	"github.com/remora/remora/internal/store/note"
	"github.com/remora/remora/internal/system/state"
)

// WantsSummary reports whether SummariseNotes has anything to do for a note.
func (d Distiller) WantsSummary(n memory.Note) bool {
	if !d.enabled() || n.Status != memory.Active || n.Problem != "" || utf8.RuneCountInString(n.Text) <= d.NoteChars {
		return false
	}
	_, taken := note.Summary(n)
	return !taken
}

// summaryFailures counts the useless replies for each text, by its hash.
type summaryFailures struct {
	Counts map[string]int `json:"counts"`
}

// SummariseNotes is the job that gives each long note a summary. That goes in
// its own front matter, where it can be read, corrected and deleted with it.
func (d Distiller) SummariseNotes() memory.Job {
	return d.job("summary", func() (tasks []modelTask, err error) {
		path, failures := d.Store.State.Path("summaries.json"), map[string]int{}
		before, _ := state.Get[summaryFailures](path)
		maps.Copy(failures, before.Counts)
		projects := d.Store.Projects()
		notes, _, err := store.Notes(projects...)
		for _, n := range notes {
			if !d.WantsSummary(n.Note) || failures[n.TextHash()] >= modelTries || n.Scope == memory.Team {
				continue
			}
			p := projects[max(0, slices.IndexFunc(projects, func(p store.Project) bool { return p.Name == n.Project }))]
			tasks = append(tasks, func(ctx context.Context, client *llm.Client) (bool, error) {
				summary, err := distill.Summary(ctx, client, n.Text, d.NoteChars)
				switch {
				case errors.Is(err, distill.ErrUseless):
					failures[n.TextHash()]++
					return false, errors.Join(fmt.Errorf("note %s, try %d of %d: %w", n.ID, failures[n.TextHash()], modelTries, err), state.Put(path, summaryFailures{failures}))
				case err != nil:
					return false, err
				}
				return false, d.Store.Update(ctx, p, func(u *store.Update) error { return d.putSummary(u, n.Note, summary) })
			})
		}
		return tasks, err
	})
}

// putSummary leaves alone a note that was edited or deleted while the model was reading it.
func (d Distiller) putSummary(u *store.Update, read memory.Note, summary string) error {
	n, err := note.Read(read.Path)
	if err != nil || n.Text != read.Text || !d.WantsSummary(n) {
		return nil //nolint:nilerr // If it is still there, the next round reads it again.
	}
	if err := note.SetSummary(&n, d.Store.Privacy.Mask(summary)); err != nil {
		return err
	}
	_, err = u.PutNote(n)
	return err
}
