// Package inbox is the queue in which a live session leaves work for the worker, so that no agent waits for a lock.
package inbox

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/tidwall/gjson"

	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/store/eventlog"
	"github.com/remora/remora/internal/store/privacy"
	"github.com/remora/remora/internal/system/disk"
	"github.com/remora/remora/internal/system/ident"
	"github.com/remora/remora/internal/system/state"
)

// Message is one moment of a session.
type Message struct {
	Project string    `json:"project"`
	Session string    `json:"session,omitempty"`
	Time    time.Time `json:"time"`
	// Transcript is the host's file, if it has one.
	Transcript string `json:"transcript,omitempty"`
	// Shared says that the file holds other sessions too, which may be other projects' and other people's.
	Shared bool `json:"shared,omitempty"`
	// Turn is what was said. The transcript may not hold it yet.
	Turn *memory.Turn `json:"turn,omitempty"`
	// Branch is the session's, if its transcript does not follow that.
	Branch string `json:"branch,omitempty"`
	// Retry names, by its words, an earlier prompt that has turned out to be a hook's.
	Retry string `json:"retry,omitempty"`
	// Stopped says that the agent has stopped, so its transcript holds whole exchanges.
	Stopped bool `json:"rested,omitempty"`
	// Ended says that the session is over.
	Ended bool `json:"ended,omitempty"`

	path string
}

// Inbox is safe for concurrent use.
type Inbox struct {
	Log     eventlog.Log
	Privacy privacy.Rules
}

func (in Inbox) dir() string { return in.Log.Dir.Path("queue") }

// paths has first those that the first release has left under its own name for the folder.
func (in Inbox) paths() []string {
	return append(state.List(in.Log.Dir.Path("inbox")), state.List(in.dir())...)
}

// Post queues a message, with as much of its turn as the privacy rules allow.
// It does not wait for the disk: the transcript has it all.
func (in Inbox) Post(m Message) error {
	if m.Turn != nil {
		turn, allowed := in.Privacy.Turn(*m.Turn)
		m.Turn = &turn
		if !allowed {
			m.Turn = nil
		}
	}
	return state.Put(filepath.Join(in.dir(), ident.Ascending()), m)
}

// Empty reports whether nothing is queued.
func (in Inbox) Empty() bool { return len(in.paths()) == 0 }

// Oldest returns when the first of the queued messages was posted.
func (in Inbox) Oldest() (posted time.Time, found bool) {
	for _, path := range in.paths() {
		data, _ := disk.ReadFile(path) // one that cannot be read counts as old
		return gjson.GetBytes(data, "time").Time(), true
	}
	return posted, false
}

// Messages returns those that are queued, oldest first. Any that cannot be read are set aside.
func (in Inbox) Messages() (queued []Message) {
	for _, path := range in.paths() {
		data, err := disk.ReadFile(path)
		if err != nil {
			continue // another process has dealt with it
		}
		var stored struct {
			Version int `json:"v"`
			Message
			Turn *memory.StoredTurn `json:"turn"`
		}
		if json.Unmarshal(data, &stored) != nil || stored.Version > state.Version {
			if in.Log.SetAside(path, data) == nil {
				_ = os.Remove(path) // tried again next time
			}
			continue
		}
		m := stored.Message
		m.path = path
		if stored.Turn != nil {
			m.Turn = new(stored.Turn.Current())
		}
		queued = append(queued, m)
	}
	return queued
}

// Done takes a message out of the queue.
func (m Message) Done() error {
	if err := os.Remove(m.path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// Replace puts another turn into a queued message, or takes its turn out.
func (m Message) Replace(turn *memory.Turn) error {
	m.Turn = turn
	return state.Put(m.path, m)
}
