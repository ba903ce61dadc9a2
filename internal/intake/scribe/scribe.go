// Package scribe writes what an assistant's sessions came to into daily Markdown files.
//
// Each turn is written once. Its key is recorded per session, since one session may be met
// in a live file, an archive and a database; a file's cursor only saves reading it again.
package scribe

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/system/disk"
	"github.com/remora/remora/internal/system/state"
	"github.com/remora/remora/internal/transcript"
)

// Agent is where one assistant keeps its sessions.
type Agent struct {
	Name   string
	Format transcript.Format
	Files  []string
	// Sessions holds, by id, those that the agent has an index of.
	Sessions map[string]Session
	// Err says why the agent cannot be read now.
	Err error
}

// Session is what an agent's index says of one.
type Session struct {
	// Key names a chat, which outlives its sessions.
	Key     string
	Updated time.Time
	// Ended means that no more will be said in it, and Routine that nobody takes part in it.
	Ended, Routine bool
}

// Entry is one thing worth knowing later.
type Entry struct {
	Title string `json:"title"`
	Text  string `json:"text"`
}

// Block is what one stretch of a session came to.
type Block struct {
	Agent   string  `json:"agent"`
	Session string  `json:"session"`
	Label   string  `json:"label"`
	Turns   int     `json:"turns"`
	Path    string  `json:"path"`
	Entries []Entry `json:"entries"`
	// Markdown is the text that is appended.
	Markdown string `json:"-"`
}

// Report says what a run did or, in a dry run, would do.
type Report struct {
	Blocks []Block `json:"blocks"`
	// Waiting counts the sessions whose last turns are left for a later run.
	Waiting  int      `json:"waiting"`
	Warnings []string `json:"warnings"`
}

// Job is one run.
type Job struct {
	Agents []Agent
	// Dir is the folder of daily files.
	Dir string
	// Session picks one session by id, and Latest the chat that was last active. Neither means all.
	Session string
	Latest  bool
	// Label, if set, heads every block in place of the agent and its chat.
	Label string
	// Within is how far back the first run looks. Later runs go back to where it began.
	Within   time.Duration
	MinTurns int
	DryRun   bool

	State state.Dir
	Now   func() time.Time
	// Admit returns a turn of the named agent as it may be written down, or false.
	Admit     func(agent string, entry transcript.Entry) (memory.Turn, bool)
	Summarise func(context.Context, []memory.Turn) ([]Entry, error)
}

type run struct {
	Job
	Report
	progress progress
	horizon  horizon
	now      time.Time
}

// errStop is wrapped by a failure that every later session would meet too.
var errStop = errors.New("its turns are left for the next run")

// Run writes what is new. An agent that cannot be read does not stop the others.
func (j Job) Run(ctx context.Context) (Report, error) {
	r := run{Job: j, Report: Report{Blocks: []Block{}, Warnings: []string{}}, progress: progressOf(j.State, j.Dir)}
	if !j.DryRun {
		const patience = 30 * time.Minute
		wait, cancel := context.WithTimeout(ctx, patience)
		defer cancel()
		unlock, err := disk.Lock(wait, r.progress.lockPath())
		if err != nil {
			return r.Report, fmt.Errorf("wait for another scribe that writes to %s: %w", j.Dir, err)
		}
		defer unlock()
	}
	if err := r.begin(); err != nil {
		return r.Report, err
	}
	var errs []error
	for _, agent := range j.Agents {
		err := r.agent(ctx, agent)
		if errs = append(errs, err); errors.Is(err, errStop) {
			break
		}
	}
	return r.Report, errors.Join(errs...)
}

// begin fixes the horizon before anything can fail, so that no outage outlasts it.
func (r *run) begin() error {
	r.now = r.Now()
	horizon, begun := r.progress.horizon()
	if !begun {
		horizon.Covered = lastBlocks(r.Dir)
	}
	since := r.now.Add(-r.Within).Truncate(time.Second)
	moved := !begun || since.Before(horizon.Since)
	if moved {
		horizon.Since = since
	}
	if r.horizon = horizon; r.DryRun {
		return nil
	}
	if moved {
		if err := r.progress.putHorizon(horizon); err != nil {
			return err
		}
	}
	if p, ok := r.progress.intended(); ok && holds(p) {
		return r.progress.finish(p)
	}
	return nil
}

func (r *run) agent(ctx context.Context, agent Agent) error {
	if agent.Err != nil {
		return agent.Err
	}
	tails, readings, failure := r.read(agent)
	latest := latestChat(agent)
	for _, t := range tails {
		if err := r.session(ctx, agent, t, latest); err != nil {
			return errors.Join(failure, fmt.Errorf("session %s: %w; %w", t.id, err, errStop))
		}
	}
	for _, reading := range readings {
		if !r.DryRun && !slices.ContainsFunc(reading.tails, func(t *tail) bool { return len(t.turns) > 0 }) {
			failure = errors.Join(failure, r.progress.putCursor(reading.path, r.horizon.Since, reading.cursor))
		}
	}
	return failure
}

// session takes off a tail the turns that need no more attention.
func (r *run) session(ctx context.Context, agent Agent, t *tail, latest string) error {
	about := agent.Sessions[t.id]
	active := about.Updated
	if t.active.After(active) {
		active = t.active
	}
	switch {
	case r.Session != "" && t.id != r.Session:
		return nil
	case r.Session == "" && (about.Routine || active.Before(r.horizon.Since) && (!r.Latest || about.Key != latest || about.Ended)):
		t.turns = nil
		return nil
	case r.Latest && about.Key != latest && about.Key != "" && len(t.written) == 0:
		return nil
	}
	label := labelOf(r.Label, agent.Name, about.Key, t.id)
	t.turns = slices.DeleteFunc(t.turns, func(turn memory.Turn) bool { return turn.Time.Before(r.horizon.Covered[label]) })
	ready := len(t.turns)
	if !about.Ended && r.now.Sub(active) < min(r.Within, time.Hour) {
		for ready > 0 && t.turns[ready-1].Role == memory.User {
			ready-- // its answer is on the way
		}
		if ready < r.MinTurns {
			ready = 0
		}
	}
	for ready > 0 {
		turns := t.turns[:stretch(t.turns[:ready])]
		entries, err := r.Summarise(ctx, turns)
		if err == nil {
			err = r.write(Block{Agent: agent.Name, Session: t.id, Label: label, Turns: len(turns), Entries: entries}, turns)
		}
		if err != nil {
			return err
		}
		t.turns, ready = t.turns[len(turns):], ready-len(turns)
	}
	if len(t.turns) > 0 {
		r.Waiting++
	}
	return nil
}

// stretch returns how many turns to summarise at once: whole exchanges, if they are not endless.
func stretch(turns []memory.Turn) int {
	const enough = 24 << 10
	bytes := 0
	for i, turn := range turns {
		if bytes >= enough && turn.Role == memory.User || bytes >= 2*enough {
			return i
		}
		bytes += len(turn.Text)
	}
	return len(turns)
}

func latestChat(agent Agent) string {
	var latest Session
	for _, session := range agent.Sessions {
		if !session.Routine && session.Updated.After(latest.Updated) {
			latest = session
		}
	}
	return latest.Key
}

// Wrote reports whether any run has written a session of an agent into the job's folder.
func (j Job) Wrote(agent string) bool { return progressOf(j.State, j.Dir).wrote(agent) }
