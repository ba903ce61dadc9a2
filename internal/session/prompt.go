package session

import (
	"context"
	"errors"
	"time"

	"github.com/remora/remora/internal/learn"
	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/statement"
	"github.com/remora/remora/internal/store/eventlog"
	"github.com/remora/remora/internal/store/inbox"
	"github.com/remora/remora/internal/store/index"
	"github.com/remora/remora/internal/store/privacy"
	"github.com/remora/remora/internal/system/disk"
)

// prompt keeps what a prompt states, and recalls what bears on it.
func (s *live) prompt(ctx context.Context) (memory.Reply, error) {
	prompt := s.event.Turn
	prompt.Text, prompt.Time = privacy.Scrub(prompt.Text), s.Now().UTC()
	heard := s.Recaller.Hear(prompt.Text)
	var kept []learn.Captured
	failure := s.context.mark(!s.traits.Hookless, false)
	if s.recorded {
		if prompt.Key == "" {
			failure = errors.Join(failure, s.context.append(contextLine{LastPrompt: s.Store.WordsKey(prompt)}))
		}
		// Capture comes first, so that a note which this prompt retires is not recalled for it,
		// and a worker that is running does not capture the same prompt at the same time.
		var err error
		kept, err = s.capture(ctx, prompt)
		if errors.Is(err, disk.ErrBusy) {
			err = nil
			defer s.WakeWorker() // it captures from the message
		}
		failure = errors.Join(failure, err, s.post(inbox.Message{}, prompt))
	}
	failure = errors.Join(failure, s.takeIn(kept))
	r, err := s.Recaller.Recall(ctx, s.project, heard, s.context.Audience, false)
	if err == nil && len(r.Hits) == 0 {
		s.log(eventlog.Silent, nil)
	}
	return memory.Reply{Context: r.Context, Message: lines(lines(receipt(kept, r), privateNotice(s.event.Turn.Text)), s.teamNotice(ctx, false))}, errors.Join(failure, err, s.deliver(r))
}

// takeIn counts as shown the notes that a prompt has stated in full.
func (s *live) takeIn(kept []learn.Captured) (err error) {
	for _, c := range kept {
		s.doubtful = s.doubtful || c.Doubtful
		if c.Note.Text != "" && (!c.Repeated || statement.Says(s.event.Turn.Text, c.Note.Text)) {
			err = errors.Join(err, s.context.show(index.Digest(c.Note.Text)))
		}
	}
	return err
}

// capture leaves half of the time that remains for recall.
func (s *live) capture(ctx context.Context, prompt memory.Turn) ([]learn.Captured, error) {
	if deadline, ok := ctx.Deadline(); ok {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, time.Until(deadline)/2)
		defer cancel()
	}
	return s.Learner.Capture(ctx, s.project, prompt, true)
}
