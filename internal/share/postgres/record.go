package postgres

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/share/remote"
	"github.com/remora/remora/internal/store/note"
)

// Record is a note or a turn as a database holds it.
type Record struct {
	Kind, ID string
	// Version orders a project's changes. The database gives it.
	Version int64
	// Body is a note's file, or a turn as JSON. It is empty once the item has been deleted.
	Body string
	// Time and Words are what a search goes by. They are sent, and do not come back.
	Time  time.Time
	Words string
}

// Key is that of the record's Item.
func (r Record) Key() string { return r.Kind + ":" + r.ID }

// NoteRecord encodes a note. Only an active one can be found.
func NoteRecord(n memory.Note) (Record, error) {
	body, err := note.Markdown(n)
	record := Record{Kind: remote.NoteKind, ID: n.ID, Body: body, Time: n.Created}
	if n.Status == memory.Active {
		record.Words = strings.Join(slices.Concat([]string{n.Text}, n.Tags, n.Files), "\n")
	}
	return record, err
}

// TurnRecord encodes a turn.
func TurnRecord(t remote.Turn) (Record, error) {
	body, err := json.Marshal(t)
	words := strings.Join(slices.Concat([]string{t.Text}, t.Commands(), t.Files()), "\n")
	return Record{Kind: remote.TurnKind, ID: t.Key, Body: string(body), Time: t.Time, Words: words}, err
}

// Item decodes a record that has a body. Whatever id the body names, the record's own counts.
func (r Record) Item() (remote.Item, error) {
	if r.Kind == remote.NoteKind {
		n := note.Parse(r.Body)
		if n.ID = r.ID; n.Text == "" {
			return remote.Item{}, fmt.Errorf("the remote's %s is damaged: it has no text", r.Key())
		}
		return remote.Item{ID: r.ID, Text: n.Text, Time: n.Created, Note: &n}, nil
	}
	var stored struct {
		memory.StoredTurn
		Notes []string `json:"notes"`
	}
	if err := json.Unmarshal([]byte(r.Body), &stored); err != nil {
		return remote.Item{}, fmt.Errorf("the remote's %s is damaged: %w", r.Key(), err)
	}
	t := remote.Turn{Turn: stored.Current(), Notes: stored.Notes}
	t.Key = r.ID
	return remote.Item{ID: r.ID, Text: t.Text, Time: t.Time, Turn: &t}, nil
}
