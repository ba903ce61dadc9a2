// Package hook is the door that agents call at each moment of a conversation.
// Whatever happens here, the agent must not notice more than a missing memory.
package hook

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"runtime/debug"
	"strings"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/remora/remora/internal/host"
	"github.com/remora/remora/internal/memory"
)

const (
	// Hosts are promised an answer within two seconds.
	deadline        = 1700 * time.Millisecond
	maxPayloadBytes = 64 << 20
)

// Call is one run of a hook.
type Call struct {
	Host  host.Host
	Store memory.Options
	// Project, if set, overrides the one that the agent's folder belongs to.
	Project string
}

// Run reads one payload and writes the answer, if there is one. It logs every failure and returns
// by the deadline, perhaps leaving work running, so the process must then exit.
func (c Call) Run(in io.Reader, out io.Writer) {
	ctx, cancel := context.WithTimeout(context.Background(), deadline)
	defer cancel()
	decoded, answered := make(chan host.Event, 1), make(chan outcome, 1)
	go func() { answered <- c.answer(ctx, in, decoded) }()
	var result outcome
	select {
	case result = <-answered:
	case <-ctx.Done():
		result.err = fmt.Errorf("gave up after %v", deadline)
	}
	var event host.Event
	select {
	case event = <-decoded:
	default:
	}
	if event.Moment != host.Other || result.err != nil {
		memory.Report(c.Store.Home, c.work(event), result.err)
	}
	if event.Moment == host.Start {
		result.Message = lines(result.Message, c.warning(result.err))
	}
	if answer := c.Host.Encode(event, result.Output); answer != nil {
		encoder := json.NewEncoder(out)
		encoder.SetEscapeHTML(false)
		_ = encoder.Encode(answer) // the host has stopped listening
	}
}

// work names the hook in the log. A payload that cannot be read counts against
// the prompt hook, so that the next good prompt clears it.
func (c Call) work(event host.Event) string {
	moment := "prompt"
	switch event.Moment {
	case host.Start, host.Resume, host.Compacted:
		moment = "session start"
	case host.Tool, host.Changed:
		moment = "tool"
	case host.Stop, host.Compacting, host.Cut, host.End:
		moment = "stop"
	case host.Other, host.Prompt:
	}
	return c.Host.Name + " " + moment + " hook"
}

// warning tells the user of a failure that has happened just now, or more than once.
func (c Call) warning(err error) string {
	for _, trouble := range memory.StateOf(c.Store.Home).Troubles() {
		if err == nil && trouble.Count > 1 {
			err = errors.New(trouble.Work + ": " + trouble.Cause)
		}
	}
	if err == nil {
		return ""
	}
	return fmt.Sprintf("Remora is not working properly (%.200s). Run `remora doctor`.", err)
}

type outcome struct {
	host.Output
	err error
}

func (c Call) answer(ctx context.Context, in io.Reader, decoded chan<- host.Event) (result outcome) {
	growStack(0)
	debug.SetPanicOnFault(true) // a mapped file that was cut short must not kill the process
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
	event, err := c.Host.Decode(payload)
	if err != nil {
		return outcome{err: fmt.Errorf("read the payload: %w", err)}
	}
	if decoded <- event; event.Moment == host.Other {
		return outcome{}
	}
	reply, err := c.handle(ctx, event)
	return outcome{host.Output{Context: reply.Context, Message: reply.Receipt, Watch: reply.Watch}, err}
}

func (c Call) handle(ctx context.Context, event host.Event) (memory.Reply, error) {
	c.Store.Hurry = true
	// The store is left open. The process is about to end, and SQLite would only remove files that the next hook needs.
	store, err := memory.Open(c.Store)
	if err != nil {
		return memory.Reply{}, err
	}
	dir := cmp.Or(event.Dir, ".")
	project, err := store.Project(ctx, c.Project, dir)
	if err != nil {
		return memory.Reply{}, err
	}
	live := memory.Live{Project: project, Host: c.Host.Name, Session: event.Session, Dir: dir, Transcript: event.Transcript, Shared: c.Host.SharedTranscript}
	switch event.Moment {
	case host.Compacted:
		if err := live.Compact(); err != nil {
			return memory.Reply{}, err
		}
		return live.Begin(ctx, false)
	case host.Cut:
		return memory.Reply{}, errors.Join(live.Compact(), live.Rest(event.Turn, false))
	case host.Start, host.Resume:
		return c.begin(ctx, live, event.Moment == host.Start)
	case host.Prompt:
		return c.prompt(ctx, live, event)
	case host.Tool:
		reply, err := live.Touch(ctx, event.Files)
		return reply, errors.Join(err, live.Attend(event.Files, event.Wrote))
	case host.Changed:
		return memory.Reply{}, live.Attend(event.Files, true)
	default:
		return memory.Reply{}, live.Rest(event.Turn, event.Moment == host.End)
	}
}

func (c Call) begin(ctx context.Context, live memory.Live, fresh bool) (memory.Reply, error) {
	if c.Host.OpensLate {
		return memory.Reply{}, nil
	}
	if c.Host.Forgetful {
		if err := live.Forget(); err != nil {
			return memory.Reply{}, err
		}
	}
	return live.Begin(ctx, fresh)
}

func (c Call) prompt(ctx context.Context, live memory.Live, event host.Event) (memory.Reply, error) {
	if !c.Host.OpensLate {
		return live.Prompt(ctx, event.Turn)
	}
	opening, failure := live.BeginLate(ctx)
	reply, err := live.Prompt(ctx, event.Turn)
	return memory.Reply{Context: lines(opening.Context, reply.Context), Receipt: lines(opening.Receipt, reply.Receipt)}, errors.Join(failure, err)
}

func lines(first, second string) string { return strings.TrimSpace(first + "\n" + second) }

// growStack has the stack copied once, while it is shallow. SQLite's deep calls would have that done several times.
//
//go:noinline
func growStack(at int) byte {
	if at == 0 {
		return 0
	}
	var frame [24 << 10]byte
	return frame[at]
}
