package store

import (
	"cmp"
	"context"

	"errors"

	"github.com/remora/remora/internal/store/index"
	"github.com/remora/remora/internal/store/internal/catalog"
	"github.com/remora/remora/internal/store/internal/marks"
	"github.com/remora/remora/internal/store/internal/view"
	"github.com/remora/remora/internal/system/disk"
)

// Read runs work on a project whose index is up to date. If the index turns out to be damaged, it is
// rebuilt and work runs again, so work returns what it finds and changes nothing outside itself.
func Read[T any](ctx context.Context, s *Store, p Project, work func(*View) (T, error)) (T, error) {
	return read(ctx, s.reconciler(p), work)
}

// OpenAhead starts to open a project's index on another core, for a Read that is about to come.
func (s *Store) OpenAhead(p Project) {
	s.reconciler(p).selectCatalog()
	s.catalog.OpenAhead()
}

// Peek is Read for a search. Looking for files that were edited in place takes as long
// as one, so it goes on beside work, which runs again if there are any. It does not wait for turns that an import is still indexing.
func Peek[T any](ctx context.Context, s *Store, p Project, work func(*View) (T, error)) (result T, err error) {
	r := s.reconciler(p)
	if r.peeking = true; r.effort.TrustFolderTimes {
		return read(ctx, r, work)
	}
	sources, err := s.sources(p)
	if err != nil {
		return result, err
	}
	differs := (&catalog.Catalog{Filter: s.Privacy.DocumentFilter()}).ListAhead(sources)
	var indexed map[string]index.Folder
	r.effort.TrustFolderTimes = true
	result, err = read(ctx, r, func(v *View) (result T, err error) {
		if indexed, err = v.Index().Folders(); err != nil {
			return result, err
		}
		return work(v)
	})
	if !differs(indexed) || err != nil {
		return result, err
	}
	r.effort.TrustFolderTimes = false
	return read(ctx, r, work)
}

// Write is Read with every other writer shut out. The View shows the project as it was before
// work's own changes, which are indexed before the lock is let go.
func Write[T any](ctx context.Context, s *Store, p Project, work func(*Update) (T, error)) (T, error) {
	return write(ctx, s.reconciler(p), work)
}

// Update is Write for work that has no result.
func (s *Store) Update(ctx context.Context, p Project, work func(*Update) error) error {
	_, err := Write(ctx, s, p, func(u *Update) (struct{}, error) { return struct{}{}, work(u) })
	return err
}

// Rehearse begins a dry run. Until it ends, notes are neither written, linked to turns nor logged, and views show
// the notes that there are as they would have become. It covers nothing else that an Update can do.
func (s *Store) Rehearse() (end func()) {
	s.rehearsal = &view.Rehearsal{}
	return func() { s.rehearsal = nil }
}

// CatchUp reconciles a project's index with every one of its files, even in a hurry,
// and returns what that did to documents. progress may be nil.
func (s *Store) CatchUp(ctx context.Context, p Project, progress func(done, total int64)) (DocumentChanges, error) {
	r := s.reconciler(p)
	r.effort.TrustFolderTimes, r.progress = false, progress
	_, err := read(ctx, r, nothing)
	return r.documents, err
}

// DiscardIndex has every file of a project read again at its next use.
func (s *Store) DiscardIndex(ctx context.Context, p Project) error {
	r := s.reconciler(p)
	r.selectCatalog()
	return r.locked(ctx, s.catalog.Reset)
}

func nothing(*View) (struct{}, error) { return struct{}{}, nil }

func read[T any](ctx context.Context, r *reconciler, work func(*View) (T, error)) (result T, err error) {
	if r.inUse {
		return result, errNested
	}
	r.inUse = true
	defer func() { r.inUse = false }()
	attempt := func() (result T, err error) {
		if err := r.reconcile(ctx); err != nil {
			return result, err
		}
		v := r.view()
		v.Rehearsal = r.rehearsal
		result, err = work(v)
		return result, cmp.Or(v.Err(), err)
	}
	if result, err = attempt(); err == nil && r.teamNotesMoved() {
		// Worktrees share the index, and take turns at having their team's notes in it. With the lock, this one keeps its turn.
		patience := ctx
		if r.effort.TimeLimited {
			var cancel context.CancelFunc
			patience, cancel = context.WithTimeout(ctx, 4*hurriedWait)
			defer cancel()
		}
		if failure := r.locked(patience, func() error { result, err = attempt(); return nil }); !errors.Is(failure, disk.ErrBusy) {
			err = cmp.Or(failure, err)
		}
	}
	if !index.Unusable(r.catalog.Index(), err) {
		return result, err
	}
	if err := r.locked(ctx, r.catalog.Repair); err != nil {
		return result, err
	}
	return attempt()
}

func (r *reconciler) teamNotesMoved() bool {
	if r.underLock {
		return false
	}
	now, err := r.catalog.SharedGeneration()
	return err == nil && now != r.teamGeneration
}

func write[T any](ctx context.Context, r *reconciler, work func(*Update) (T, error)) (result T, err error) {
	// Catching up first keeps a long rebuild outside the lock.
	if _, err := read(ctx, r, nothing); err != nil {
		return result, err
	}
	err = r.locked(ctx, func() (err error) {
		result, err = read(ctx, r, func(v *View) (result T, err error) {
			if v.Tombstones(); v.Err() != nil {
				return result, v.Err()
			}
			defer clear(r.listings)
			return work(r.updateOf(v))
		})
		if err != nil || r.rehearsal != nil {
			return err
		}
		return r.finishWrite(ctx)
	})
	return result, err
}

// finishWrite indexes what an Update has changed, and ends any erasure that has been begun.
func (r *reconciler) finishWrite(ctx context.Context) error {
	_, err := read(ctx, r, nothing)
	if removed := r.absences(r.project).With(marks.Removed); err == nil && !r.effort.TimeLimited && len(removed) > 0 {
		if _, err = read(ctx, r, func(v *View) (Erased, error) { return r.updateOf(v).eraseAbsent(removed) }); err == nil {
			_, err = read(ctx, r, nothing)
		}
	}
	if err != nil {
		return err
	}
	return r.purgeIndex()
}
