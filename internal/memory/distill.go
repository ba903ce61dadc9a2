package memory

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/remora/remora/internal/analyze"
	"github.com/remora/remora/internal/capture"
	"github.com/remora/remora/internal/catalog"
	"github.com/remora/remora/internal/config"
	"github.com/remora/remora/internal/disk"
	"github.com/remora/remora/internal/distill"
	"github.com/remora/remora/internal/history"
	"github.com/remora/remora/internal/index"
	"github.com/remora/remora/internal/llm"
	"github.com/remora/remora/internal/note"
	"github.com/remora/remora/internal/state"
)

const (
	// A session that never says it has ended counts as finished after this long.
	finishedAfter = 30 * time.Minute
	// modelTries is how many useless replies one piece of work is given.
	modelTries = 3
)

func (s *Store) distilling() bool {
	return s.Config.Capture.Distill && s.Config.Model.Provider != config.None
}

// enlist notes that a live session has more to distil. Imported history is never enlisted: nobody asked to pay for that.
func (s *Store) enlist(m state.Message) error {
	if !s.distilling() || m.Session == "" {
		return nil
	}
	batch := s.State.Batch(m.Project, m.Session)
	batch.Transcript = cmp.Or(batch.Transcript, m.Transcript)
	batch.Pending, batch.Heard, batch.Ended = true, time.Now().UTC().Add(-m.Age()), m.Ended && m.Transcript == batch.Transcript
	return s.State.PutBatch(batch)
}

// withModel does the worker's jobs that call a model. A useless reply holds up no other job,
// but any other failure would recur, and ends the round.
func (s *Store) withModel(ctx context.Context, purpose string, jobs []func(*llm.Client) error) error {
	if len(jobs) == 0 {
		return nil
	}
	model, err := s.Model(purpose, config.Model{})
	if err != nil {
		return err
	}
	var errs []error
	for _, job := range jobs {
		err := job(model)
		if errors.Is(err, state.ErrCapped) { // the limit doing its job is no fault
			_ = s.State.Log(state.Event{Kind: state.Withheld, Detail: purpose + " waits: " + err.Error()}) // a courtesy
			break
		}
		if errs = append(errs, err); err != nil && !errors.Is(err, distill.ErrUseless) {
			break
		}
		s.drainMeanwhile(ctx)
	}
	return errors.Join(errs...)
}

// distill turns finished sessions into notes.
func (s *Store) distill(ctx context.Context) error {
	var jobs []func(*llm.Client) error
	for _, batch := range s.State.PendingBatches() {
		if s.distilling() && (batch.Ended || time.Since(batch.Heard) > finishedAfter) {
			jobs = append(jobs, func(model *llm.Client) error {
				p, err := s.named(batch.Project)
				if err != nil {
					return err
				}
				return errors.Join(p.distill(ctx, model, s.State.Batch(batch.Project, batch.Session)), p.catalog.Close())
			})
		}
	}
	return s.withModel(ctx, "distill", jobs)
}

// distill goes through a session piece by piece, and records each piece only when its notes are stored.
func (p *Project) distill(ctx context.Context, model *llm.Client, batch state.Batch) error {
	// Fewer tokens than this are a greeting.
	const pieceTokens, fewestTokens = 8000, 20
	for room := pieceTokens; ; {
		material, err := p.material(ctx, batch, room)
		if err != nil {
			return err
		}
		if turns := material.Turns; len(turns) == 0 || len(turns) <= 2 && llm.Tokens(wordsOf(turns)) < fewestTokens && room == pieceTokens && batch.Done == nil {
			batch.Pending = false
			return p.store.State.PutBatch(batch)
		}
		entries, err := distill.Entries(ctx, model, material)
		switch {
		case errors.Is(err, llm.ErrTooLong) && len(material.Turns) > 1:
			room /= 2
			continue
		case errors.Is(err, distill.ErrUseless):
			batch.Failures++
			err = fmt.Errorf("session %s, try %d of %d: %w", batch.Session, batch.Failures, modelTries, err)
		case err != nil:
			return err
		default:
			if err := p.keepEntries(ctx, entries); err != nil {
				return err
			}
		}
		if err == nil || batch.Failures >= modelTries {
			for _, turn := range material.Turns {
				batch.Done = append(batch.Done, turn.Key)
			}
			batch.Failures = 0
		}
		if err = errors.Join(err, p.store.State.PutBatch(batch)); err != nil {
			return err
		}
	}
}

func wordsOf(turns []history.Turn) string {
	var words strings.Builder
	for _, turn := range turns {
		words.WriteString(analyze.Clip(turn.Text, 300) + "\n")
	}
	return words.String()
}

// material is the next piece of a session. It leaves out exchanges whose notes have been retired, lest they come back.
func (p *Project) material(ctx context.Context, batch state.Batch, tokens int) (m distill.Material, err error) {
	err = p.read(ctx, func() error {
		m = distill.Material{}
		items, err := p.turnsOf(batch.Session)
		if errors.Is(err, ErrNotFound) {
			return nil
		}
		if err = errors.Join(err, p.store.marks.Load()); err != nil {
			return err
		}
		for _, record := range p.catalog.LoadAll(slices.DeleteFunc(items, func(item index.Item) bool { return slices.Contains(batch.Done, item.ID) })) {
			x, err := p.exchangeOf(record)
			if err != nil {
				return err
			}
			if retired, _ := p.retired(x); !retired && record.Text != "" && record.Turn.Session == batch.Session {
				m.Turns = append(m.Turns, *record.Turn)
			}
		}
		if m.Turns = distill.Fit(m.Turns, tokens); len(m.Turns) == 0 {
			return nil
		}
		related, err := p.related(wordsOf(m.Turns), index.Notes)
		for _, record := range related {
			if record.Note.Kind == distill.Card {
				m.Cards = append(m.Cards, strings.TrimSuffix(filepath.Base(record.Path), ".md"))
			} else {
				m.Notes = append(m.Notes, record.Text)
			}
		}
		return err
	})
	return m, err
}

func (p *Project) cardPath(title string) string { return filepath.Join(p.NotesDir(), title+".md") }

// keepEntries stores entries as it would statements, each tied to the turns that it cites.
func (p *Project) keepEntries(ctx context.Context, entries []distill.Entry) error {
	exists := func(title string) bool {
		return disk.Exists(p.cardPath(title)) || slices.ContainsFunc(entries, func(e distill.Entry) bool { return e.Title == title && title != "" })
	}
	for _, entry := range entries {
		if err := p.write(ctx, func() error { return p.keepEntry(entry, exists) }); err != nil {
			return err
		}
	}
	return nil
}

func (p *Project) keepEntry(entry distill.Entry, exists func(title string) bool) error {
	marks, source := p.store.marks, entry.Turns[len(entry.Turns)-1]
	draft := note.Note{Text: entry.Text, Kind: entry.Kind, Tags: entry.Tags}
	if entry.Title != "" {
		entry.Title = distill.Title(p.store.mask(entry.Title))
		if draft.Text, draft.Path = entry.Markdown(exists), p.cardPath(entry.Title); disk.Exists(draft.Path) {
			return nil // the subject has its card, and history has this telling of it
		}
		if err := draft.SetExtra("title", entry.Title); err != nil {
			return err
		}
	} else {
		// A note is the user's word if they had a part in it, and only the user's word retires another.
		for _, turn := range entry.Turns {
			if turn.Role == history.User {
				source = turn
			}
		}
	}
	// A turn may have been deleted while the model was reading it.
	if scrub(draft.Text) == "" || marks.BuriedSince(catalog.Digest(draft.Text), source.Time) ||
		slices.ContainsFunc(entry.Turns, func(turn history.Turn) bool { return marks.Buried(turn.Key) }) {
		return nil
	}
	kept, err := p.keepDraft(draft, capture.Statement{Text: draft.Text, Kind: entry.Kind}, source, "distilled from a session")
	if err != nil || kept == nil || kept.withheld {
		return err
	}
	var origins []state.Origin
	for _, turn := range entry.Turns {
		if turn.Key != source.Key {
			origins = append(origins, state.Origin{Turn: turn.Key, Note: kept.note.ID})
		}
	}
	return marks.Tie(origins...)
}
