// Package state keeps Remora's own bookkeeping: the log, tombstones, sessions, cursors and queued work.
// Its files are private to Remora, and every record carries a format version.
package state

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/remora/remora/internal/disk"
	"github.com/remora/remora/internal/ident"
)

// Dir is the store's state folder.
type Dir string

// Path returns the path of a file in the folder.
func (d Dir) Path(names ...string) string {
	return filepath.Join(append([]string{string(d)}, names...)...)
}

// keyed returns the path of a file that belongs to names from outside, which are never trusted as paths.
func (d Dir) keyed(folder string, names ...string) string {
	return d.Path(folder, ident.Derive(20, names...))
}

// lines encodes records, which must be non-empty JSON objects, one a line and with the format version.
func lines[T any](records ...T) []byte {
	var out []byte
	for _, record := range records {
		data, err := json.Marshal(record)
		if err != nil {
			panic(err) // only a type that cannot be JSON gets here
		}
		out = append(append(append(out, `{"v":1,`...), data[1:]...), '\n')
	}
	return out
}

// read decodes a file of records. A missing file has none, and a line cut short by a crash is passed over.
func read[T any](path string) ([]T, error) {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var records []T
	for line := range bytes.Lines(data) {
		var record T
		if json.Unmarshal(line, &record) == nil {
			records = append(records, record)
		}
	}
	return records, err
}

// put replaces a file with one record, all at once but without waiting for the disk.
// It is for records that can be worked out again.
func put[T any](path string, record T) error {
	if err := disk.MakeDir(filepath.Dir(path)); err != nil {
		return err
	}
	draft := filepath.Join(filepath.Dir(path), "."+ident.Random(12))
	if err := os.WriteFile(draft, lines(record), disk.FileMode); err != nil {
		return errors.Join(err, os.Remove(draft))
	}
	return os.Rename(draft, path)
}

// get reads what put wrote.
func get[T any](path string) (record T, ok bool) {
	records, _ := read[T](path)
	if len(records) == 0 {
		return record, false
	}
	return records[0], true
}

// paths lists the records' files in a folder, by name.
func paths(dir string) []string {
	entries, _ := os.ReadDir(dir)
	var found []string
	for _, entry := range entries {
		if entry.Name()[0] != '.' {
			found = append(found, filepath.Join(dir, entry.Name()))
		}
	}
	return found
}
