package memory

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"

	"github.com/remora/remora/internal/history"
	"github.com/remora/remora/internal/inject"
)

// Place is a project that a long-running door comes back to. It is safe for concurrent use.
type Place struct {
	Options
	// Project is its name or, if that is empty, Dir is a folder in it.
	Project, Dir string
}

// Visit opens the store, with its settings as they are now, for one moment of a conversation.
// A panic comes back as an error, since the conversation must go on without memory.
func (p Place) Visit(ctx context.Context, host, session string, moment func(Live) error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true)) // a mapped file may have been cut short
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	store, err := Open(p.Options)
	if err != nil {
		return err
	}
	defer func() { go store.Close() }() // nothing is written by then, and a model is waiting
	project, err := store.Project(ctx, p.Project, p.Dir)
	if err != nil {
		return err
	}
	project.container = false // a profile would go with every call that a script makes
	return moment(Live{Project: project, Host: host, Session: session, Dir: p.Dir, hookless: true})
}

// Open is Prompt for a context that holds nothing of memory's, being new or just cut down.
// Its one block also has what Begin gives.
func (l Live) Open(ctx context.Context, prompt history.Turn, fresh bool) (Reply, error) {
	if err := l.Compact(); err != nil {
		return Reply{}, err
	}
	reply, err := l.Prompt(ctx, prompt)
	opening, failure := l.Begin(ctx, fresh)
	reply.Context = inject.Join(reply.Context, opening.Context)
	return reply, errors.Join(err, failure)
}
