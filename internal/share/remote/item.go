package remote

import (
	"strings"
	"time"

	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/store"
)

// Item is a note, a turn or a document, redacted.
type Item struct {
	// ID is the service's name for it.
	ID    string
	Title string
	Text  string
	Time  time.Time
	// Note holds all but the text of a note, and Path is where a document's file is. What
	// another program has stored may have neither.
	Note *memory.Note
	Path string
	Turn *Turn
}

// Turn is a turn, with the ids of the notes that it stated. It is outdated when they are.
type Turn struct {
	memory.Turn
	Notes []string `json:"notes,omitempty"`
}

// Key names the note, turn or file that an item is a copy of, or is "".
func (i Item) Key() string {
	switch {
	case i.Note != nil:
		return NoteKey(i.Note.ID)
	case i.Turn != nil:
		return TurnKey(i.Turn.Key)
	case i.Path != "":
		return FileKey(i.Path)
	}
	return ""
}

// The kinds of item that a database holds.
const (
	NoteKind = "note"
	TurnKind = "turn"
)

// NoteKey is the Key of a note.
func NoteKey(id string) string { return NoteKind + ":" + id }

// TurnKey is the Key of a turn.
func TurnKey(id string) string { return TurnKind + ":" + id }

// SplitKey undoes NoteKey and TurnKey.
func SplitKey(key string) (kind, id string) {
	kind, id, _ = strings.Cut(key, ":")
	return kind, id
}

// FileKey is the Key of a document.
func FileKey(path string) string { return filePrefix + path }

// PathOf undoes FileKey.
func PathOf(key string) (path string, isFile bool) { return strings.CutPrefix(key, filePrefix) }

const filePrefix = "file:"

// Fact is something that a service has found or worked out. Its Item says where it came from.
type Fact struct {
	Item
	// Score is from 0 to 1, in a search.
	Score   float64
	Lasting bool
}

// Deleted reports whether what a remote has found was deleted here.
func (f Fact) Deleted(tombstones store.Tombstones) bool {
	_, id := SplitKey(f.Key())
	return f.Path == "" && tombstones.Has(id) || tombstones.HasTextSince(f.Text, f.Time)
}

// Query is what a remote is searched for. A service may heed only Text and Limit.
type Query struct {
	Text  string
	Limit int
	// Kinds holds NoteKind, TurnKind or both.
	Kinds []string
	Since time.Time
	// Vector, unless it is nil, is what Model made of Text.
	Vector []float32
	Model  string
}
