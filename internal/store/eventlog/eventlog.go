// Package eventlog records what memory did and what went wrong.
package eventlog

import (
	"os"
	"time"

	"slices"

	"github.com/remora/remora/internal/system/disk"
	"github.com/remora/remora/internal/system/state"
)

// Log is a store's log. It can be used even if the store will not open, and is safe for concurrent use.
type Log struct {
	Dir state.Dir
	Now func() time.Time
}

// The kinds of Event.
const (
	Recalled    = "recalled"
	Offered     = "offered"
	Refused     = "refused"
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
	// Section leads to a section of a document after an edit, which changes its id.
	Section string `json:"section,omitempty"`
}

const logBytes = 2 << 20

// Add records an event, if it can: the work itself is done either way. The log keeps between logBytes and twice that.
func (l Log) Add(event Event) {
	path := l.Dir.Path("log.jsonl")
	if info, err := os.Stat(path); err == nil && info.Size() > logBytes {
		_ = os.Rename(path, l.Dir.Path("log.old.jsonl")) // another process may have been first
	}
	event.Time = l.Now().UTC().Truncate(time.Millisecond)
	_ = disk.AppendUnsynced(path, state.Lines(event))
}

// Events returns the log, oldest first.
func (l Log) Events() ([]Event, error) {
	older, err := state.Read[Event](l.Dir.Path("log.old.jsonl"))
	if err != nil {
		return nil, err
	}
	newer, err := state.Read[Event](l.Dir.Path("log.jsonl"))
	return append(older, newer...), err
}

// EverRecalled holds the notes that an agent was ever given. Events are forgotten too soon to tell.
func (l Log) EverRecalled() state.Set { return state.Set(l.Dir.Path("recalled.jsonl")) }

// Files returns all those of the log that can have a message of an error, or a record that was set aside.
func (l Log) Files() []string {
	return slices.Concat([]string{l.Dir.Path("log.jsonl"), l.Dir.Path("log.old.jsonl")}, state.List(l.Dir.Path("trouble")), l.SetAsideFiles())
}
