package memory

import (
	"context"
	"errors"
	"os"
	"time"

	"github.com/remora/remora/internal/disk"
	"github.com/remora/remora/internal/history"
	"github.com/remora/remora/internal/state"
)

const (
	// A transcript that has not grown for this long is taken to be between exchanges.
	quiet = 10 * time.Minute
	// A session that never said it ended is watched for this long.
	abandoned = 7 * 24 * time.Hour
)

// drain handles the inbox. A message whose turn cannot be stored stays for the next time.
func (s *Store) drain(ctx context.Context) error {
	// Delete drains too. A worker that had read the same messages would bring back what it erases.
	waiting, cancel := context.WithTimeout(ctx, longestWait)
	defer cancel()
	unlock, err := disk.Lock(waiting, s.State.Path("inbox.lock"))
	if err != nil {
		return s.step("storing conversations", err)
	}
	defer unlock()
	var errs []error
	for _, m := range s.State.Inbox() {
		err := s.receive(ctx, m)
		if err == nil {
			err = m.Done()
		}
		errs = append(errs, err)
	}
	return s.step("storing conversations", errors.Join(errs...))
}

// drainMeanwhile is for long work to call between its steps. Failures are in the log.
func (s *Store) drainMeanwhile(ctx context.Context) {
	if s.State.Waiting() > 0 {
		_ = s.drain(ctx)
	}
}

func (s *Store) receive(ctx context.Context, m state.Message) error {
	if m.Project == "" {
		return nil
	}
	p, err := s.named(m.Project)
	if err != nil {
		return err
	}
	if err := s.enlist(m); err != nil {
		return err
	}
	if m.Transcript != "" {
		if err := s.State.Watch(m); err != nil {
			return err
		}
		// The transcript goes first: its copy of an answer has the commands and files too.
		// If it cannot be read, it is still watched, and readWatched reports why.
		if m.Rested {
			_ = p.readLive(ctx, m)
		}
	}
	if m.Turn == nil {
		return nil
	}
	fresh, err := p.keep(ctx, []history.Turn{*m.Turn})
	if err == nil {
		_, err = p.captureAll(ctx, fresh, true)
	}
	return err
}

// readWatched catches up on what hooks missed, in transcripts that have ended or gone quiet.
func (s *Store) readWatched(ctx context.Context, quietFor time.Duration) error {
	var errs []error
	for _, m := range s.State.Watched() {
		info, err := os.Stat(m.Transcript)
		if err == nil && (m.Ended || time.Since(info.ModTime()) >= quietFor) {
			p, err := s.named(m.Project)
			if err == nil {
				err = p.readLive(ctx, m)
			}
			errs = append(errs, err)
		}
		// An ended session is watched a little longer, as its host may still be writing its last lines.
		if m.Ended && m.Age() > quiet || m.Age() > abandoned {
			errs = append(errs, m.Done())
		}
	}
	return errors.Join(errs...)
}

func (p *Project) readLive(ctx context.Context, m state.Message) error {
	if info, err := os.Stat(m.Transcript); err != nil || !info.Mode().IsRegular() {
		return nil //nolint:nilerr // A host writes no transcript until something is said, or ever if told not to.
	}
	im := Import{Into: p, Only: !m.Shared, live: true}
	if m.Shared {
		im.heeded = m.Session
	}
	_, err := im.Run(ctx, []string{m.Transcript})
	return err
}
