package scribe

import (
	"time"

	"github.com/remora/remora/internal/system/disk"
	"github.com/remora/remora/internal/system/state"
	"github.com/remora/remora/internal/transcript"
)

// progress records what has been written into one folder of daily files. Its user holds lockPath.
type progress struct{ dir state.Dir }

type bookmark struct {
	Cursor transcript.Cursor `json:"cursor"`
}

func progressOf(d state.Dir, folder string) progress {
	return progress{state.Dir(d.Keyed("scribe", resolved(folder)))}
}

// lockPath is the lock that keeps runs apart.
func (s progress) lockPath() string { return s.dir.Path("lock") }

// horizon is where a folder's work begins.
type horizon struct {
	// Since leaves out the sessions that have been quiet from then on.
	Since time.Time `json:"since"`
	// Covered holds, for each label, when it was last written before Remora's first run.
	Covered map[string]time.Time `json:"covered,omitempty"`
}

// horizon returns false before the first run.
func (s progress) horizon() (horizon, bool) { return state.Get[horizon](s.dir.Path("horizon")) }

// putHorizon records it, durably.
func (s progress) putHorizon(h horizon) error {
	return disk.Write(s.dir.Path("horizon"), state.Lines(h))
}

// cursor returns how far a transcript holds nothing left to write, given the horizon.
func (s progress) cursor(path string, since time.Time) transcript.Cursor {
	mark, _ := state.Get[bookmark](s.dir.Keyed("cursors", path, since.UTC().Format(time.RFC3339)))
	return mark.Cursor
}

// putCursor records that. Losing it costs only a second reading.
func (s progress) putCursor(path string, since time.Time, cursor transcript.Cursor) error {
	return state.Put(s.dir.Keyed("cursors", path, since.UTC().Format(time.RFC3339)), bookmark{Cursor: cursor})
}

// passage is some turns of a session, and the text that a daily file gets for them, by its hash.
type passage struct {
	Agent   string   `json:"agent,omitempty"`
	Session string   `json:"session,omitempty"`
	Keys    []string `json:"keys"`
	File    string   `json:"file,omitempty"`
	Size    int      `json:"size,omitempty"`
	Sum     string   `json:"sum,omitempty"`
}

// written returns the keys of a session's turns that are dealt with, in whichever file they were met.
func (s progress) written(session string) (map[string]bool, error) {
	passages, err := state.Read[passage](s.dir.Keyed("sessions", session))
	keys := map[string]bool{}
	for _, p := range passages {
		for _, key := range p.Keys {
			keys[key] = true
		}
	}
	return keys, err
}

func (s progress) intentPath() string { return s.dir.Path("intent") }

// wrote reports whether any session of an agent has been written.
func (s progress) wrote(agent string) bool { return disk.Exists(s.dir.Keyed("agents", agent)) }

// intend records, durably, that a passage is about to be written.
func (s progress) intend(p passage) error { return disk.Write(s.intentPath(), state.Lines(p)) }

// intended returns the passage that a run was writing when it was cut short.
func (s progress) intended() (passage, bool) { return state.Get[passage](s.intentPath()) }

// finish records, durably, that a passage has been written.
func (s progress) finish(p passage) error {
	if !s.wrote(p.Agent) {
		if err := disk.Write(s.dir.Keyed("agents", p.Agent), nil); err != nil {
			return err
		}
	}
	if err := disk.Append(s.dir.Keyed("sessions", p.Session), state.Lines(passage{Keys: p.Keys})); err != nil {
		return err
	}
	return disk.Remove(s.intentPath())
}
