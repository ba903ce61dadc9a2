// Package learn turns what is said into notes.
package learn

import (
	"context"
	"slices"
	"time"

	"os"

	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/statement"
	"github.com/remora/remora/internal/store"
	"github.com/remora/remora/internal/store/index"
	"github.com/remora/remora/internal/system/config"
	"github.com/remora/remora/internal/system/disk"
	"github.com/remora/remora/internal/text/reason"
)

// Learner writes to one store.
type Learner struct {
	Store    *store.Store
	Settings config.Capture
	Now      func() time.Time
}

// Captured is what became of one statement.
type Captured struct {
	Note memory.Note
	// Repeated means that Note was there already.
	Repeated bool
	// NeededContext means that the statement would not have been kept by itself: it was said before, or revises a note.
	NeededContext bool
	// Withheld means that privacy.words kept it from being stored.
	Withheld bool
	// Retired means that Note was taken out of use, as the prompt asked.
	Retired bool
	// Doubtful means that the prompt may state something lasting, of which no note was made.
	Doubtful bool
}

// IsNew reports whether a note was made.
func (c Captured) IsNew() bool { return !c.Repeated && !c.Withheld && !c.Retired && !c.Doubtful }

// Capture turns what a prompt states into notes: what it asks to have kept and, with unasked, what is plainly lasting.
// It retires what the prompt asks to have forgotten.
// Its text must be scrubbed. A prompt makes notes only once, so it is safe to meet it again in a transcript.
func (l Learner) Capture(ctx context.Context, p store.Project, prompt memory.Turn, unasked bool) (all []Captured, err error) {
	statements := l.statements(prompt, unasked)
	if len(statements) == 0 {
		return nil, nil
	}
	met, err := store.Read(ctx, l.Store, p, func(v *store.View) (bool, error) { return len(v.Origins().NotesFrom(prompt.Key)) > 0, nil })
	// A kill, or a hook's deadline, can fall between two statements. The mark has the prompt read again.
	unfinished := l.Store.State.Keyed("capturing", prompt.Key)
	if err != nil || met && !disk.Exists(unfinished) {
		return nil, err
	}
	if len(statements) > 1 && prompt.Key != "" {
		if err := disk.WriteUnsynced(unfinished, nil); err != nil {
			return nil, err
		}
	}
	doubtful := false
	for _, s := range statements {
		// Most statements come to nothing, and that can be told without the lock.
		wanted, err := store.Read(ctx, l.Store, p, func(v *store.View) (bool, error) { return l.worthKeeping(v, s, prompt) })
		if err != nil {
			return all, err
		}
		if !wanted {
			doubtful = doubtful || s.Tentative && !s.Faint
			continue
		}
		kept, err := store.Write(ctx, l.Store, p, func(u *store.Update) (*Captured, error) {
			if s.Forget {
				return l.forget(u, s, prompt)
			}
			return l.keep(u, draftOf(s), s, prompt, reason.With(reason.StatedAs, s.Kind))
		})
		if kept != nil {
			kept.NeededContext = s.Tentative
			all = append(all, *kept)
		}
		if err != nil {
			return all, err
		}
	}
	if doubtful {
		all = append(all, Captured{Doubtful: true})
	}
	_ = os.Remove(unfinished) // there seldom is one
	return all, nil
}

func (l Learner) statements(prompt memory.Turn, unasked bool) []statement.Statement {
	if !prompt.ByPerson() {
		return nil
	}
	return statement.Find(prompt.Text, statement.Options{Auto: unasked && l.Settings.Auto && prompt.Via != memory.Headless, Triggers: l.Settings.Triggers})
}

// Requests reports whether a turn is the person's, and asks to have something kept or forgotten.
func (l Learner) Requests(turn memory.Turn) bool { return len(l.statements(turn, false)) > 0 }

// CaptureAll captures from the person's own words among turns, and counts the new notes.
func (l Learner) CaptureAll(ctx context.Context, p store.Project, turns []memory.Turn, unasked bool) (notes int, err error) {
	for _, turn := range turns {
		kept, err := l.Capture(ctx, p, turn, unasked)
		if err != nil {
			return notes, err
		}
		notes += len(slices.DeleteFunc(kept, func(c Captured) bool { return !c.IsNew() }))
	}
	return notes, nil
}

// worthKeeping admits a doubtful statement only if it repeats or revises a note, or was said in another session too.
func (l Learner) worthKeeping(v *store.View, s statement.Statement, prompt memory.Turn) (bool, error) {
	if !s.Forget && v.Tombstones().HasTextSince(s.Text, prompt.Time) {
		return false, nil
	}
	if !s.Tentative {
		return true, nil
	}
	notes, err := l.related(v, s.Text, index.Notes)
	bearingOn := statement.Comparer(s)
	if known := slices.ContainsFunc(notes, func(r store.Record) bool { return bearingOn(r.Text) != statement.Unrelated }); err != nil || known || s.Faint {
		return known, err
	}
	return l.saidBefore(v, s, prompt)
}

// saidBefore reports whether the person made a prompt's statement in an earlier session too.
func (l Learner) saidBefore(v *store.View, s statement.Statement, prompt memory.Turn) (bool, error) {
	earlier, err := l.earlierSayings(v, s, prompt)
	return len(earlier) > 0, err
}

func (l Learner) earlierSayings(v *store.View, s statement.Statement, prompt memory.Turn) (earlier []memory.Turn, err error) {
	turns, err := l.related(v, s.Text, index.Turns)
	for _, r := range turns {
		if r.Turn.ByPerson() && r.Turn.Session != prompt.Session && !r.Turn.Time.After(prompt.Time) && statement.SaidAgain(s, prompt.Text, r.Text) {
			earlier = append(earlier, *r.Turn)
		}
	}
	return earlier, err
}
