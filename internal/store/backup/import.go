package backup

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/store"
	"github.com/remora/remora/internal/store/internal/marks"
	"github.com/remora/remora/internal/store/note"
	"github.com/remora/remora/internal/store/place"
	"github.com/remora/remora/internal/system/disk"
	"github.com/remora/remora/internal/system/ident"
)

// Import says how to read an export into a store.
type Import struct {
	// Into is any project. With Only it takes all but the global notes.
	Into store.Project
	Only bool
	// Undelete brings back what was deleted since the export was made.
	Undelete bool
	// Progress, if set, is told how many of the file's bytes have been read.
	Progress func(done, total int64)
}

// Restored is what an import did.
type Restored struct {
	// Added counts the new notes and turns of each project, and under "" the global notes.
	Added map[string]Counts
	// Known counts those that were here already, or had been deleted.
	Known    int
	Warnings []string
}

type importer struct {
	Import
	Restored
	store *store.Store
	file  *os.File
	// notes and turns wait to be stored. They are of one project, and few enough that other writers are not kept waiting.
	project string
	notes   []*noteEntry
	turns   []*turnEntry
	bytes   int
	deleted int
}

// Read adds what an export has and the store lacks. Doing so twice changes nothing.
func (i Import) Read(ctx context.Context, s *store.Store, path string) (Restored, error) {
	im := importer{Import: i, Restored: Restored{Added: map[string]Counts{}}, store: s}
	file, err := disk.Open(path)
	if err != nil {
		return im.Restored, err
	}
	defer file.Close()
	im.file = file
	// What was read before a fault is stored all the same.
	if err := errors.Join(decode(file, func(entry any) error { return im.take(ctx, entry) }), im.flush(ctx)); err != nil {
		return im.Restored, fmt.Errorf("read the export %s: %w", path, err)
	}
	if im.deleted > 0 {
		im.Warnings = append(im.Warnings, fmt.Sprintf("%d of its notes were deleted here; --restore brings them back", im.deleted))
	}
	return im.Restored, nil
}

func (im *importer) take(ctx context.Context, entry any) (err error) {
	const mostNotes, mostBytes = 200, 4 << 20
	next := func(project string) {
		if project != im.project || len(im.notes) == mostNotes || im.bytes > mostBytes {
			err, im.project = im.flush(ctx), project
		}
	}
	switch entry := entry.(type) {
	case *noteEntry:
		next(entry.Project)
		im.notes, im.bytes = append(im.notes, entry), im.bytes+len(entry.Text)
	case *turnEntry:
		next(entry.Project)
		im.turns, im.bytes = append(im.turns, entry), im.bytes+len(entry.Text)+100*(1+len(entry.Calls))
	case *projectEntry:
		err = cmp.Or(im.flush(ctx), im.restoreProject(ctx, entry))
	case *stateEntry:
		err = cmp.Or(im.flush(ctx), im.restoreState(ctx, entry))
	}
	return err
}

func (im *importer) destination(name string) (store.Project, error) {
	if name == "" || im.Only {
		return im.Into, nil
	}
	return im.store.Named(im.store.Privacy.Name(name))
}

func (im *importer) flush(ctx context.Context) error {
	if len(im.notes)+len(im.turns) == 0 {
		return nil
	}
	defer func() { im.notes, im.turns, im.bytes = nil, nil, 0 }()
	if info, err := im.file.Stat(); err == nil && im.Progress != nil {
		at, _ := im.file.Seek(0, io.SeekCurrent) // at worst no progress shows
		im.Progress(at, info.Size())
	}
	p, err := im.destination(im.project)
	if err != nil {
		return err
	}
	scope, name := memory.Personal, p.Name
	if im.project == "" {
		scope, name = memory.Global, ""
	}
	return im.store.Update(ctx, p, func(u *store.Update) error {
		added := im.Added[name]
		defer func() { im.Added[name] = added }()
		for _, entry := range im.notes {
			switch err := im.restoreNote(u, scope, entry); {
			case errors.Is(err, store.ErrDeleted):
				im.Known, im.deleted = im.Known+1, im.deleted+1
			case errors.Is(err, store.ErrExists):
				im.Known++
			case errors.Is(err, store.ErrRefused):
				im.Warnings = append(im.Warnings, fmt.Sprintf("note %s was left out: %v", im.store.Privacy.Mask(entry.ID), err))
			case err != nil:
				return err
			default:
				added.Notes++
			}
		}
		var given []memory.Turn
		for _, entry := range im.turns {
			for _, id := range entry.Notes {
				if err := u.LinkNote(id, entry.Turn); err != nil {
					return err
				}
			}
			given = append(given, entry.Turn)
		}
		restored, err := u.RestoreTurns(given, im.Undelete)
		added.Turns, im.Known = added.Turns+restored, im.Known+len(given)-restored
		return err
	})
}

func (im *importer) restoreNote(u *store.Update, scope memory.Scope, entry *noteEntry) error {
	n := entry.Note
	n.ID, n.Path = cmp.Or(n.ID, ident.Derive(memory.NoteIDLength, n.Text)), ""
	// The name comes from outside, and must be one that the folder's listing finds.
	path := filepath.Join(u.Project.NotesDir(scope), entry.File)
	if filepath.IsLocal(entry.File) && note.IsFile(filepath.Base(path)) && !strings.Contains("/"+filepath.ToSlash(entry.File), "/.") &&
		im.store.Privacy.Mask(entry.File) == entry.File && !disk.Exists(path) {
		n.Path = path
	}
	if !u.Tombstones().Has(n.ID) || im.Undelete {
		for _, key := range entry.StatedBy {
			if err := u.LinkNote(n.ID, memory.Turn{Key: key}); err != nil {
				return err
			}
		}
	}
	return u.RestoreNote(scope, n, entry.Content, im.Undelete)
}

func (im *importer) restoreProject(ctx context.Context, entry *projectEntry) error {
	p, err := im.destination(entry.Name)
	if err != nil || im.Only {
		return err
	}
	places := im.store.Places()
	err = places.Registry.Adopt(ctx, p.Name, entry.Whereabouts, func(name string) bool {
		other, err := places.Listed(name)
		return err != nil || other.Exists()
	})
	// Only a restoration has files read that the user has not named.
	if !im.Undelete || err != nil {
		if followed, _ := places.Followed(p); len(followed) == 0 && len(entry.Documents) > 0 {
			im.Warnings = append(im.Warnings, fmt.Sprintf("%s had documents in %s; --restore or `remora ingest` adds them", places.Title(p.Name), entry.Documents[0].Path))
		}
		return err
	}
	return im.store.Update(ctx, p, func(*store.Update) error { return places.AddFollowed(p, entry.Documents...) })
}

// restoreState passes over all that the store has: an export erases nothing.
func (im *importer) restoreState(ctx context.Context, entry *stateEntry) error {
	deleted := slices.DeleteFunc(entry.Deleted, func(t marks.Tombstone) bool { return t.Lifted })
	for _, p := range im.store.WithOthers(im.Into) {
		ids := make([]string, len(deleted))
		for i, tombstone := range deleted {
			ids[i] = tombstone.ID
		}
		held, err := store.Read(ctx, im.store, p, func(v *store.View) (map[string]bool, error) { return v.Index().Known(ids) })
		if err != nil {
			return err
		}
		for _, id := range im.store.Missing(p) {
			held[id] = true
		}
		deleted = slices.DeleteFunc(deleted, func(t marks.Tombstone) bool { return held[t.ID] })
	}
	return im.store.Update(ctx, im.Into, func(*store.Update) error {
		dir, now := im.store.State, im.store.Log.Now
		tombstones, pruned := marks.NewTombstones(dir, now), marks.Pruned{Dir: dir}
		known, err := pruned.All()
		if err := errors.Join(err, tombstones.Load()); err != nil {
			return err
		}
		if keys := slices.DeleteFunc(entry.Pruned, func(key string) bool { _, found := slices.BinarySearch(known, key); return found }); len(keys) > 0 {
			err = pruned.Add(now(), keys)
		}
		err = errors.Join(err, im.restoreGlobalDocuments(entry.Documents))
		for folder, files := range map[string]map[string]string{journalsFolder: entry.Journals, verdictsFolder: entry.Verdicts} {
			for name, content := range files {
				if path := dir.Path(folder, name); !im.Only && filepath.IsLocal(name) && !disk.Exists(path) {
					err = errors.Join(err, disk.Write(path, []byte(content)))
				}
			}
		}
		return errors.Join(err, tombstones.Add(slices.DeleteFunc(deleted, tombstones.Covers)...), im.store.Pauses.Restore(entry.Pauses))
	})
}

func (im *importer) restoreGlobalDocuments(documents []store.Followed) error {
	places := im.store.Places()
	if im.Undelete && !im.Only {
		return places.AddFollowed(place.Everywhere, documents...)
	}
	if followed, _ := places.Followed(place.Everywhere); len(followed) == 0 && len(documents) > 0 {
		im.Warnings = append(im.Warnings, fmt.Sprintf("every project had documents in %s; --restore or `remora ingest --global` adds them", documents[0].Path))
	}
	return nil
}
