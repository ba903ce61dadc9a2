package marks

import (
	"strings"
	"time"

	"github.com/remora/remora/internal/memory"
)

// KeyByWords matches a turn with the transcript's copy, where the host tells a hook nothing from which its key could be derived.
func KeyByWords(turn memory.Turn) string {
	return memory.NewKey(turn.Host, "heard", turn.Session, string(turn.Role), strings.Join(strings.Fields(turn.Text), " "))
}

// KeyOfRepeat is for words that their session has already.
func KeyOfRepeat(turn memory.Turn) string {
	return memory.NewKey(KeyByWords(turn), turn.Time.Format(time.RFC3339Nano))
}

// TemporaryKey is what the notes of the prompt with this KeyByWords are linked to, until the transcript gives the prompt's real one.
func TemporaryKey(byWords string) string { return memory.NewKey(byWords, "notes") }

// SessionKey is the id of a session's tombstone, which covers the turns that had not been read yet.
func SessionKey(session string) string { return memory.NewKey("session", session) }
