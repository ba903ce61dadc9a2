package state

import "github.com/remora/remora/internal/system/disk"

// Set is a file of ids or hashes that only grows.
type Set string

type setLine struct {
	Keys []string `json:"keys"`
}

// Add records keys, durably.
func (s Set) Add(keys ...string) error { return s.add(disk.Append, keys) }

// AddUnsynced is Add without the wait for the disk.
func (s Set) AddUnsynced(keys ...string) error { return s.add(disk.AppendUnsynced, keys) }

func (s Set) add(write func(string, []byte) error, keys []string) error {
	if len(keys) == 0 {
		return nil
	}
	return write(string(s), Lines(setLine{keys}))
}

// Load reads the whole set.
func (s Set) Load() (map[string]bool, error) {
	records, err := Read[setLine](string(s))
	keys := map[string]bool{}
	for _, record := range records {
		for _, key := range record.Keys {
			keys[key] = true
		}
	}
	return keys, err
}
