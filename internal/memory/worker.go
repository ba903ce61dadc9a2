package memory

import (
	"context"
	"errors"
	"time"

	"github.com/remora/remora/internal/disk"
)

func (s *Store) workerLock() string { return s.State.Path("worker.lock") }

// Work does what hooks have left to be done, and returns when nothing is.
// If another process is at it already, Work leaves it to that one.
func (s *Store) Work(ctx context.Context) error {
	for {
		unlock, err := disk.TryLock(s.workerLock())
		if errors.Is(err, disk.ErrBusy) {
			return nil
		}
		if err != nil {
			return err
		}
		err = s.work(ctx, quiet, nil)
		s.uploadBriefly(ctx)
		unlock()
		// A hook that posted just now found the lock taken, and counts on this worker.
		if err != nil || s.State.Waiting() == 0 {
			return err
		}
	}
}

// Progress is told how far a named piece of slow work has come.
type Progress func(work string, done, total int64)

// Settle waits for any worker, and returns once nothing at all is pending. With rebuild,
// it first discards the indexes. Work that fails is tried once, and the rest goes on.
func (s *Store) Settle(ctx context.Context, rebuild bool, progress Progress) error {
	unlock, err := disk.Lock(ctx, s.workerLock())
	if err != nil {
		return err
	}
	defer unlock()
	if rebuild {
		for _, p := range s.Projects() {
			if err := p.catalog.Reset(ctx); err != nil {
				return err
			}
		}
	}
	if err := s.markCode(ctx, rebuild); err != nil {
		return err
	}
	return errors.Join(s.work(ctx, 0, progress), s.upload(ctx))
}

func (s *Store) work(ctx context.Context, quietFor time.Duration, progress Progress) error {
	s.woken = true // this is the worker
	errs := []error{s.drain(ctx), s.step("reading transcripts", s.readWatched(ctx, quietFor))}
	errs = append(errs, s.step("distilling", s.distill(ctx)), s.step("summarising notes", s.summarise(ctx)), s.State.PruneInjections())
	var indexing []error
	for _, p := range s.Projects() {
		indexing = append(indexing, p.read(ctx, func() error { return p.catalog.Compact(ctx) }), p.catalog.Close())
	}
	errs = append(errs, s.step("indexing", errors.Join(indexing...)), s.step("embedding", s.embed(ctx, progress)))
	errs = append(errs, s.step("indexing code", s.tendCode(ctx, progress)))
	s.State.PruneSessions()
	return errors.Join(errs...)
}

func (s *Store) step(work string, err error) error {
	s.Report(work, err)
	return err
}
