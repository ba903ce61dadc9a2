// Package settings adds Remora to other programs' settings files, and takes it out again, leaving all else as it was.
package settings

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/remora/remora/internal/disk"
	"github.com/remora/remora/internal/ident"
)

// Part is one thing that Remora adds to a file. Both methods take the file's text,
// which is empty for a missing file, and return it unchanged when there is nothing to do.
type Part interface {
	File() string
	Add(text string) (string, error)
	Remove(text string) (string, error)
}

// Status says how far parts are in place.
type Status int

// Outdated means that some are missing, or were written by a Remora at another path.
const (
	Absent Status = iota
	Outdated
	Present
)

const maxFileBytes = 64 << 20

type change struct {
	path, before, after string
}

// plan works out every file's new text before any is written, so that one that does not parse stops them all.
func plan(parts []Part, edit func(Part, string) (string, error)) ([]change, error) {
	var changes []change
	for _, part := range parts {
		if len(changes) == 0 || changes[len(changes)-1].path != part.File() {
			text, err := disk.ReadText(part.File(), maxFileBytes)
			if err != nil && !errors.Is(err, fs.ErrNotExist) {
				return nil, err
			}
			changes = append(changes, change{part.File(), text, text})
		}
		c := &changes[len(changes)-1]
		var err error
		if c.after, err = edit(part, c.after); err != nil {
			return nil, fmt.Errorf("%s was left alone: %w; correct it and try again", c.path, err)
		}
	}
	var real []change
	for _, c := range changes {
		if c.after != c.before {
			real = append(real, c)
		}
	}
	return real, nil
}

// Check reports whether parts, whose files must be grouped, are in place.
func Check(parts []Part) (Status, error) {
	missing, err := plan(parts, Part.Add)
	if err != nil || len(missing) == 0 {
		return Present, err
	}
	found, err := plan(parts, Part.Remove)
	if len(found) == 0 {
		return Absent, err
	}
	return Outdated, err
}

// Editor changes files. It remembers in Records which of them it created, so that those can go again.
type Editor struct {
	Records string
}

func (e Editor) record(path string) string {
	return filepath.Join(e.Records, ident.Derive(20, path))
}

// Add puts parts in place and returns the files that changed.
func (e Editor) Add(parts []Part) (changed []string, err error) {
	changes, err := plan(parts, Part.Add)
	for _, c := range changes {
		for path := c.path; !disk.Exists(path) && path != filepath.Dir(path); path = filepath.Dir(path) {
			if err := disk.Write(e.record(path), nil); err != nil {
				return changed, err
			}
		}
		if err := disk.Write(c.path, []byte(c.after)); err != nil {
			return changed, err
		}
		changed = append(changed, c.path)
	}
	return changed, err
}

// Remove takes parts out and returns the files that changed.
func (e Editor) Remove(parts []Part) (changed []string, err error) {
	changes, err := plan(parts, Part.Remove)
	for _, c := range changes {
		changed = append(changed, c.path)
		left := strings.Join(strings.Fields(c.after), "")
		if left != "" && left != "{}" || !disk.Exists(e.record(c.path)) {
			if err := disk.Write(c.path, []byte(c.after)); err != nil {
				return changed, err
			}
			continue
		}
		// A folder goes only if it is empty by now.
		for path := c.path; disk.Exists(e.record(path)) && os.Remove(path) == nil; path = filepath.Dir(path) {
			if err := disk.Remove(e.record(path)); err != nil {
				return changed, err
			}
		}
	}
	return changed, err
}
