// Package view answers questions about one project of the store. It changes nothing.
package view

import (
	"errors"
	"time"

	"github.com/remora/remora/internal/store/commit"
	"github.com/remora/remora/internal/store/index"
	"github.com/remora/remora/internal/store/internal/catalog"
	"github.com/remora/remora/internal/store/internal/marks"
	"github.com/remora/remora/internal/store/place"
)

// View reads one project. It is good until the work that it was given to returns.
type View struct {
	Project place.Project
	// Rehearsal, if set, takes the notes that are written through this view, in place of the disk.
	Rehearsal *Rehearsal

	catalog     *catalog.Catalog
	tombstones  *marks.Tombstones
	origins     *marks.Origins
	marksLoaded bool
	// err fails the whole View, since what was deleted might have been shown.
	err error
}

// Record is a note, a turn, a section of a document or a commit, as its file holds it now.
type Record = catalog.Record

// New returns a View of a project whose catalog is open.
func New(p place.Project, c *catalog.Catalog, tombstones *marks.Tombstones, origins *marks.Origins) *View {
	return &View{Project: p, catalog: c, tombstones: tombstones, origins: origins}
}

// Err says why the tombstones or origins could not be read, if they were asked for.
func (v *View) Err() error { return v.err }

// Index returns the project's index.
func (v *View) Index() *index.Reader { return &v.catalog.Index().Reader }

// Load reads an item from its file. It fails if that has changed or gone.
func (v *View) Load(item index.Item) (Record, error) {
	record, err := v.catalog.Load(item)
	return v.asRehearsed(record), err
}

// LoadAll loads items, in order, and leaves out those that fail.
func (v *View) LoadAll(items []index.Item) []Record {
	records := v.catalog.LoadAll(items)
	for i := range records {
		records[i] = v.asRehearsed(records[i])
	}
	return records
}

// LoadNote reads a note as its file is now, even if that is not what was indexed.
func (v *View) LoadNote(item index.Item) (Record, error) {
	record, err := v.catalog.LoadNote(item)
	return v.asRehearsed(record), err
}

// Tombstones returns what has been deleted.
func (v *View) Tombstones() Tombstones {
	v.loadMarks()
	return v.tombstones
}

// Origins returns where notes came from.
func (v *View) Origins() Origins {
	v.loadMarks()
	return v.origins
}

// loadMarks waits for the first use, since most hooks find nothing to ask about.
func (v *View) loadMarks() {
	if !v.marksLoaded {
		v.marksLoaded, v.err = true, errors.Join(v.tombstones.Load(), v.origins.Load())
	}
}

// Sittings returns all the groups of turns, latest first.
func (v *View) Sittings() ([]index.Group, error) { return v.Index().LatestGroups(index.Turns, -1) }

// ItemsOf returns the items of groups, in order.
func (v *View) ItemsOf(groups ...index.Group) (items []index.Item, err error) {
	for _, group := range groups {
		more, err := v.Index().ItemsOfGroup(group)
		if err != nil {
			return nil, err
		}
		items = append(items, more...)
	}
	return items, nil
}

// Origins tells which turns stated which notes.
type Origins interface {
	NotesFrom(turnKey string) []string
	TurnsOf(noteID string) []string
}

// Outcomes tells what became of the project's work, as the worker last heard from git.
func (v *View) Outcomes() commit.Outcomes { return v.Project.GitCache().Outcomes() }

// Documents lists the project's documents.
func (v *View) Documents() catalog.Documents { return v.catalog.Documents() }

// Tombstones tells what was deleted.
type Tombstones interface {
	// Any reports whether anything was, and Has whether the note or turn with an id was.
	Any() bool
	Has(id string) bool
	// HasTextSince reports whether a note with this text was deleted after it was said.
	HasTextSince(text string, said time.Time) bool
}
