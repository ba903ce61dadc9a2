package memory

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/remora/remora/internal/capture"
	"github.com/remora/remora/internal/catalog"
	"github.com/remora/remora/internal/history"
	"github.com/remora/remora/internal/index"
	"github.com/remora/remora/internal/note"
	"github.com/remora/remora/internal/rank"
	"github.com/remora/remora/internal/state"
)

// captured is what became of one statement.
type captured struct {
	note note.Note
	// repeated means that note was there already.
	repeated bool
	// withheld means that privacy.words kept it from being stored.
	withheld bool
}

// capture turns what a prompt states into notes. Its text must be scrubbed. A prompt is only
// ever captured once, so it is safe to meet it again in a transcript.
func (p *Project) capture(ctx context.Context, prompt history.Turn, auto bool) (all []captured, err error) {
	settings := p.store.Config.Capture
	statements := capture.Find(prompt.Text, capture.Options{Auto: auto && settings.Auto, Triggers: settings.Triggers})
	if len(statements) == 0 {
		return nil, nil
	}
	if err := p.store.marks.Load(); err != nil || len(p.store.marks.NotesFrom(prompt.Key)) > 0 {
		return nil, err
	}
	for _, statement := range statements {
		// Most statements come to nothing, and that can be told without the lock.
		var wanted bool
		if err := p.read(ctx, func() (err error) {
			wanted, err = p.worthKeeping(statement, prompt)
			return err
		}); err != nil {
			return all, err
		}
		if !wanted {
			continue
		}
		if err := p.write(ctx, func() error {
			result, err := p.keepStatement(statement, prompt)
			if result != nil {
				all = append(all, *result)
			}
			return err
		}); err != nil {
			return all, err
		}
	}
	return all, nil
}

// worthKeeping admits a doubtful statement only if it repeats or revises something said before.
func (p *Project) worthKeeping(s capture.Statement, prompt history.Turn) (bool, error) {
	if p.store.marks.BuriedSince(catalog.Digest(s.Text), prompt.Time) {
		return false, nil
	}
	if !s.Tentative {
		return true, nil
	}
	related, err := p.related(s.Text, index.Notes, index.Turns)
	bearingOn := capture.Comparer(s)
	return slices.ContainsFunc(related, func(r catalog.Record) bool {
		if r.Note != nil {
			return bearingOn(r.Text) != capture.Unrelated
		}
		if !r.Lead || r.ID == prompt.Key || r.Turn.Host == "" || r.Turn.Time.After(prompt.Time) {
			return false
		}
		// The very same words in the same session are a prompt sent again, not a lesson repeated.
		resent := r.Turn.Session == prompt.Session && r.Text == prompt.Text
		return !resent && bearingOn(r.Text) != capture.Unrelated
	}), err
}

// related loads the items that share the most words with text.
func (p *Project) related(text string, shelves ...index.Shelf) ([]catalog.Record, error) {
	const each = 8
	candidates, err := rank.Search(p.catalog.Index(), rank.Parse(text, time.Now()), rank.Scope{Shelves: shelves, Limit: each})
	if err != nil {
		return nil, err
	}
	items, err := p.itemsOf(candidates)
	var records []catalog.Record
	for _, candidate := range candidates {
		if record, err := p.catalog.Load(items[candidate.Doc]); err == nil && inUse(record) {
			records = append(records, record)
		}
	}
	return records, err
}

func inUse(r catalog.Record) bool { return r.Note == nil || r.Note.Status == note.Active }

func (p *Project) keepStatement(s capture.Statement, prompt history.Turn) (*captured, error) {
	return p.keepDraft(note.Note{Text: s.Text, Kind: s.Kind}, s, prompt, "stated as a "+s.Kind)
}

// keepDraft stores the note that a statement makes, unless it is known, and has it supersede what it replaces.
func (p *Project) keepDraft(draft note.Note, s capture.Statement, prompt history.Turn, why string) (*captured, error) {
	event := state.Event{Kind: state.Kept, Host: prompt.Host, Session: prompt.Session}
	draft.Created, draft.Source = prompt.Time, prompt.Source()
	draft, err := p.store.admit(draft)
	if errors.Is(err, errSensitive) {
		event.Kind, event.Detail = state.Withheld, "a statement held one of privacy.words"
		p.log(event)
		return &captured{withheld: true}, nil
	}
	if err != nil {
		return nil, err
	}
	twin, err := p.twin(draft.Text, p.NotesDir())
	if err != nil {
		return nil, err
	}
	related, err := p.related(s.Text, index.Notes)
	if err != nil {
		return nil, err
	}
	bearingOn := capture.Comparer(s)
	for _, other := range related {
		switch relation := bearingOn(other.Text); {
		case relation == capture.Same && twin == nil:
			twin = other.Note
		case relation != capture.Replaces || other.Folder != p.NotesDir() || prompt.Role == history.Assistant:
			// What is said in one project does not retire a note that others rely on, nor does the assistant's word.
		case other.Note.Created.After(prompt.Time):
			return nil, nil // an old transcript, overtaken since
		default:
			draft.Supersedes = append(draft.Supersedes, other.ID)
		}
	}
	result := captured{note: p.newNote(draft, Personal)}
	result.note.Path = cmp.Or(draft.Path, result.note.Path)
	switch {
	case twin != nil:
		result, event.Kind, why = captured{note: *twin, repeated: true}, state.Repeated, "said again"
	case s.Explicit:
		why = "asked for"
	}
	if !result.repeated {
		if err := result.note.Write(); err != nil {
			return nil, err
		}
	}
	event.Items = []state.Mention{{ID: result.note.ID, Why: why}}
	p.log(event)
	if prompt.Key == "" {
		return &result, nil
	}
	return &result, p.store.marks.Tie(state.Origin{Turn: prompt.Key, Note: result.note.ID})
}
