package state

import (
	"os"
	"time"

	"github.com/remora/remora/internal/disk"
)

// Tombstone stands for something deleted. It holds ids and hashes, never text.
type Tombstone struct {
	// ID is a note's id or a turn's key.
	ID string `json:"id"`
	// Digest is the hash of a note's text.
	Digest int64     `json:"digest,omitempty,string"`
	Time   time.Time `json:"time"`
}

// Origin ties a note to a turn that stated it. A note gains one each time it is repeated.
type Origin struct {
	Turn string `json:"turn"`
	Note string `json:"note"`
	// Provisional says that Turn only stands in for a key that was not yet known. TurnsOf leaves it out.
	Provisional bool `json:"provisional,omitempty"`
}

// Marks is what must not come back, and where notes came from.
type Marks struct {
	dir     Dir
	sizes   [2]int64
	buried  map[string]bool
	digests map[int64]time.Time
	notes   map[string][]string
	turns   map[string][]string
}

const (
	tombstonesFile = "tombstones.jsonl"
	originsFile    = "origins.jsonl"
)

// Marks returns the store's marks. They are empty until Load.
func (d Dir) Marks() *Marks {
	return &Marks{dir: d, sizes: [2]int64{-1, -1}}
}

// Load reads the marks, if there are new ones.
func (m *Marks) Load() error {
	var sizes [2]int64
	for i, name := range []string{tombstonesFile, originsFile} {
		if info, err := os.Stat(m.dir.Path(name)); err == nil {
			sizes[i] = info.Size()
		}
	}
	if sizes == m.sizes {
		return nil
	}
	tombstones, err := read[Tombstone](m.dir.Path(tombstonesFile))
	if err != nil {
		return err
	}
	origins, err := read[Origin](m.dir.Path(originsFile))
	if err != nil {
		return err
	}
	*m = Marks{m.dir, sizes, map[string]bool{}, map[int64]time.Time{}, map[string][]string{}, map[string][]string{}}
	for _, tombstone := range tombstones {
		m.buried[tombstone.ID], m.digests[tombstone.Digest] = true, tombstone.Time
	}
	for _, origin := range origins {
		m.notes[origin.Turn] = append(m.notes[origin.Turn], origin.Note)
		if !origin.Provisional {
			m.turns[origin.Note] = append(m.turns[origin.Note], origin.Turn)
		}
	}
	return nil
}

// Bury records tombstones, durably.
func (m *Marks) Bury(tombstones ...Tombstone) error {
	if len(tombstones) == 0 {
		return nil
	}
	for i := range tombstones {
		tombstones[i].Time = time.Now().UTC()
	}
	return disk.Append(m.dir.Path(tombstonesFile), lines(tombstones...))
}

// Tie records origins, durably.
func (m *Marks) Tie(origins ...Origin) error {
	if len(origins) == 0 {
		return nil
	}
	return disk.Append(m.dir.Path(originsFile), lines(origins...))
}

// Buried reports whether a note or turn was deleted.
func (m *Marks) Buried(id string) bool { return m.buried[id] }

// AnyBuried reports whether anything was ever deleted.
func (m *Marks) AnyBuried() bool { return len(m.buried) > 0 }

// BuriedSince reports whether a note with this digest was deleted after the given time.
// What the user says again later is theirs to say.
func (m *Marks) BuriedSince(digest int64, said time.Time) bool {
	when, ok := m.digests[digest]
	return ok && when.After(said)
}

// NotesFrom returns the notes that a turn stated.
func (m *Marks) NotesFrom(turn string) []string { return m.notes[turn] }

// TurnsOf returns the turns that stated a note.
func (m *Marks) TurnsOf(note string) []string { return m.turns[note] }
