// Package learn turns what is said into notes.
package learn

import (
	"context"
	"errors"
	"slices"
	"time"

	"os"

	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/rank"
	"github.com/remora/remora/internal/statement"
	"github.com/remora/remora/internal/store"
	"github.com/remora/remora/internal/store/eventlog"
	"github.com/remora/remora/internal/store/index"
	"github.com/remora/remora/internal/store/privacy"
	"github.com/remora/remora/internal/system/config"
	"github.com/remora/remora/internal/system/disk"
	"github.com/remora/remora/internal/text/excerpt"
	"github.com/remora/remora/internal/text/reason"
	"github.com/remora/remora/internal/text/when"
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
			draft := memory.Note{Text: s.Text, Kind: s.Kind}
			if draft.Prescribes() {
				draft.Quote = excerpt.Cut(s.Sentence, quoteChars, nil)
			}
			return l.keep(u, draft, s, prompt, reason.With(reason.StatedAs, s.Kind))
		})
		if kept != nil {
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

// related loads the items that share the most words with text.
func (l Learner) related(v *store.View, text string, shelves ...index.Shelf) (records []store.Record, err error) {
	const each = 8
	candidates, err := rank.Search(v.Index(), rank.Parse(text, l.Now()), rank.Scope{Shelves: shelves, Limit: each})
	if err != nil {
		return nil, err
	}
	items, err := rank.Items(v.Index(), candidates)
	for _, candidate := range candidates {
		if record, err := v.Load(items[candidate.Doc]); err == nil && record.InUse() {
			records = append(records, record)
		}
	}
	return records, err
}

// keep stores the note that a statement makes, unless it is known, and has it supersede what it replaces.
// It returns nil if the statement has been overtaken or deleted since it was made.
func (l Learner) keep(u *store.Update, draft memory.Note, s statement.Statement, source memory.Turn, why string) (*Captured, error) {
	if u.TurnDeleted(source) {
		return nil, nil
	}
	event := eventlog.Event{Kind: eventlog.Kept, Host: source.Host, Session: source.Session}
	draft.Created, draft.Source = source.Time, source.Source()
	draft, err := u.Admit(draft)
	if errors.Is(err, privacy.ErrSensitive) {
		event.Kind, event.Detail = eventlog.Withheld, reason.Sensitive
		u.Log(event)
		return &Captured{Withheld: true}, nil
	}
	if err != nil {
		return nil, err
	}
	place, err := l.compare(u.View, draft, s, source)
	if err != nil || place.overtaken {
		return nil, err
	}
	var result Captured
	if place.same != nil {
		result, event.Kind, why = Captured{Note: *place.same, Repeated: true}, eventlog.Repeated, reason.SaidAgain
	} else {
		draft.Supersedes = place.replaces
		created, err := u.CreateNote(memory.Personal, draft)
		if errors.Is(err, store.ErrDeleted) {
			return nil, nil
		}
		if err != nil {
			return nil, err
		}
		if result.Note = created.Note; s.Explicit {
			why = reason.AskedFor
		}
	}
	event.Items = []eventlog.Mention{{ID: result.Note.ID, Why: why}}
	u.Log(event)
	return &result, u.LinkNote(result.Note.ID, source)
}

// comparison is how a statement stands to the notes that there are.
type comparison struct {
	same     *memory.Note
	replaces []string
	// overtaken marks a statement in an old transcript, which a newer note contradicts.
	overtaken bool
}

func (l Learner) compare(v *store.View, draft memory.Note, s statement.Statement, source memory.Turn) (c comparison, err error) {
	if c.same, err = v.Duplicate(draft.Text, memory.Personal); err != nil {
		return c, err
	}
	related, err := l.related(v, s.Text, index.Notes)
	bearingOn := statement.Comparer(s)
	for _, other := range related {
		switch relation := bearingOn(other.Text); {
		case relation == statement.Same && c.same == nil:
			c.same = other.Note
		case relation != statement.Replaces || !v.InScope(other, memory.Personal) || !source.ByPerson():
			// What is said in one project does not retire a note that others rely on, nor does the assistant's word.
		case draft.By != "" && guarded(*other.Note) && (draft.Quote == "" || other.Note.Pinned || other.Note.Enforce):
		case other.Note.Created.After(source.Time) && !when.Ahead(other.Note.Created, l.Now()):
			c.overtaken = true
		default:
			c.replaces = append(c.replaces, other.ID)
		}
	}
	return c, err
}
