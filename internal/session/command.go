package session

import (
	"context"
	"errors"
	"strings"

	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/recall"
	"github.com/remora/remora/internal/recall/action"
	"github.com/remora/remora/internal/store/eventlog"
	"github.com/remora/remora/internal/text/block"
	"github.com/remora/remora/internal/text/reason"
	"github.com/remora/remora/internal/transcript"
	"github.com/remora/remora/internal/work/practice"
)

func (s *live) adviser() action.Adviser {
	return action.Adviser{Store: s.Store, Budget: s.Recaller.Budget}
}

// beforeCommand refuses a command that the user has a rule against, or else gives the notes about it.
func (s *live) beforeCommand(ctx context.Context) (memory.Reply, error) {
	var lines []string
	for _, call := range s.event.Calls {
		lines = append(lines, call.Command)
	}
	ruling, err := s.adviser().Consult(ctx, s.project, s.context.Audience, strings.Join(lines, "\n"))
	switch {
	case err != nil || ruling.Refusal == "" && !s.traits.ListensBeforeCommand:
		return memory.Reply{}, err
	case ruling.Refusal == "":
		return memory.Reply{Context: ruling.Notes.Context, Message: receipt(nil, ruling.Notes)}, s.deliver(ruling.Notes)
	}
	var rules []eventlog.Mention
	for _, id := range ruling.Enforced {
		rules = append(rules, eventlog.Mention{ID: id, Why: reason.Enforced})
	}
	s.log(eventlog.Refused, rules)
	message := "Remora refused a command under " + strings.Join(ruling.Enforced, ", ") + "; `remora edit " + ruling.Enforced[0] + " --enforce=false` lifts that"
	return memory.Reply{Refusal: ruling.Refusal, Message: message}, s.Store.Log.EverRecalled().AddUnsynced(ruling.Enforced...)
}

// afterCommand gives the way round its failure, and the notes about it if they could not be given before.
func (s *live) afterCommand(ctx context.Context, call memory.ToolCall) (reply memory.Reply, err error) {
	if !s.traits.ListensBeforeCommand {
		ruling, err := s.adviser().Consult(ctx, s.project, s.context.Audience, call.Command)
		if err = errors.Join(err, s.deliver(ruling.Notes)); err != nil {
			return reply, err
		}
		reply = memory.Reply{Context: ruling.Notes.Context, Message: receipt(nil, ruling.Notes)}
	}
	way, err := s.wayRound(ctx, call)
	if len(way.Hits) == 0 {
		return reply, err
	}
	s.log(eventlog.Offered, way.Mentions)
	return memory.Reply{Context: block.Join(reply.Context, way.Context), Message: lines(reply.Message, "Remora recalled what worked when this last failed")},
		errors.Join(err, s.context.show(way.Digests...))
}

func (s *live) wayRound(ctx context.Context, call memory.ToolCall) (recall.Recollection, error) {
	if !s.Recaller.Budget.History || !call.Failed && s.event.Output == "" {
		return recall.Recollection{}, nil
	}
	known := practice.PitfallsOf(s.project)
	if len(known.Traps) == 0 {
		return recall.Recollection{}, nil
	}
	if !call.Failed {
		call.Error = transcript.ComplaintsIn(s.event.Output)
	}
	return s.adviser().WayRound(ctx, s.project, s.context.Audience, known.Traps, call)
}

// noticeUnderived has the worker derive traps and routines again, if their cache has gone.
func (s *live) noticeUnderived() {
	if !practice.Derived(s.project) && len(s.project.HistoryFiles()) > 0 {
		s.WakeWorker()
	}
}
