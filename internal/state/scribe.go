package state

import (
	"time"

	"github.com/remora/remora/internal/disk"
	"github.com/remora/remora/internal/transcript"
)

// Scribe is what has been written into one folder of daily files. Its user holds LockPath.
type Scribe struct{ dir Dir }

// Scribe returns the bookkeeping of a folder of daily files.
func (d Dir) Scribe(folder string) Scribe { return Scribe{Dir(d.keyed("scribe", folder))} }

// LockPath is the lock that keeps runs apart.
func (s Scribe) LockPath() string { return s.dir.Path("lock") }

// Horizon is where a folder's work begins.
type Horizon struct {
	// Since leaves out the sessions that have been quiet from then on.
	Since time.Time `json:"since"`
	// Covered holds, for each label, when it was last written before Remora's first run.
	Covered map[string]time.Time `json:"covered,omitempty"`
}

// Horizon returns false before the first run.
func (s Scribe) Horizon() (Horizon, bool) { return get[Horizon](s.dir.Path("horizon")) }

// PutHorizon records it, durably.
func (s Scribe) PutHorizon(h Horizon) error { return disk.Write(s.dir.Path("horizon"), lines(h)) }

// Cursor returns how far a transcript holds nothing left to write, given the horizon.
func (s Scribe) Cursor(path string, since time.Time) transcript.Cursor {
	bookmark, _ := get[Bookmark](s.dir.keyed("cursors", path, since.UTC().Format(time.RFC3339)))
	return bookmark.Cursor
}

// PutCursor records that. Losing it costs only a second reading.
func (s Scribe) PutCursor(path string, since time.Time, cursor transcript.Cursor) error {
	return put(s.dir.keyed("cursors", path, since.UTC().Format(time.RFC3339)), Bookmark{Cursor: cursor})
}

// Passage is some turns of a session, and the text that a daily file gets for them, by its hash.
type Passage struct {
	Agent   string   `json:"agent,omitempty"`
	Session string   `json:"session,omitempty"`
	Keys    []string `json:"keys"`
	File    string   `json:"file,omitempty"`
	Size    int      `json:"size,omitempty"`
	Sum     string   `json:"sum,omitempty"`
}

// Written returns the keys of a session's turns that are dealt with, in whichever file they were met.
func (s Scribe) Written(session string) (map[string]bool, error) {
	passages, err := read[Passage](s.dir.keyed("sessions", session))
	keys := map[string]bool{}
	for _, passage := range passages {
		for _, key := range passage.Keys {
			keys[key] = true
		}
	}
	return keys, err
}

func (s Scribe) intentPath() string { return s.dir.Path("intent") }

// Wrote reports whether any session of an agent has been written.
func (s Scribe) Wrote(agent string) bool { return disk.Exists(s.dir.keyed("agents", agent)) }

// Intend records, durably, that a passage is about to be written.
func (s Scribe) Intend(p Passage) error { return disk.Write(s.intentPath(), lines(p)) }

// Intended returns the passage that a run was writing when it was cut short.
func (s Scribe) Intended() (Passage, bool) { return get[Passage](s.intentPath()) }

// Finish records, durably, that a passage has been written.
func (s Scribe) Finish(p Passage) error {
	if !s.Wrote(p.Agent) {
		if err := disk.Write(s.dir.keyed("agents", p.Agent), nil); err != nil {
			return err
		}
	}
	if err := disk.Append(s.dir.keyed("sessions", p.Session), lines(Passage{Keys: p.Keys})); err != nil {
		return err
	}
	return disk.Remove(s.intentPath())
}
