package session

import (
	"context"
	"errors"
	"slices"

	"github.com/remora/remora/internal/memory"
)

func (s *live) toolUsed(ctx context.Context) (memory.Reply, error) {
	if calls := s.event.Calls; len(calls) > 0 && calls[0].Command != "" {
		return s.afterCommand(ctx, calls[0])
	}
	reply, err := s.notesForFiles(ctx)
	return reply, errors.Join(err, s.recordFileUse())
}

// files names the event's from the top of the checkout.
func (s *live) files() (files []string) {
	for _, file := range (memory.Turn{Calls: s.event.Calls}).Files() {
		files = append(files, s.project.Relative(s.event.Dir, file))
	}
	return files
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
