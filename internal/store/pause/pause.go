// Package pause records when memory was told to stay out, so that nothing from then is caught up afterwards.
package pause

import (
	"path/filepath"
	"slices"
	"time"

	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/store/internal/marks"
	"github.com/remora/remora/internal/system/disk"
	"github.com/remora/remora/internal/system/project"
	"github.com/remora/remora/internal/system/state"
	"github.com/remora/remora/internal/text/when"
)

// Log holds the pauses of one store. It is safe for concurrent use.
type Log struct {
	State state.Dir
	Now   func() time.Time
}

// change is a switch off or on. With no project it is for all of them.
type change struct {
	Time    time.Time `json:"time"`
	Off     bool      `json:"off"`
	Project string    `json:"project,omitempty"`
	// Prompt is the key of one that came while a session was off, or of its words. Its transcript may date it a moment earlier.
	Prompt string `json:"prompt,omitempty"`
}

func (l Log) path() string                      { return l.State.Path("pauses.jsonl") }
func (l Log) sessionPath(session string) string { return l.State.Keyed("paused", session) }

func read(path string) []change {
	changes, err := state.Read[change](path)
	if err != nil {
		return []change{{Off: true}} // what cannot be read may say anything
	}
	return changes
}

// Set pauses or resumes a project or, for "", all of them.
func (l Log) Set(project string, paused bool) error {
	return disk.Append(l.path(), state.Lines(change{Time: l.Now().UTC(), Off: paused, Project: project}))
}

// Paused reports whether a project is, by itself or with all others.
func (l Log) Paused(project string) bool {
	return endsOff(l.For(project).project)
}

// Move gives a project the pauses of one that has become part of it.
func (l Log) Move(from, to string) error {
	if l.Paused(from) && !l.Paused(to) {
		return l.Set(to, true)
	}
	return nil
}

// SessionOff records that a session is left out from now on or, if it is new, from its start. prompt may be empty.
func (l Log) SessionOff(session, prompt string, isNew bool) error {
	changes := read(l.sessionPath(session))
	if prompt == "" && endsOff(changes) {
		return nil
	}
	off := change{Time: l.Now().UTC(), Off: true, Prompt: prompt}
	if isNew && len(changes) == 0 {
		off.Time = time.Time{}
	}
	return disk.Append(l.sessionPath(session), state.Lines(off))
}

// SessionOn ends that, if need be. It reports whether the session was off.
func (l Log) SessionOn(session string) (wasOff bool, err error) {
	if !l.IsSessionOff(session) {
		return false, nil
	}
	return true, disk.Append(l.sessionPath(session), state.Lines(change{Time: l.Now().UTC()}))
}

// IsSessionOff reports whether a session has been left out since its last prompt.
func (l Log) IsSessionOff(session string) bool {
	return endsOff(read(l.sessionPath(session)))
}

// Periods are the times at which one project was left out.
type Periods struct {
	log      Log
	project  []change
	sessions map[string][]change
	// prompts holds the keys of those that were known by their words.
	prompts map[string]bool
}

// For reads a project's.
func (l Log) For(name string) Periods {
	own := slices.DeleteFunc(read(l.path()), func(c change) bool { return c.Project != "" && c.Project != name && c.Project != project.Parent(name) })
	for i, c := range own {
		if now := l.Now(); when.Ahead(c.Time, now) {
			own[i].Time = now.Add(-when.Present)
		}
	}
	return Periods{l, own, map[string][]change{}, map[string]bool{}}
}

// Cover reports whether an agent's turn was said in one of them. A plain transcript is imported only on purpose, and has none.
// Turns must come in order.
func (s Periods) Cover(turn memory.Turn) bool {
	if turn.Host == "" {
		return false
	}
	session, loaded := s.sessions[turn.Session]
	if !loaded {
		session = read(s.log.sessionPath(turn.Session))
		s.sessions[turn.Session] = session
	}
	missed := func(key string) bool {
		return key != "" && (s.prompts[key] || slices.ContainsFunc(session, func(c change) bool { return c.Prompt == key }))
	}
	if len(session) > 0 && turn.Role == memory.User && turn.Key != "" && missed(marks.KeyByWords(turn)) {
		s.prompts[turn.Key] = true
	}
	return offAt(s.project, turn.Time) || offAt(session, turn.Time) || missed(turn.Key) || missed(turn.Prompt)
}

// CoverTime reports whether the whole project was paused at a time.
func (s Periods) CoverTime(at time.Time) bool { return offAt(s.project, at) }

func endsOff(changes []change) bool { return len(changes) > 0 && changes[len(changes)-1].Off }

func offAt(changes []change, at time.Time) (off bool) {
	for _, c := range changes {
		// Transcripts count in milliseconds.
		if !c.Time.Truncate(time.Millisecond).After(at) {
			off = c.Off
		}
	}
	return off
}

// Record holds every pause, for a backup. Sessions are named by hashes.
type Record struct {
	Projects []change            `json:"projects,omitempty"`
	Sessions map[string][]change `json:"sessions,omitempty"`
}

// Record reads them all.
func (l Log) Record() Record {
	r := Record{read(l.path()), map[string][]change{}}
	for _, path := range state.List(l.State.Path("paused")) {
		r.Sessions[filepath.Base(path)] = read(path)
	}
	return r
}

// Restore puts the pauses of a backup before those that are here.
func (l Log) Restore(r Record) error {
	earlier := map[string][]change{l.path(): r.Projects}
	for name, changes := range r.Sessions {
		if filepath.IsLocal(name) && filepath.Base(name) == name {
			earlier[l.State.Path("paused", name)] = changes
		}
	}
	for path, changes := range earlier {
		own := read(path)
		changes = slices.DeleteFunc(slices.Clone(changes), func(c change) bool { return slices.Contains(own, c) })
		if len(changes) == 0 {
			continue
		}
		if err := disk.Write(path, state.Lines(append(changes, own...)...)); err != nil {
			return err
		}
	}
	return nil
}
