package state

import (
	"fmt"
	"os"
	"time"

	"github.com/remora/remora/internal/history"
	"github.com/remora/remora/internal/ident"
	"github.com/remora/remora/internal/transcript"
)

// Message is work that a hook leaves for the worker.
type Message struct {
	Project string `json:"project"`
	Session string `json:"session,omitempty"`
	// Transcript is the host's file, if it has one.
	Transcript string `json:"transcript,omitempty"`
	// Shared says that the file holds other sessions too, which may be other projects' and other people's.
	Shared bool `json:"shared,omitempty"`
	// Turn is what the hook heard, redacted. The transcript may not hold it yet.
	Turn *history.Turn `json:"turn,omitempty"`
	// Rested says that the agent has stopped, so its transcript holds whole exchanges.
	Rested bool `json:"rested,omitempty"`
	// Ended says that the session is over.
	Ended bool `json:"ended,omitempty"`

	path string
}

// Post queues a message. It does not wait for the disk: the transcript has it all.
func (d Dir) Post(m Message) error {
	return put(d.Path("inbox", fmt.Sprintf("%020d-%s", time.Now().UnixNano(), ident.Random(4))), m)
}

// Inbox returns the queued messages, oldest first.
func (d Dir) Inbox() []Message {
	return messages(d.Path("inbox"))
}

func messages(dir string) []Message {
	var found []Message
	for _, path := range paths(dir) {
		m, _ := get[Message](path) // one that a crash emptied asks for nothing, and is cleared like the rest
		m.path = path
		found = append(found, m)
	}
	return found
}

// Waiting returns how long the oldest message has been queued, or zero if there is none.
func (d Dir) Waiting() time.Duration {
	if queued := paths(d.Path("inbox")); len(queued) > 0 {
		if info, err := os.Stat(queued[0]); err == nil {
			return max(1, time.Since(info.ModTime()))
		}
	}
	return 0
}

// Done removes a message from the inbox, or from the watched transcripts.
func (m Message) Done() error {
	if err := os.Remove(m.path); !os.IsNotExist(err) {
		return err
	}
	return nil
}

// Age returns how long ago the message was posted or watched.
func (m Message) Age() time.Duration {
	if info, err := os.Stat(m.path); err == nil {
		return time.Since(info.ModTime())
	}
	return 0
}

// Watch notes a live transcript, so that its end is read even if its host dies without a word.
func (d Dir) Watch(m Message) error {
	m.Turn = nil
	return put(d.keyed("watched", m.Transcript), m)
}

// Watched returns the live transcripts.
func (d Dir) Watched() []Message {
	return messages(d.Path("watched"))
}

// Bookmark is how far a transcript has been read.
type Bookmark struct {
	Cursor transcript.Cursor `json:"cursor"`
	// Project and Key name a turn that was stored from it. If that has vanished, so may others have.
	Project string `json:"project,omitempty"`
	Key     string `json:"key,omitempty"`
}

// Bookmark returns how far a file has been read on behalf of a project.
func (d Dir) Bookmark(path, project string) Bookmark {
	bookmark, _ := get[Bookmark](d.keyed("cursors", path, project))
	return bookmark
}

// PutBookmark records how far a file has been read. Losing it costs only a second reading.
func (d Dir) PutBookmark(path, project string, bookmark Bookmark) error {
	return put(d.keyed("cursors", path, project), bookmark)
}
