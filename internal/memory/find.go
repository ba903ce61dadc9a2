package memory

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/remora/remora/internal/catalog"
	"github.com/remora/remora/internal/index"
	"github.com/remora/remora/internal/note"
)

// ErrNotFound is wrapped by the error for an id that nothing has.
var ErrNotFound = errors.New("not found")

const shortestID = 3

// Found is a note or a turn, with the project that holds it.
type Found struct {
	catalog.Record
	Project *Project
}

// AsNote returns what was found as a note, or an error if it is something else.
func (f Found) AsNote() (Note, error) {
	if f.Section != nil {
		return Note{}, errInDocument(f)
	}
	if f.Note == nil {
		return Note{}, fmt.Errorf("%s is not a note", f.ID)
	}
	return f.Project.place(*f.Note), nil
}

// Find looks up an id, which may be shortened, in this project and then in the others.
func (p *Project) Find(ctx context.Context, id string) (found Found, err error) {
	for _, candidate := range p.WithOthers() {
		found.Project = candidate
		err = candidate.read(ctx, func() (err error) {
			found.Record, err = candidate.find(id)
			return err
		})
		if !errors.Is(err, ErrNotFound) {
			break
		}
	}
	return found, err
}

// find prefers a whole id to a shortened one, and a note to the far more numerous turns.
func (p *Project) find(id string) (catalog.Record, error) {
	const enough = 200
	items, err := p.catalog.Index().ItemsByID(id, enough)
	if err == nil && len(items) == 0 {
		items, err = p.catalog.Index().ItemsByID(strings.ToLower(id), enough)
	}
	if err != nil {
		return catalog.Record{}, err
	}
	if len(items) > 0 && items[0].ID == id {
		// A team note that has the id of one of the user's own does not hide it.
		if own := slices.IndexFunc(items, func(item index.Item) bool { return item.ID == id && !catalog.IsShared(item.Folder) }); own > 0 {
			return p.catalog.Load(items[own])
		}
		return p.catalog.Load(items[0])
	}
	if slices.ContainsFunc(items, func(item index.Item) bool { return item.Shelf == index.Notes }) {
		items = slices.DeleteFunc(items, func(item index.Item) bool { return item.Shelf != index.Notes })
	}
	switch {
	case len(items) == 0:
		return catalog.Record{}, fmt.Errorf("id %q: %w; `remora view` and `remora search` show ids", id, ErrNotFound)
	case len(id) < shortestID:
		return catalog.Record{}, fmt.Errorf("id %q is too short; give at least %d characters", id, shortestID)
	case len(items) > 1:
		return catalog.Record{}, fmt.Errorf("id %q could be %s or %s; give more of it", id, items[0].ID, items[1].ID)
	}
	return p.catalog.Load(items[0])
}

func (p *Project) findNote(id string) (Note, error) {
	record, err := p.find(id)
	if err != nil {
		return Note{}, err
	}
	return Found{record, p}.AsNote()
}

// noteByID returns the note with exactly this id, or nil.
func (p *Project) noteByID(id string) *note.Note {
	if record, err := p.find(id); err == nil && record.ID == id {
		return record.Note
	}
	return nil
}
