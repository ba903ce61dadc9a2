package state

import (
	"os"
	"time"

	"github.com/remora/remora/internal/disk"
)

// Session is what an agent's context already holds. The zero value is a new session that records nothing.
type Session struct {
	path  string
	shown map[int64]bool
	// Compacted is when the context was last cut down. Turns from before then are no longer in it.
	Compacted time.Time
	// Hooked says that hooks serve the session, so the proxy need not.
	Hooked bool
}

type sessionLine struct {
	Shown     []int64   `json:"shown"`
	Compacted time.Time `json:"compacted,omitzero"`
	Hooked    bool      `json:"hooked,omitempty"`
}

// Session loads a session's state. One that cannot be read counts as new.
func (d Dir) Session(id string) *Session {
	s := &Session{path: d.keyed("sessions", id), shown: map[int64]bool{}}
	records, _ := read[sessionLine](s.path)
	for _, record := range records {
		for _, digest := range record.Shown {
			s.shown[digest] = true
		}
		s.Hooked = s.Hooked || record.Hooked
		if !record.Compacted.IsZero() {
			s.Compacted = record.Compacted
		}
	}
	return s
}

// Holds reports whether the text with this digest has been shown.
func (s *Session) Holds(digest int64) bool { return s.shown[digest] }

// Show records that texts are now in the context.
func (s *Session) Show(digests ...int64) error {
	if len(digests) == 0 || s.path == "" {
		return nil
	}
	for _, digest := range digests {
		s.shown[digest] = true
	}
	return disk.Jot(s.path, lines(sessionLine{Shown: digests}))
}

// Hook records that hooks serve the session.
func (s *Session) Hook() error {
	if s.Hooked {
		return nil
	}
	s.Hooked = true
	return disk.Jot(s.path, lines(sessionLine{Hooked: true}))
}

// Compact records that the context has lost all that was shown.
func (s *Session) Compact() error {
	s.Compacted = time.Now().UTC()
	return s.Forget()
}

// Forget is Compact for a context that still has the conversation itself.
func (s *Session) Forget() error {
	clear(s.shown)
	return put(s.path, sessionLine{Compacted: s.Compacted, Hooked: s.Hooked})
}

// PruneSessions forgets sessions that have been quiet for longer than hosts keep them.
func (d Dir) PruneSessions() {
	const keep = 60 * 24 * time.Hour
	for _, path := range paths(d.Path("sessions")) {
		if info, err := os.Stat(path); err == nil && time.Since(info.ModTime()) > keep {
			_ = os.Remove(path) // tried again next time
		}
	}
}
