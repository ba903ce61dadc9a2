package state

import (
	"os"
	"time"

	"github.com/remora/remora/internal/disk"
)

// Set is a file of ids or hashes that only grows.
type Set string

type setLine struct {
	Keys []string `json:"keys"`
}

// RecalledNotes holds the notes that an agent was ever given. The log forgets too soon to tell.
func (d Dir) RecalledNotes() Set { return Set(d.Path("recalled.jsonl")) }

// Dismissed holds the concerns that the user has looked at and let stand.
func (d Dir) Dismissed() Set { return Set(d.Path("dismissed.jsonl")) }

// Pruned holds the turns that were erased for their age. They are too many for tombstones, which hooks read.
func (d Dir) Pruned() Set { return Set(d.Path("pruned.jsonl")) }

// Add records keys, durably.
func (s Set) Add(keys ...string) error { return s.add(disk.Append, keys) }

// Jot is Add without the wait for the disk.
func (s Set) Jot(keys ...string) error { return s.add(disk.Jot, keys) }

func (s Set) add(write func(string, []byte) error, keys []string) error {
	if len(keys) == 0 {
		return nil
	}
	return write(string(s), lines(setLine{keys}))
}

// Load reads the whole set.
func (s Set) Load() (map[string]bool, error) {
	records, err := read[setLine](string(s))
	keys := map[string]bool{}
	for _, record := range records {
		for _, key := range record.Keys {
			keys[key] = true
		}
	}
	return keys, err
}

// Changed returns when the set last grew, or the zero time.
func (s Set) Changed() time.Time {
	if info, err := os.Stat(string(s)); err == nil {
		return info.ModTime()
	}
	return time.Time{}
}
