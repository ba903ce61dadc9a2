// Package session answers the moments of a live session, whichever way they arrive: by a hook, the proxy or chat.
package session

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"github.com/remora/remora/internal/code"
	"github.com/remora/remora/internal/learn"
	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/recall"
	"github.com/remora/remora/internal/repolog"
	"github.com/remora/remora/internal/store"
	"github.com/remora/remora/internal/store/eventlog"
	"github.com/remora/remora/internal/system/git"
	"github.com/remora/remora/internal/text/block"
)

// Handler answers for one store.
type Handler struct {
	Store    *store.Store
	Contexts Contexts
	Recaller recall.Recaller
	Learner  learn.Learner
	FileUse  code.FileUse
	Repos    repolog.Reader
	Now      func() time.Time
	// Off keeps memory out of this run.
	Off bool
	// Instructions returns the text of the files that a host reads by itself in a checkout.
	Instructions func(host, checkout string) string
	// ReadTranscripts stores what has been said so far in a project's live sessions.
	ReadTranscripts func(context.Context, store.Project) error
	// WakeWorker asks for the inbox to be emptied.
	WakeWorker func()
}

// live is one event's session.
type live struct {
	Handler
	project   store.Project
	container bool
	traits    memory.Traits
	event     memory.Event
	context   *Context
	// recorded is false in a folder of privacy.exclude.
	recorded bool
	// doubtful says that the prompt may state something lasting, of which no note was made.
	doubtful bool
}

// Handle answers one event, in the named project or else in the one where its session began.
// A reply that comes with an error is as much as could be done.
func (h Handler) Handle(ctx context.Context, project string, traits memory.Traits, event memory.Event) (reply memory.Reply, err error) {
	s := &live{Handler: h, traits: traits, event: event, context: h.Contexts.Load(event.Session)}
	if s.project, err = h.locate(ctx, project, event, s.context); err != nil {
		return reply, err
	}
	if out, err := s.staysOut(); out || err != nil {
		return reply, err
	}
	if event.Moment == memory.Prompt || event.Moment == memory.SessionStart {
		h.Store.OpenAhead(s.project)
	}
	// A profile would go with every call that a script makes.
	s.container = s.project.Name == cmp.Or(project, event.Container) && !traits.Hookless
	began := cmp.Or(s.context.Dir, event.StartDir, event.Dir)
	s.recorded = !h.Store.Privacy.Excluded(event.Dir) && (began == event.Dir || !h.Store.Privacy.Excluded(began))
	if err := s.context.begin(began); err != nil {
		return reply, err
	}
	if event.Subagent != "" {
		s.context = h.Contexts.Load(event.Session + event.Subagent)
	}
	s.context.Host, s.context.Branch = traits.Name, git.Branch(s.project.Root)
	if err := s.context.end(event.Moment == memory.SessionEnd); err != nil {
		return reply, err
	}
	if reply, err = s.handle(ctx); s.doubtful && !traits.Hookless {
		reply.Context = lines(reply.Context, block.Nudge)
	}
	return reply, err
}

func (s *live) handle(ctx context.Context) (memory.Reply, error) {
	traits, event := s.traits, s.event
	//exhaustive:enforce
	switch event.Moment {
	case memory.SessionStart, memory.SessionResume:
		return s.started(ctx)
	case memory.Prompt:
		if event.Compacted.After(s.context.Compacted) {
			if err := s.context.compact(event.Compacted); err != nil {
				return memory.Reply{}, err
			}
		}
		if occasion := s.context.occasion(); traits.OpensWithPrompt || occasion == recall.Compacted {
			return s.answerAndOpen(ctx, s.prompt, occasion)
		}
		return s.prompt(ctx)
	case memory.FirstPrompt:
		if err := s.context.compact(s.Now()); err != nil {
			return memory.Reply{}, err
		}
		if !event.Recap {
			return s.answerAndOpen(ctx, s.prompt, recall.Resumed)
		}
		return s.answerAndOpen(ctx, s.prompt, recall.NewSession)
	case memory.ToolUse:
		s.context.atTool = true
		if occasion, overdue := s.overdueOpening(); overdue {
			return s.answerAndOpen(ctx, s.toolUsed, occasion)
		}
		return s.toolUsed(ctx)
	case memory.BeforeCommand:
		return s.beforeCommand(ctx)
	case memory.FileChange:
		return memory.Reply{}, s.recordFileUse()
	case memory.AgentStop, memory.BeforeCompaction, memory.SessionEnd:
		return memory.Reply{}, s.agentStopped()
	case memory.Compaction:
		return memory.Reply{}, errors.Join(s.context.compact(s.Now()), s.agentStopped())
	case memory.AfterCompaction:
		if err := s.context.compact(s.Now()); err != nil {
			return memory.Reply{}, err
		}
		return s.open(ctx, recall.Compacted)
	case memory.SubagentStart:
		return s.open(ctx, recall.Subagent)
	case memory.SubagentReturn:
		return memory.Reply{}, s.context.append(contextLine{Returned: true})
	case memory.NoMoment:
	}
	return memory.Reply{}, nil
}

// deliver records that a recollection is now in the agent's context.
func (s *live) deliver(r recall.Recollection) error {
	if len(r.Hits) == 0 {
		return s.context.show(r.Digests...)
	}
	s.log(eventlog.Recalled, r.Mentions)
	var notes []string
	for _, hit := range r.Hits {
		if hit.NoteHit != nil {
			notes = append(notes, hit.ID)
		}
	}
	return errors.Join(s.context.show(r.Digests...), s.Store.Log.EverRecalled().AddUnsynced(notes...))
}

func (s *live) log(kind string, items []eventlog.Mention) {
	if s.recorded {
		s.Store.Log.Add(eventlog.Event{Kind: kind, Project: s.project.Name, Host: s.traits.Name, Session: s.event.Session, Items: items})
	}
}

func lines(first, second string) string { return strings.TrimSpace(first + "\n" + second) }
