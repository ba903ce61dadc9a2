// Package worker does what is too slow for a hook. It runs in a process of its own, which ends when nothing is left to do.
package worker

import (
	"context"
	"errors"
	"time"

	"github.com/remora/remora/internal/code"
	"github.com/remora/remora/internal/intake"
	"github.com/remora/remora/internal/learn"
	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/model"
	"github.com/remora/remora/internal/recall"
	"github.com/remora/remora/internal/repolog"
	"github.com/remora/remora/internal/share"
	"github.com/remora/remora/internal/store"
	"github.com/remora/remora/internal/store/eventlog"
	"github.com/remora/remora/internal/system/disk"
	"github.com/remora/remora/internal/system/state"
	"github.com/remora/remora/internal/work/practice"
)

// Worker works on one store.
type Worker struct {
	Store     *store.Store
	Intake    intake.Intake
	Distiller learn.Distiller
	Recaller  recall.Recaller
	Embedder  *model.Embedder
	Code      code.Reader
	Repos     repolog.Reader
	Remotes   share.Remotes
	// Expire removes records that have outlived their use.
	Expire func() error
}

func lockPath(dir state.Dir) string { return dir.Path("worker.lock") }

// Await returns once no worker is at work on the store with this state. It calls waiting first if one is.
func Await(ctx context.Context, state state.Dir, waiting func()) error {
	path := lockPath(state)
	if !disk.Exists(path) {
		return nil
	}
	unlock, err := disk.TryLock(path)
	if errors.Is(err, disk.ErrBusy) {
		waiting()
		unlock, err = disk.Lock(ctx, path)
	}
	if err == nil {
		unlock()
	}
	return err
}

// Work does what hooks have left to be done, and returns when nothing is.
// If another process is at it already, Work leaves it to that one.
func (w Worker) Work(ctx context.Context) error {
	for {
		unlock, err := disk.TryLock(lockPath(w.Store.State))
		if errors.Is(err, disk.ErrBusy) {
			return nil
		}
		if err != nil {
			return err
		}
		err = w.round(ctx, intake.Quiet, nil)
		w.uploadBriefly(ctx)
		unlock()
		// A hook that posted just now found the lock taken, and counts on this worker.
		if err != nil || w.Store.Inbox.Empty() {
			return err
		}
	}
}

// Settle waits for any worker, and returns once nothing at all is pending. With rebuild,
// it first discards the indexes. Work that fails is tried once, and the rest goes on.
func (w Worker) Settle(ctx context.Context, rebuild bool, progress memory.Progress) error {
	unlock, err := disk.Lock(ctx, lockPath(w.Store.State))
	if err != nil {
		return err
	}
	defer unlock()
	if rebuild {
		for _, p := range w.Store.Projects() {
			if err := w.Store.DiscardIndex(ctx, p); err != nil {
				return err
			}
		}
	}
	if err := w.Code.MarkAllDue(ctx, rebuild); err != nil {
		return err
	}
	return errors.Join(w.round(ctx, 0, progress), w.Remotes.UploadAll(ctx))
}

// round runs every job to its end. What was just said is stored between steps, since a first embedding takes minutes.
func (w Worker) round(ctx context.Context, quietFor time.Duration, progress memory.Progress) error {
	errs := []error{w.emptyInbox(ctx)}
	for _, job := range []struct {
		work eventlog.Work
		step memory.Job
	}{
		{eventlog.ReadingTranscripts, memory.Once(func(ctx context.Context) error { return w.Intake.ReadWatched(ctx, quietFor) })},
		{eventlog.Practising, practice.Upkeep(w.Store)},
		{eventlog.ReadingGit, w.Repos.Upkeep()},
		{eventlog.Distilling, w.Distiller.DistillSessions()},
		{eventlog.Summarising, w.Distiller.SummariseNotes()},
		{eventlog.Indexing, w.compactIndexes()},
		{eventlog.Enriching, w.Intake.Enrich()},
		{eventlog.MendingModels, memory.Once(w.Embedder.Mend)},
		{eventlog.Judging, w.Distiller.Rejudge()},
		{eventlog.ReadingMemories, w.Intake.CopyMemos()},
		{eventlog.PreparingBriefs, w.Recaller.PrepareBriefs()},
		{eventlog.Embedding, w.embed(progress)},
		{eventlog.IndexingCode, w.Code.Upkeep(progress)},
	} {
		var failure error
		for {
			more, err := job.step(ctx)
			failure = errors.Join(failure, err)
			if !more {
				break
			}
			if !w.Store.Inbox.Empty() {
				_ = w.emptyInbox(ctx) // it has reported any failure
			}
		}
		w.Store.Log.Report(job.work, failure)
		errs = append(errs, failure)
	}
	return errors.Join(append(errs, w.Expire())...)
}

// emptyInbox leaves for the next time any message whose turn cannot be stored.
func (w Worker) emptyInbox(ctx context.Context) (failure error) {
	for _, m := range w.Store.Inbox.Messages() {
		var err error
		if m.Project != "" {
			err = errors.Join(w.Distiller.Queue(m), w.Intake.Receive(ctx, m))
		}
		if err == nil && m.Stopped && w.Code.KeepsLessons() {
			w.Store.Log.Report(eventlog.KeepingLedger, w.teachLedger(ctx, m))
		}
		if err == nil {
			err = m.Done()
		}
		failure = errors.Join(failure, err)
	}
	w.Store.Log.Report(eventlog.StoringTurns, failure)
	return failure
}

// uploadBriefly sends out what hooks have captured. A slow remote must not hold up the inbox.
func (w Worker) uploadBriefly(ctx context.Context) {
	const patience = 20 * time.Second
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	_ = w.Remotes.UploadAll(ctx) // failures are reported as they happen
}
