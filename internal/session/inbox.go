package session

import (
	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/store/inbox"
)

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
