package database

import (
	"errors"
	"io/fs"
	"maps"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/remora/remora/internal/system/disk"
	"github.com/remora/remora/internal/system/state"
)

// Cursor is how far a database's changes have been taken in.
type Cursor struct {
	Version int64 `json:"version"`
	// LastPush names the latest push known. A database that lacks it has been replaced, or restored from a backup.
	LastPush string `json:"witness,omitempty"`
	// Turns says that turns were taken in too.
	Turns bool `json:"turns,omitempty"`
}

// step is one line of a journal, and so is recorded whole or not at all. Its maps hold hashes, by an item's key.
type step struct {
	Cursor
	// Bases says what this machine and the database last agreed that an item was.
	Bases map[string]string `json:"bases,omitempty"`
	// Authored has the fingerprint of each note whose text this machine was the last to change.
	Authored map[string]string `json:"worded,omitempty"`
	// Arriving is what is about to be written here. It stands until the item has a new base.
	Arriving map[string]string `json:"arriving,omitempty"`
	// Sending is what the push named Push is about to store there. Both stand until the next step.
	Sending map[string]string `json:"sending,omitempty"`
	Push    string            `json:"push,omitempty"`
}

// journal is the sum of the steps that one project has taken with one database.
type journal struct {
	step
	path string
	// entries is the size of the file, in lines and keys.
	entries int
}

// load passes over a line that a crash cut short.
func (j *journal) load() error {
	const bytesPerBase = 200 // roughly
	data, err := disk.ReadFile(j.path)
	j.step, j.entries = step{Bases: make(map[string]string, len(data)/bytesPerBase), Authored: map[string]string{}, Arriving: map[string]string{}}, 0
	for line := range strings.Lines(string(data)) {
		if gjson.Valid(line) && gjson.Get(line, "v").Int() <= state.Version {
			j.apply(parseStep(line))
		}
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

// parseStep is several times as fast as encoding/json, which counts in a file that has an entry for every item.
func parseStep(line string) (s step) {
	hashes := func(object gjson.Result) map[string]string {
		found := map[string]string{}
		for key, hash := range object.ForEach {
			found[key.Str] = hash.Str
		}
		return found
	}
	for name, value := range gjson.Parse(line).ForEach {
		switch name.Str {
		case "version":
			s.Version = value.Int()
		case "witness":
			s.LastPush = value.Str
		case "turns":
			s.Turns = value.Bool()
		case "bases":
			s.Bases = hashes(value)
		case "worded":
			s.Authored = hashes(value)
		case "arriving":
			s.Arriving = hashes(value)
		case "sending":
			s.Sending = hashes(value)
		case "push":
			s.Push = value.Str
		}
	}
	return s
}

func (j *journal) apply(s step) {
	j.Cursor, j.Sending, j.Push = s.Cursor, s.Sending, s.Push
	for key, base := range s.Bases {
		j.Bases[key] = base
		delete(j.Arriving, key)
	}
	maps.Copy(j.Authored, s.Authored)
	maps.Copy(j.Arriving, s.Arriving)
	j.entries += 1 + len(s.Bases) + len(s.Arriving) + len(s.Sending)
}

// record adds a step, durably.
func (j *journal) record(s step) error {
	const slack = 1000
	j.apply(s)
	if j.entries < 3*len(j.Bases)/2+slack {
		return disk.Append(j.path, state.Lines(s))
	}
	j.entries = len(j.Bases) + len(j.Arriving) + len(j.Sending)
	return disk.Write(j.path, state.Lines(j.step))
}

// reset forgets every step.
func (j *journal) reset() error {
	if err := disk.Remove(j.path); err != nil {
		return err
	}
	return j.load()
}
