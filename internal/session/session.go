// Package session answers the moments of a live session, whichever way they arrive: by a hook, the proxy or chat.
package session

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/remora/remora/internal/code"
	"github.com/remora/remora/internal/learn"
	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/recall"
	"github.com/remora/remora/internal/repolog"
	"github.com/remora/remora/internal/statement"
	"github.com/remora/remora/internal/store"
	"github.com/remora/remora/internal/store/eventlog"
	"github.com/remora/remora/internal/store/inbox"
	"github.com/remora/remora/internal/store/index"
	"github.com/remora/remora/internal/store/privacy"
	"github.com/remora/remora/internal/system/disk"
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

// prompt keeps what a prompt states, and recalls what bears on it.
func (s *live) prompt(ctx context.Context) (memory.Reply, error) {
	prompt := s.event.Turn
	prompt.Text, prompt.Time = privacy.Scrub(prompt.Text), s.Now().UTC()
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
	r, err := s.Recaller.Prompt(ctx, s.project, prompt.Text, s.context.Audience, false)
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

// files names the event's from the top of the checkout.
func (s *live) files() (files []string) {
	for _, file := range (memory.Turn{Calls: s.event.Calls}).Files() {
		files = append(files, s.project.Relative(s.event.Dir, file))
	}
	return files
}

func (s *live) toolUsed(ctx context.Context) (memory.Reply, error) {
	if calls := s.event.Calls; len(calls) > 0 && calls[0].Command != "" {
		return s.afterCommand(ctx, calls[0])
	}
	reply, err := s.notesForFiles(ctx)
	return reply, errors.Join(err, s.recordFileUse())
}

func (s *live) notesForFiles(ctx context.Context) (memory.Reply, error) {
	r, err := s.Recaller.NotesForFiles(ctx, s.project, s.context.Audience, s.files())
	return memory.Reply{Context: r.Context, Message: receipt(nil, r)}, errors.Join(err, s.deliver(r))
}

func (s *live) recordFileUse() error {
	if !s.recorded {
		return nil
	}
	files := slices.DeleteFunc(s.files(), func(file string) bool { return s.Store.Privacy.Mask(file) != file })
	return s.FileUse.Record(s.project.Root, files, slices.ContainsFunc(s.event.Calls, func(call memory.ToolCall) bool { return call.Wrote }))
}

// agentStopped has the worker store what was said, up to the agent's last answer.
func (s *live) agentStopped() error {
	if !s.recorded {
		return nil
	}
	answer := s.event.Turn
	answer.Time = s.Now().UTC()
	defer s.WakeWorker()
	m := inbox.Message{Stopped: true, Ended: s.event.Moment == memory.SessionEnd}
	if s.event.Retried {
		m.Retry = s.context.LastPrompt
	}
	if err := s.post(m, answer); err != nil || s.context.LastPrompt == "" || s.event.Moment != memory.AgentStop || answer.Role != "" {
		return err
	}
	return s.context.append(contextLine{LastPrompt: answered}) // a retry that passes no hook must not be blamed on it
}

// post leaves a turn that has no key to the transcript, if there is one.
func (s *live) post(m inbox.Message, turn memory.Turn) error {
	m.Project, m.Session, m.Time, m.Transcript, m.Shared = s.project.Name, s.event.Session, turn.Time, s.event.Transcript, s.traits.SharedTranscript
	turn.Checkout, turn.Branch = s.project.Root, s.context.Branch
	if !s.traits.RecordsBranch {
		m.Branch = turn.Branch
	}
	if s.Learner.Settings.History && !turn.Ignored() && (turn.Key != "" || m.Transcript == "" && turn.Host != "") {
		m.Turn = &turn
	}
	return s.Store.Inbox.Post(m)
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
