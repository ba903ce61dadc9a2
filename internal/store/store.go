// Package store keeps notes, history and their indexes, and is the only package that can change them.
//
// Read gives a View of one project, and Write an Update. Both first reconcile the index with the files.
// Write holds the one lock, applies the privacy rules, limits and tombstones to all that it is given,
// and keeps the order that survives a crash: a tombstone before an erasure, and a file before its index rows.
package store

import (
	"context"
	"errors"
	"path/filepath"
	"time"

	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/store/eventlog"
	"github.com/remora/remora/internal/store/inbox"
	"github.com/remora/remora/internal/store/internal/catalog"
	"github.com/remora/remora/internal/store/internal/marks"
	"github.com/remora/remora/internal/store/internal/view"
	"github.com/remora/remora/internal/store/pause"
	"github.com/remora/remora/internal/store/place"
	"github.com/remora/remora/internal/store/privacy"
	"github.com/remora/remora/internal/system/config"
	"github.com/remora/remora/internal/system/disk"
	"github.com/remora/remora/internal/system/project"
	"github.com/remora/remora/internal/system/state"
	"github.com/remora/remora/internal/text/echo"
)

// Options is what a store needs from its surroundings.
type Options struct {
	// Home is the store's folder, as an absolute path. It is created on first use.
	Home     string
	Privacy  config.Privacy
	Projects map[string]config.Project
	Now      func() time.Time
	// Hurry is set where an agent is waiting. Slow upkeep is then left to the worker.
	Hurry bool

	// The rest may be nil, and must not use the store.

	// WakeWorker asks for what was left undone.
	WakeWorker func()
	// NeedsWorker reports whether a note that was just written leaves anything to do.
	NeedsWorker func(memory.Note) bool
	// OnMerge moves what other packages keep for a project, when that becomes part of another.
	OnMerge func(ctx context.Context, from, to Project) error
	// OnErase takes what is being erased out of what they keep.
	OnErase func(Project, echo.Gone) error
}

// Store is all of one user's memory. Many processes may use its folder at once,
// but one Store is not safe for concurrent use.
type Store struct {
	Finder
	Privacy privacy.Rules
	Log     eventlog.Log
	Inbox   inbox.Inbox
	Pauses  pause.Log
	// State is the folder in which every package keeps its records.
	State state.Dir

	options    Options
	places     *place.Directory
	tombstones *marks.Tombstones
	origins    *marks.Origins
	// catalog is that of the project last used. A history may span more projects than a process can hold open.
	catalog  catalog.Catalog
	listings catalog.Listings
	// inUse is set while a View or an Update is.
	inUse     bool
	rehearsal *view.Rehearsal
}

// StateDir returns the State of the store in home.
func StateDir(home string) state.Dir { return state.Dir(filepath.Join(home, "state")) }

// Open touches no file. place.CheckFormat comes first.
func Open(options Options) *Store {
	dir, rules := StateDir(options.Home), privacy.New(options.Home, options.Privacy)
	log := eventlog.Log{Dir: dir, Now: options.Now}
	places := &place.Directory{Home: options.Home, Settings: options.Projects, State: dir,
		Registry: project.Registry{Path: dir.Path("places.json"), Format1Path: dir.Path("projects.json")}}
	return &Store{
		Privacy: rules, Log: log, Inbox: inbox.Inbox{Log: log, Privacy: rules}, Pauses: pause.Log{State: dir, Now: options.Now},
		State: dir, options: options, places: places, Finder: places,
		tombstones: marks.NewTombstones(dir, options.Now), origins: marks.NewOrigins(dir),
	}
}

// Close releases the store's files.
func (s *Store) Close() error { return s.catalog.Close() }

var errNested = errors.New("the store was used inside a View or an Update of it")

// lock excludes every other writer of notes, history and indexes.
func (s *Store) lock(ctx context.Context) (unlock func(), err error) {
	// No writer holds it for more than a batch, so a longer wait means that one is stuck.
	const longestWait = 2 * time.Minute
	ctx, cancel := context.WithTimeout(ctx, longestWait)
	defer cancel()
	return disk.Lock(ctx, s.State.Path("write.lock"))
}

func (s *Store) wakeWorker() {
	if s.options.WakeWorker != nil {
		s.options.WakeWorker()
	}
}

// Tombstones returns what has been deleted by now, in any project.
func (s *Store) Tombstones() (Tombstones, error) { return s.tombstones, s.tombstones.Load() }

type (
	// View reads one project.
	View = view.View
	// Record is a note, a turn, a section of a document or a commit, as its file holds it now.
	Record = catalog.Record
	// Section is a section with the document that it is part of.
	Section = catalog.Section
	// Found is a Record with the project that holds it.
	Found = view.Found
	// Tombstones tells what was deleted.
	Tombstones = view.Tombstones
)

// What can have become of the notes that an exchange stated.
const (
	NoNote       = view.NoNote
	NoteInUse    = view.NoteInUse
	NoteOutdated = view.NoteOutdated
)

// ErrNotFound is wrapped by the error for an id that nothing has.
var ErrNotFound = view.ErrNotFound
