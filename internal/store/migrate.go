package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/store/index"
	"github.com/remora/remora/internal/store/internal/history"
	"github.com/remora/remora/internal/store/internal/marks"
	"github.com/remora/remora/internal/store/place"
	"github.com/remora/remora/internal/system/disk"
	"github.com/remora/remora/internal/system/state"
)

// Format 1 kept history, the inbox and the indexes under other names, which are all that the first release
// reads. It may still be running, so whatever is found under those names is moved over whenever it is seen.

// migrate moves a project's history to format 2, a file at a time. A file goes only when its turns
// are stored and indexed, and storing them again changes nothing, so it can be killed at any point.
func (r *reconciler) migrate(ctx context.Context) error {
	dir := r.project.Format1History()
	if !disk.Exists(dir) {
		return nil
	}
	if r.effort.TimeLimited {
		r.wakeWorker()
		return nil
	}
	for _, path := range state.List(dir) {
		if err := r.locked(ctx, func() error { return r.migrateFile(ctx, path) }); err != nil {
			return fmt.Errorf("move %s to format %d: %w", path, place.Format, err)
		}
	}
	return r.locked(ctx, func() error {
		_ = os.Remove(dir) // only if nothing else is in it
		return index.Remove(r.project.Format1Index())
	})
}

func (r *reconciler) migrateFile(ctx context.Context, path string) error {
	if !history.IsFile(path) || !disk.Exists(path) {
		return nil
	}
	turns, unreadable, err := history.ReadFormat1(path)
	if err == nil {
		err = errors.Join(disk.Write(r.State.Path("enrichment-due"), nil), r.Log.SetAside(path, unreadable), r.indexChanges(ctx))
	}
	if err != nil {
		return err
	}
	u := r.update()
	paused := r.Pauses.For(r.project.Name) // of which the first release knows nothing
	turns, err = marks.Pruned{Dir: r.State}.Filter(slices.DeleteFunc(turns, func(turn memory.Turn) bool {
		return u.TurnDeleted(turn) || paused.Cover(turn)
	}))
	if err := cmp.Or(err, u.Err()); err != nil {
		return err
	}
	// As they are: they passed the privacy rules of their day.
	if _, err := u.appendNew(turns); err != nil {
		return err
	}
	// Without its index, the first release cannot mistake the file's going for a deletion.
	if err := errors.Join(r.indexChanges(ctx), r.project.Create(), index.Remove(r.project.Format1Index())); err != nil {
		return err
	}
	r.wakeWorker()
	return disk.Remove(path)
}

// EnrichmentDue reports whether turns of format 1 have come in since Enriched was last called.
// Their transcripts may tell who wrote them, on which branch, and what was done.
func (s *Store) EnrichmentDue() bool { return disk.Exists(s.State.Path("enrichment-due")) }

// Enriched records that those transcripts have been read.
func (s *Store) Enriched() error { return disk.Remove(s.State.Path("enrichment-due")) }
