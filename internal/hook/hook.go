// Package hook is what agents call at each moment of a conversation.
// Whatever happens here, the agent must not notice more than a missing memory.
package hook

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"strings"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/remora/remora/internal/app"
	"github.com/remora/remora/internal/host"
	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/store/eventlog"
	"github.com/remora/remora/internal/system/ahead"
	"github.com/remora/remora/internal/text/excerpt"
)

const (
	// Hosts are promised an answer within two seconds.
	deadline        = 1700 * time.Millisecond
	maxPayloadBytes = 64 << 20
)

// Call is one run of a hook.
type Call struct {
	Host host.Host
	App  app.Options
	// Project, if set, overrides the one that the agent's folder belongs to.
	Project string
}

// Run reads one payload and writes the answer, if there is one. It logs every failure and returns
// by the deadline, perhaps leaving work running, so the process must then exit.
func (c Call) Run(in io.Reader, out io.Writer) {
	ctx, cancel := context.WithTimeout(context.Background(), deadline)
	defer cancel()
	decoded, answered := make(chan memory.Event, 1), make(chan outcome, 1)
	go func() { answered <- c.answer(ctx, in, decoded) }()
	var result outcome
	select {
	case result = <-answered:
	case <-ctx.Done():
		result.err = fmt.Errorf("gave up after %v", deadline)
	}
	var event memory.Event
	select {
	case event = <-decoded:
	default:
	}
	if event.Moment != memory.NoMoment || result.err != nil {
		c.App.Log().Report(eventlog.Hook(c.Host.Name, event.Moment), result.err)
	}
	if event.Moment == memory.SessionStart {
		result.Message = strings.TrimSpace(result.Message + "\n" + c.warning(result.err))
	}
	result.Message = excerpt.Harmless(result.Message) // the host prints it
	write(out, c.Host.Encode(event, result.Reply))
}

func write(out io.Writer, answer any) {
	if lines, several := answer.(host.Lines); several {
		for _, line := range lines {
			write(out, line)
		}
	} else if answer != nil {
		encoder := json.NewEncoder(out)
		encoder.SetEscapeHTML(false)
		_ = encoder.Encode(answer) // the host has stopped listening
	}
}

// warning tells the user of a failure that has happened just now, or more than once.
func (c Call) warning(err error) string {
	for _, trouble := range c.App.Log().Troubles() {
		if err == nil && trouble.Count > 1 {
			err = fmt.Errorf("%s: %s", trouble.Work, trouble.Cause)
		}
	}
	if err == nil {
		return ""
	}
	return fmt.Sprintf("Remora is not working properly (%.200s). Run `remora doctor`.", err)
}

type outcome struct {
	memory.Reply
	err error
}

func (c Call) answer(ctx context.Context, in io.Reader, decoded chan<- memory.Event) (result outcome) {
	ahead.Prepare()
	defer func() {
		if cause := recover(); cause != nil {
			result = outcome{err: fmt.Errorf("panic: %v\n%s", cause, debug.Stack())}
		}
	}()
	// One value is enough: a host may never close the pipe.
	var payload json.RawMessage
	in = transform.NewReader(in, unicode.BOMOverride(transform.Nop)) // PowerShell adds a mark to what it pipes
	if err := json.NewDecoder(io.LimitReader(in, maxPayloadBytes)).Decode(&payload); err != nil {
		return outcome{err: fmt.Errorf("the payload is not JSON of up to %d MiB: %w", maxPayloadBytes>>20, err)}
	}
	event, err := c.Host.Decode(payload, os.Getenv)
	if err != nil {
		return outcome{err: fmt.Errorf("read the payload: %w", err)}
	}
	decoded <- event
	if event.Moment == memory.NoMoment {
		return outcome{}
	}
	reply, err := c.handle(ctx, event)
	return outcome{reply, err}
}

func (c Call) handle(ctx context.Context, event memory.Event) (memory.Reply, error) {
	c.App.Hurry = true
	// It is left open. The process is about to end, and SQLite would only remove files that the next hook needs.
	remora, err := app.Open(c.App)
	if err != nil {
		return memory.Reply{}, err
	}
	event.Dir = cmp.Or(event.Dir, ".")
	reply, err := remora.Sessions().Handle(ctx, c.Project, c.Host.Traits, event)
	if warning := remora.Config.Warning(); warning != "" && event.Moment == memory.SessionStart {
		reply.Message += "\nRemora's " + warning
	}
	return reply, err
}
