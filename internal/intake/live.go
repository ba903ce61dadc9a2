package intake

import (
	"context"
	"errors"
	"os"
	"time"

	"github.com/remora/remora/internal/store"
	"github.com/remora/remora/internal/store/inbox"
	"github.com/remora/remora/internal/system/disk"
	"github.com/remora/remora/internal/system/state"
)

const (
	// Quiet is how long a transcript must not have grown to be taken as between exchanges.
	Quiet = 10 * time.Minute
	// A session that never said it ended is watched for this long.
	abandoned = 7 * 24 * time.Hour
)

// Receive stores what a live session has left in the inbox.
func (in Intake) Receive(ctx context.Context, m inbox.Message) error {
	p, err := in.Store.Named(m.Project)
	if err != nil {
		return err
	}
	if m.Retry != "" {
		if err := in.Store.Update(ctx, p, func(u *store.Update) error { return u.MarkRetry(m.Session, m.Retry) }); err != nil {
			return err
		}
	}
	if m.Transcript != "" {
		if err := in.watch(m); err != nil {
			return err
		}
		// The transcript goes first: its copy of an answer has the commands and files too.
		// If it cannot be read, it is still watched, and ReadWatched reports why.
		if m.Stopped {
			in.awaitAnswer(ctx, p, m)
		}
	}
	if m.Turn == nil {
		return nil
	}
	if excluded, err := in.excludedPrompts(m.Session).Load(); err != nil || excluded[m.Turn.Prompt] {
		return err
	}
	appended, err := store.WriteTurns(ctx, in.Store, p, func(u *store.Update) (store.Appended, error) { return u.AppendTurns(*m.Turn) })
	if err == nil {
		_, err = in.OnTurns(ctx, p, appended.Held, true)
	}
	return err
}

// ReceiveAll stores all that is in the inbox, for a command that cannot wait for the worker. That still gets the messages, and finds nothing new in them.
func (in Intake) ReceiveAll(ctx context.Context) (err error) {
	for _, m := range in.Store.Inbox.Messages() {
		if m.Project != "" {
			err = errors.Join(err, in.Receive(ctx, m))
		}
	}
	return err
}

// excludedPrompts are those of a session whose exchanges went into an excluded folder. The hook that brings the answer cannot tell.
func (in Intake) excludedPrompts(session string) state.Set {
	return state.Set(in.Store.State.Keyed("excluded", session))
}

// awaitAnswer reads a transcript whose host may still be writing the last answer. Its copy has
// the calls, and correcting the hook's afterwards would cost the rewriting of a file.
func (in Intake) awaitAnswer(ctx context.Context, p store.Project, m inbox.Message) {
	const tries, pause, stillWriting = 4, 200 * time.Millisecond, 2 * time.Second
	for try := 1; in.readLive(ctx, p, m) == nil && try < tries && m.Turn != nil && m.Turn.Key != ""; try++ {
		stored, err := store.Read(ctx, in.Store, p, func(v *store.View) (bool, error) {
			return v.ByID(m.Turn.Key).Turn != nil || v.TurnDeleted(*m.Turn), nil
		})
		if info, missing := os.Stat(m.Transcript); stored || err != nil || missing != nil || disk.Idle(info) > stillWriting {
			return
		}
		time.Sleep(pause)
	}
}

// watch has a transcript's end read even if its host dies without a word.
func (in Intake) watch(m inbox.Message) error {
	m.Turn = nil
	return state.Put(in.Store.State.Keyed("watching", m.Transcript), m)
}

// ReadWatched catches up on what hooks missed, in transcripts that have ended or been quiet for long enough.
func (in Intake) ReadWatched(ctx context.Context, quietFor time.Duration) error {
	var errs []error
	for _, path := range state.List(in.Store.State.Path("watching")) {
		m, _ := state.Get[inbox.Message](path) // one that a crash emptied is very old
		if info, err := os.Stat(m.Transcript); err == nil && (m.Ended || disk.Idle(info) >= quietFor) {
			p, err := in.Store.Named(m.Project)
			if err == nil {
				err = in.readLive(ctx, p, m)
			}
			errs = append(errs, err)
		}
		// An ended session is watched a little longer, as its host may still be writing its last lines.
		if age := in.Now().Sub(m.Time); m.Ended && age > Quiet || age > abandoned {
			errs = append(errs, disk.Remove(path))
		}
	}
	return errors.Join(errs...)
}

// ReadLive reads the transcripts of a project's live sessions as far as they go. No hook tells of what is typed while the agent works.
func (in Intake) ReadLive(ctx context.Context, p store.Project) (err error) {
	sessions := in.Store.Inbox.Messages()
	for _, path := range state.List(in.Store.State.Path("watching")) {
		m, _ := state.Get[inbox.Message](path)
		sessions = append(sessions, m)
	}
	read := map[string]bool{}
	for _, m := range sessions {
		if m.Project == p.Name && !m.Ended && !read[m.Transcript] {
			read[m.Transcript], err = true, errors.Join(err, in.readLive(ctx, p, m))
		}
	}
	return err
}

func (in Intake) readLive(ctx context.Context, p store.Project, m inbox.Message) error {
	if info, err := os.Stat(m.Transcript); err != nil || !info.Mode().IsRegular() {
		return nil //nolint:nilerr // A host writes no transcript until something is said, or ever if told not to.
	}
	job := Import{Into: p, Only: !m.Shared, live: true, branch: m.Branch}
	if m.Shared {
		job.hookedSession = m.Session
	}
	_, err := in.Import(ctx, job, []string{m.Transcript})
	return err
}
