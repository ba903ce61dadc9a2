package learn

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/remora/remora/internal/learn/distill"
	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/model/llm"
	"github.com/remora/remora/internal/statement"
	"github.com/remora/remora/internal/store"
	"github.com/remora/remora/internal/store/index"
	"github.com/remora/remora/internal/store/note"
	"github.com/remora/remora/internal/store/privacy"
	"github.com/remora/remora/internal/system/disk"
	"github.com/remora/remora/internal/text/analyze"
	"github.com/remora/remora/internal/text/excerpt"
	"github.com/remora/remora/internal/text/reason"
)

// DistillSessions is the job that turns finished sessions into notes.
func (d Distiller) DistillSessions() memory.Job {
	return d.job("distill", func() (tasks []modelTask, err error) {
		for _, b := range d.finishedSessions() {
			p, err := d.Store.Named(b.Project)
			if err != nil {
				return nil, err
			}
			tasks = append(tasks, d.sessionTask(p, b.Session))
		}
		return tasks, nil
	})
}

// sessionTask goes through a session piece by piece, and records each piece only when its notes are stored.
func (d Distiller) sessionTask(p store.Project, session string) modelTask {
	// Fewer tokens than the second are a greeting.
	const pieceTokens, fewestTokens = 8000, 20
	room := pieceTokens
	return func(ctx context.Context, client *llm.Client) (more bool, err error) {
		b := d.backlog(p.Name, session)
		material, err := store.Read(ctx, d.Store, p, func(v *store.View) (distill.Material, error) { return d.nextPiece(v, b, room) })
		if err != nil {
			return false, err
		}
		if turns := material.Turns; len(turns) == 0 || len(turns) <= 2 && llm.Tokens(wordsOf(turns)) < fewestTokens && room == pieceTokens && b.Done == nil {
			b.Pending = false
			return false, d.putBacklog(b)
		}
		found, err := distill.Entries(ctx, client, material)
		switch {
		case errors.Is(err, llm.ErrTooLong) && len(material.Turns) > 1:
			room /= 2
			return true, nil
		case errors.Is(err, distill.ErrUseless):
			b.Failures++
			err = fmt.Errorf("session %s, try %d of %d: %w", session, b.Failures, modelTries, err)
		case err != nil:
			return false, err
		default:
			if err := d.keepFindings(ctx, p, found); err != nil {
				return false, err
			}
		}
		if err == nil || b.Failures >= modelTries {
			for _, turn := range material.Turns {
				b.Done = append(b.Done, turn.Key)
			}
			b.Failures = 0
		}
		return true, errors.Join(err, d.putBacklog(b))
	}
}

func wordsOf(turns []memory.Turn) string {
	var words strings.Builder
	for _, turn := range turns {
		words.WriteString(analyze.Clip(turn.Text, 300) + "\n")
	}
	return words.String()
}

// nextPiece leaves out exchanges whose notes have been retired, lest they come back.
func (d Distiller) nextPiece(v *store.View, b backlog, tokens int) (m distill.Material, err error) {
	items, err := v.SessionTurns(b.Session)
	if errors.Is(err, store.ErrNotFound) {
		return m, nil
	}
	if err != nil {
		return m, err
	}
	for _, record := range v.LoadAll(slices.DeleteFunc(items, func(item index.Item) bool { return slices.Contains(b.Done, item.ID) })) {
		exchange, err := withCounterpart(v, record)
		if err != nil {
			return m, err
		}
		if v.StatedIn(exchange...) != store.NoteOutdated && record.Text != "" && record.InUse() && record.Turn.Session == b.Session {
			m.Turns = append(m.Turns, *record.Turn)
		}
	}
	m.Turns = distill.Fit(m.Turns, tokens)
	if len(m.Turns) == 0 {
		return m, nil
	}
	related, err := d.related(v, wordsOf(m.Turns), index.Notes)
	for _, record := range related {
		if record.Note.Kind == distill.Card {
			m.Cards = append(m.Cards, strings.TrimSuffix(filepath.Base(record.Path), ".md"))
		} else {
			m.Notes = append(m.Notes, *record.Note)
		}
	}
	return m, err
}

func cardPath(p store.Project, title string) string {
	return filepath.Join(p.NotesDir(memory.Personal), title+".md")
}

// keepFindings stores entries as it would statements, each linked to the turns that it cites.
func (d Distiller) keepFindings(ctx context.Context, p store.Project, found distill.Findings) error {
	entries := found.Entries
	exists := func(title string) bool {
		return disk.Exists(cardPath(p, title)) || slices.ContainsFunc(entries, func(e distill.Entry) bool { return e.Title == title && title != "" })
	}
	for _, entry := range entries {
		if err := d.Store.Update(ctx, p, func(u *store.Update) error { return d.keepEntry(u, entry, exists) }); err != nil {
			return err
		}
	}
	return d.Store.Update(ctx, p, func(u *store.Update) error { return d.retireOutdated(u, found.Outdated, false) })
}

func (d Distiller) keepEntry(u *store.Update, entry distill.Entry, exists func(title string) bool) error {
	source := entry.Turns[len(entry.Turns)-1]
	draft := memory.Note{Text: entry.Text, Kind: entry.Kind, Tags: entry.Tags, By: memory.ByModel}
	if entry.Title != "" {
		entry.Title = distill.Title(d.Store.Privacy.Mask(entry.Title))
		draft.Text, draft.Path = entry.Markdown(exists), cardPath(u.Project, entry.Title)
		if disk.Exists(draft.Path) {
			return nil // the subject has its card, and history has this telling of it
		}
		if err := note.SetExtra(&draft, "title", entry.Title); err != nil {
			return err
		}
	} else {
		// A note is the user's word if they had a part in it, and only the user's word retires another.
		for _, turn := range entry.Turns {
			if turn.ByPerson() {
				source = turn
			}
		}
		if _, said := d.quoteIn(entry.Turns, entry.Quote); statement.Supports(said, entry.Text) {
			draft.Quote = excerpt.Cut(said, quoteChars, nil)
		}
	}
	// A turn may have been deleted while the model was reading it.
	if privacy.Scrub(draft.Text) == "" || slices.ContainsFunc(entry.Turns, u.TurnDeleted) {
		return nil
	}
	kept, err := d.keep(u, draft, statement.Statement{Text: draft.Text, Kind: entry.Kind}, source, reason.Distilled)
	if err != nil || kept == nil || kept.Withheld {
		return err
	}
	return u.LinkNote(kept.Note.ID, entry.Turns...)
}

// withCounterpart returns an answer with its prompt, or a prompt with its final answer.
func withCounterpart(v *store.View, turn store.Record) ([]store.Record, error) {
	reach := 40
	if !turn.Lead {
		reach = -reach
	}
	passed, err := v.Index().Walk(turn.Item, reach)
	for _, item := range slices.Backward(passed) {
		if item.Lead == turn.Lead {
			continue
		}
		if other, err := v.Load(item); err == nil && other.InUse() && other.Text != "" {
			return []store.Record{turn, other}, nil
		}
	}
	return []store.Record{turn}, err
}
