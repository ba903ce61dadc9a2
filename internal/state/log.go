package state

import (
	"os"
	"time"

	"github.com/remora/remora/internal/disk"
)

// The kinds of Event.
const (
	Recalled    = "recalled"
	Silent      = "silent"
	Kept        = "kept"
	Repeated    = "repeated"
	Superseded  = "superseded"
	Withheld    = "withheld"
	TeamChanged = "team"
	Failed      = "error"
)

// Event is one line of the log. It names notes and turns by id and never holds their text,
// so deleting them leaves nothing here.
type Event struct {
	Time    time.Time `json:"time"`
	Kind    string    `json:"event"`
	Project string    `json:"project,omitempty"`
	Host    string    `json:"host,omitempty"`
	Session string    `json:"session,omitempty"`
	Items   []Mention `json:"items,omitempty"`
	Detail  string    `json:"detail,omitempty"`
}

// Mention is an item that an event concerns.
type Mention struct {
	ID  string `json:"id"`
	Why string `json:"why,omitempty"`
}

const logBytes = 2 << 20

// Log records an event. The log keeps between logBytes and twice that.
func (d Dir) Log(event Event) error {
	path := d.Path("log.jsonl")
	if info, err := os.Stat(path); err == nil && info.Size() > logBytes {
		_ = os.Rename(path, d.Path("log.old.jsonl")) // another process may have been first
	}
	event.Time = time.Now().UTC().Truncate(time.Millisecond)
	return disk.Jot(path, lines(event))
}

// Events returns the log, oldest first.
func (d Dir) Events() ([]Event, error) {
	older, err := read[Event](d.Path("log.old.jsonl"))
	if err != nil {
		return nil, err
	}
	newer, err := read[Event](d.Path("log.jsonl"))
	return append(older, newer...), err
}

// Trouble is a failure that has not yet been followed by a success of the same work.
type Trouble struct {
	Work  string    `json:"work"`
	Cause string    `json:"cause"`
	Time  time.Time `json:"time"`
	Count int       `json:"count"`
}

// Outcome records how a kind of work went: a failure adds to its Trouble, and a success ends it.
func (d Dir) Outcome(work, cause string) {
	path := d.keyed("trouble", work)
	if cause == "" {
		_ = os.Remove(path) // there seldom is one
		return
	}
	before, _ := get[Trouble](path)
	_ = put(path, Trouble{Work: work, Cause: cause, Time: time.Now().UTC(), Count: before.Count + 1}) // nowhere left to report to
}

// Troubles returns the kinds of work that failed when last tried.
func (d Dir) Troubles() []Trouble {
	var troubles []Trouble
	for _, path := range paths(d.Path("trouble")) {
		if trouble, ok := get[Trouble](path); ok {
			troubles = append(troubles, trouble)
		}
	}
	return troubles
}
