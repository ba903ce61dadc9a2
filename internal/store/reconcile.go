package store

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/remora/remora/internal/store/eventlog"
	"github.com/remora/remora/internal/store/index"
	"github.com/remora/remora/internal/store/internal/catalog"
	"github.com/remora/remora/internal/store/internal/trust"
	"github.com/remora/remora/internal/store/internal/view"
	"github.com/remora/remora/internal/store/place"
	"github.com/remora/remora/internal/system/disk"
)

// reconciler brings one project's index into step with its files, and does what follows from
// changes to notes, whoever made them. It takes the lock only if something has changed.
type reconciler struct {
	*Store
	project  Project
	effort   catalog.Effort
	progress func(done, total int64)
	// underLock is set while Write, or a step of this reconciler, has the lock.
	underLock bool
	// peeking has it do without the latest turns while another writer has the lock. None of those has been acknowledged yet.
	peeking   bool
	documents DocumentChanges
	// teamGeneration is that of the team's notes in the index, before they were last compared with this worktree's.
	teamGeneration index.Generation
}

// hurriedWait is how long an agent may be kept waiting for another writer.
const hurriedWait = 150 * time.Millisecond

func (s *Store) reconciler(p Project) *reconciler {
	return &reconciler{Store: s, project: p, effort: catalog.Effort{TrustFolderTimes: s.options.Hurry, TimeLimited: s.options.Hurry}}
}

func (r *reconciler) view() *View { return view.New(r.project, &r.catalog, r.tombstones, r.origins) }

func (r *reconciler) update() *Update { return r.updateOf(r.view()) }

// locked runs a step with other writers shut out.
func (r *reconciler) locked(ctx context.Context, step func() error) error {
	if r.underLock {
		return step()
	}
	unlock, err := r.lock(ctx)
	if err != nil {
		return err
	}
	r.underLock = true
	defer func() {
		r.underLock = false
		unlock()
	}()
	if err := place.MarkFormat(r.options.Home); err != nil {
		return err
	}
	return step()
}

func (r *reconciler) selectCatalog() {
	if path := r.project.IndexPath(); r.catalog.Path != path {
		_ = r.catalog.Close() // all that was written to it is committed
		r.catalog = catalog.Catalog{Path: path, Filter: r.Privacy.DocumentFilter()}
	}
	r.catalog.Listings = r.listings
}

func (r *reconciler) reconcile(ctx context.Context) error {
	if err := r.indexChanges(ctx); err != nil {
		return err
	}
	return r.migrate(ctx)
}

func (r *reconciler) indexChanges(ctx context.Context) error {
	r.selectCatalog()
	if err := r.catalog.Open(); err != nil {
		return err
	}
	indexed, err := r.catalog.Index().Folders()
	if err != nil {
		return err
	}
	// Asked second, so that a folder which another process has just indexed is not taken for a dropped one.
	if r.catalog.Sources, err = r.sources(r.project); err != nil {
		return err
	}
	// A transcript with no time zone can be most of a day ahead.
	r.catalog.Index().Horizon = r.options.Now().Add(24 * time.Hour).Unix()
	if r.teamGeneration, err = r.catalog.SharedGeneration(); err != nil {
		return err
	}
	survey, err := r.catalog.Survey(indexed, r.effort)
	if err := errors.Join(err, r.reindexEditedDocuments(ctx)); err != nil {
		return err
	}
	if survey.Deferred {
		r.wakeWorker()
	}
	for _, source := range survey.Changed {
		step := r.indexSource
		// A folder has no stamp until all of it has been indexed once, and a part must not pass for the whole.
		if r.peeking && source.Shelf == index.Turns && !r.effort.TimeLimited && indexed[source.Path].Stamp != disk.Unsettled {
			step = r.indexUnlessBusy
		}
		if err := step(ctx, source); err != nil {
			return err
		}
	}
	for _, folder := range survey.Dropped {
		if err := r.locked(ctx, func() error { return r.catalog.Drop(folder) }); err != nil {
			return err
		}
	}
	return nil
}

func (s *Store) sources(p Project) ([]catalog.Source, error) {
	foreign, err := s.places.DocumentSources(p, s.Privacy.ExcludedFolders())
	if dir := p.GitCache().Messages().Dir(); disk.Exists(dir) {
		foreign = append(foreign, catalog.Source{Path: dir, Shelf: index.Commits})
	}
	return slices.Concat(p.NoteSources(), []catalog.Source{{Path: p.HistoryDir(), Shelf: index.Turns}}, foreign), err
}

// reindexEditedDocuments is how a hurried store, which never lists their folders, follows an edit.
func (r *reconciler) reindexEditedDocuments(ctx context.Context) error {
	edited := r.catalog.TakeEdited()
	if len(edited) == 0 || !r.effort.TimeLimited {
		return nil
	}
	r.wakeWorker() // their neighbours may have changed too
	ctx, cancel := context.WithTimeout(ctx, hurriedWait)
	defer cancel()
	if err := r.locked(ctx, func() error { return r.catalog.Reindex(edited) }); !errors.Is(err, disk.ErrBusy) {
		return err
	}
	return nil
}

func (r *reconciler) indexSource(ctx context.Context, source catalog.Source) error {
	if r.effort.TimeLimited {
		wait := hurriedWait
		if source.Shelf == index.Turns {
			wait = time.Millisecond // whoever has the lock is indexing these turns, and none is needed at once
		}
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, wait)
		defer cancel()
	}
	for {
		var last bool
		err := r.locked(ctx, func() (err error) {
			last, err = r.indexBatch(source)
			return err
		})
		if r.effort.TimeLimited && (errors.Is(err, disk.ErrBusy) || err == nil && !last) {
			r.wakeWorker()
			return nil
		}
		if last || err != nil {
			return err
		}
	}
}

// indexUnlessBusy waits briefly for the first batch. If there are more, the index is being rebuilt, and it waits for those.
func (r *reconciler) indexUnlessBusy(ctx context.Context, source catalog.Source) error {
	brief, cancel := context.WithTimeout(ctx, hurriedWait)
	defer cancel()
	var last bool
	err := r.locked(brief, func() (err error) {
		last, err = r.indexBatch(source)
		return err
	})
	switch {
	case errors.Is(err, disk.ErrBusy):
		return nil
	case last || err != nil:
		return err
	}
	return r.indexSource(ctx, source)
}

func (r *reconciler) indexBatch(source catalog.Source) (last bool, err error) {
	if err := r.catalog.Open(); err != nil {
		return false, err
	}
	batch, err := r.catalog.NextBatch(source, r.effort)
	if err != nil || batch.Empty() {
		return false, err
	}
	if renumbered, err := r.update().RenumberCopies(batch); renumbered || err != nil {
		return false, err // the next batch has them as they are now
	}
	if source.Shared {
		err = r.announceTeamChanges(batch)
	} else {
		err = errors.Join(r.recordAbsences(source, batch), r.update().RetirePredecessors(batch))
	}
	if err != nil {
		return false, err
	}
	if err := batch.Commit(); err != nil {
		return false, err
	}
	if r.options.NeedsWorker != nil && slices.ContainsFunc(batch.Written, r.options.NeedsWorker) {
		r.wakeWorker()
	}
	r.documents.Add(batch.Documents)
	if r.progress != nil && batch.Done > 0 {
		r.progress(batch.Done, batch.Total)
	}
	return batch.Last, nil
}

// announceTeamChanges is all that follows from them: a file that goes may
// only be on another branch, and none supersedes a personal note.
func (r *reconciler) announceTeamChanges(batch *catalog.Batch) error {
	var changes []trust.Change
	present := map[string]bool{}
	for _, n := range batch.Written {
		changes, present[n.ID] = append(changes, trust.Writing(n)), true
	}
	for _, item := range batch.Removed {
		if !present[item.ID] {
			changes = append(changes, trust.Removal(item))
		}
	}
	news, err := r.trust(r.project).Announce(changes)
	if len(news) > 0 {
		r.Log.Add(eventlog.Event{Kind: eventlog.TeamChanged, Project: r.project.Name, Items: news})
	}
	return err
}
