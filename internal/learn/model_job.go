package learn

import (
	"context"
	"errors"

	"github.com/remora/remora/internal/learn/distill"
	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/model"
	"github.com/remora/remora/internal/model/llm"
	"github.com/remora/remora/internal/store/eventlog"
	"github.com/remora/remora/internal/system/config"
)

// modelTries is how many useless replies one piece of work is given.
const modelTries = 3

// Distiller does the learning that takes a language model. It does nothing unless the user has set one and asked for it.
type Distiller struct {
	Learner
	Models model.Connector

	// NoteChars is the length past which a note gets a summary.
	NoteChars int
}

func (d Distiller) enabled() bool {
	return d.Settings.Distill && d.Models.Settings.Provider != config.None
}

// modelTask makes at most one call, and reports whether it needs another.
type modelTask func(context.Context, *llm.Client) (more bool, err error)

// job runs tasks, which are listed at its first step. A useless reply holds up
// no other task, but any other failure would recur, and ends the job.
func (d Distiller) job(purpose string, list func() ([]modelTask, error)) memory.Job {
	var tasks []modelTask
	var client *llm.Client
	return func(ctx context.Context) (more bool, err error) {
		if client == nil {
			if !d.enabled() {
				return false, nil
			}
			if tasks, err = list(); err != nil || len(tasks) == 0 {
				return false, err
			}
			if client, err = d.Models.ForRemora(purpose, config.Model{}); err != nil {
				return false, err
			}
		}
		more, err = tasks[0](ctx, client)
		switch {
		case errors.Is(err, model.ErrCapped): // the limit doing its job is no fault
			d.Store.Log.Add(eventlog.Event{Kind: eventlog.Withheld, Detail: purpose + " waits: " + err.Error()})
			return false, nil
		case err != nil && !errors.Is(err, distill.ErrUseless):
			return false, err
		case err != nil || !more:
			tasks = tasks[1:]
		}
		return len(tasks) > 0, err
	}
}
