// Package state reads and writes Remora's own files of records, such as progress and tombstones. Each package
// owns the types of its records. The files are private to Remora, and every record carries a format version.
package state

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/tidwall/gjson"

	"github.com/remora/remora/internal/system/disk"
	"github.com/remora/remora/internal/system/ident"
)

// Version is that of the records. One of a later version is not read.
const Version = 1

// Dir is the store's state folder.
type Dir string

// Path returns the path of a file in the folder.
func (d Dir) Path(names ...string) string {
	return filepath.Join(append([]string{string(d)}, names...)...)
}

// Keyed returns the path of a file that belongs to names from outside, which are never trusted as paths.
func (d Dir) Keyed(folder string, names ...string) string {
	return d.Path(folder, ident.Derive(20, names...))
}

const stamp = `{"v":1,`

// Lines encodes records, which must be non-empty JSON objects, one a line and with the format version.
func Lines[T any](records ...T) []byte {
	var out []byte
	for _, record := range records {
		data, err := json.Marshal(record)
		if err != nil {
			panic(err) // only a type that cannot be JSON gets here
		}
		out = append(append(append(out, stamp...), data[1:]...), '\n')
	}
	return out
}

// Read decodes a file of records. A missing file has none, and a line cut short by a crash is passed over.
func Read[T any](path string) ([]T, error) {
	data, err := disk.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var records []T
	for line := range bytes.Lines(data) {
		var record T
		if (bytes.HasPrefix(line, []byte(stamp)) || gjson.GetBytes(line, "v").Int() <= Version) && json.Unmarshal(line, &record) == nil {
			records = append(records, record)
		}
	}
	return records, err
}

// Put replaces a file with one record, all at once but without waiting for the disk.
// It is for records that can be worked out again.
func Put[T any](path string, record T) error { return disk.WriteUnsynced(path, Lines(record)) }

// Get reads what Put wrote.
func Get[T any](path string) (record T, ok bool) {
	records, _ := Read[T](path)
	if len(records) == 0 {
		return record, false
	}
	return records[0], true
}

// List lists the records' files in a folder, by name.
func List(dir string) []string {
	entries, _ := os.ReadDir(dir)
	var found []string
	for _, entry := range entries {
		if entry.Name()[0] != '.' {
			found = append(found, filepath.Join(dir, entry.Name()))
		}
	}
	return found
}

// Expire removes a folder's files that have not changed for longer than life.
func Expire(dir string, life time.Duration) error {
	var errs []error
	for _, path := range List(dir) {
		if info, err := os.Stat(path); err == nil && disk.Idle(info) > life {
			if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
				errs = append(errs, err)
			}
		}
	}
	return errors.Join(errs...)
}

// Renew keeps a file from expiring. It reports whether there is one.
func Renew(path string) bool {
	info, err := os.Stat(path)
	if err == nil && disk.Idle(info) > time.Hour {
		now := time.Now()
		_ = os.Chtimes(path, now, now) // tried again at its next use
	}
	return err == nil
}
