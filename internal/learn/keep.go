package learn

import (
	"errors"

	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/rank"
	"github.com/remora/remora/internal/statement"
	"github.com/remora/remora/internal/store"
	"github.com/remora/remora/internal/store/eventlog"
	"github.com/remora/remora/internal/store/index"
	"github.com/remora/remora/internal/store/privacy"
	"github.com/remora/remora/internal/text/excerpt"
	"github.com/remora/remora/internal/text/reason"
	"github.com/remora/remora/internal/text/when"
)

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

// draftOf returns the note that a statement would make. A rule quotes its sentence.
func draftOf(s statement.Statement) memory.Note {
	draft := memory.Note{Text: s.Text, Kind: s.Kind}
	if draft.Prescribes() {
		draft.Quote = excerpt.Cut(s.Sentence, quoteChars, nil)
	}
	return draft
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
		if u.Rehearsal == nil {
			if err := l.Store.JudgedNotes().AddUnsynced(created.ID); err != nil {
				return nil, err
			}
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
