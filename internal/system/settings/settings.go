// Package settings adds parts to a settings file, such as Remora's hooks to an agent's, and takes them out again.
// All else in the file stays as it was.
package settings

import (
	"fmt"
	"slices"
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

// Check reports whether parts are in place.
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

// Pending returns the files that adding parts would change.
func Pending(parts []Part) (paths []string, err error) {
	changes, err := plan(parts, Part.Add)
	for _, c := range changes {
		paths = append(paths, c.path)
	}
	return paths, err
}

// change is a file, its parts, and its text once they are added or removed.
type change struct {
	file
	parts []Part
	after string
}

type edit func(Part, string) (string, error)

// plan works out every file's new text before any is written, so that one that does not parse stops them all.
func plan(parts []Part, edit edit) ([]change, error) {
	var changes []change
	for _, part := range parts {
		at := slices.IndexFunc(changes, func(c change) bool { return c.path == part.File() })
		if at < 0 {
			at, changes = len(changes), append(changes, change{file: file{path: part.File()}})
		}
		changes[at].parts = append(changes[at].parts, part)
	}
	for i := range changes {
		c := &changes[i]
		var err error
		if c.file, err = read(c.path); err != nil {
			return nil, err
		}
		if c.after, err = c.apply(edit, c.text); err != nil {
			return nil, fmt.Errorf("%s was left alone: %w; correct it and try again", c.path, err)
		}
	}
	return slices.DeleteFunc(changes, func(c change) bool { return c.after == c.text }), nil
}

func (c change) apply(edit edit, text string) (_ string, err error) {
	for _, part := range c.parts {
		if text, err = edit(part, text); err != nil {
			return "", err
		}
	}
	return text, nil
}

// Whole is a file that is Remora's alone.
type Whole struct {
	Path, Text string
}

// File returns the file's path.
func (w Whole) File() string { return w.Path }

// Add replaces whatever the file holds.
func (w Whole) Add(string) (string, error) { return w.Text, nil }

// Remove leaves nothing, and so the file goes.
func (w Whole) Remove(string) (string, error) { return "", nil }

// Residue is a part that the host writes because of Remora.
type Residue struct{ Part }

// Add leaves that to the host.
func (Residue) Add(text string) (string, error) { return text, nil }

// Put adds a part that is there to stay, so that nothing need be recorded of it.
func Put(part Part) (changed bool, err error) {
	changes, err := plan([]Part{part}, Part.Add)
	if err != nil || len(changes) == 0 {
		return false, err
	}
	return true, changes[0].write(changes[0].after)
}
