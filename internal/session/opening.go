package session

import (
	"context"
	"errors"
	"time"

	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/recall"
	"github.com/remora/remora/internal/text/block"
)

func (s *live) started(ctx context.Context) (memory.Reply, error) {
	if s.traits.OpensWithPrompt {
		return memory.Reply{}, nil
	}
	if s.traits.ContextLastsOneTurn {
		if err := s.context.resetShown(); err != nil {
			return memory.Reply{}, err
		}
	}
	switch {
	case s.event.Moment == memory.SessionStart:
		return s.open(ctx, recall.NewSession)
	case s.context.occasion() == recall.Compacted:
		return s.open(ctx, recall.Compacted)
	}
	return s.open(ctx, recall.Resumed)
}

// open gives what a session starts with, less what its context holds.
func (s *live) open(ctx context.Context, occasion recall.Occasion) (memory.Reply, error) {
	const forgotten = time.Minute
	if oldest, found := s.Store.Inbox.Oldest(); found && s.Now().Sub(oldest) > forgotten {
		s.WakeWorker()
	}
	if s.recorded {
		_ = s.Repos.Request(s.project) // a store that cannot be written to can still be read
		s.noticeUnderived()
	}
	r, err := s.brief(ctx, occasion)
	if err != nil {
		return memory.Reply{}, err
	}
	reply := memory.Reply{Context: r.Context, Message: lines(receipt(nil, r), s.teamNotice(ctx, occasion == recall.NewSession)), Watch: s.FileUse.RecentPaths(s.project.Root)}
	return reply, errors.Join(s.context.mark(!s.traits.Hookless, true), s.deliver(r))
}

func (s *live) brief(ctx context.Context, occasion recall.Occasion) (recall.Recollection, error) {
	return s.Recaller.Open(ctx, s.project, s.context.Audience, recall.Opening{Occasion: occasion, Profile: s.container, Tools: !s.traits.Hookless && occasion != recall.Subagent,
		Instructions: s.Instructions(s.traits.Name, s.project.Root)})
}

// overdueOpening is the one that a context at work lacks, in a host that would otherwise give it with the next prompt.
func (s *live) overdueOpening() (recall.Occasion, bool) {
	if s.event.Subagent != "" {
		return recall.Subagent, s.traits.OpensWithPrompt && !s.context.Opened
	}
	return recall.Compacted, s.traits.OpensWithPrompt && s.context.occasion() == recall.Compacted
}

// answerAndOpen gives one block. The answer goes first, since a prompt may retire a note that the opening would have.
func (s *live) answerAndOpen(ctx context.Context, answer func(context.Context) (memory.Reply, error), occasion recall.Occasion) (memory.Reply, error) {
	reply, err := answer(ctx)
	opening, failure := s.open(ctx, occasion)
	return memory.Reply{Context: block.Join(reply.Context, opening.Context), Message: lines(reply.Message, opening.Message)}, errors.Join(err, failure)
}
