// Package note reads and writes notes: Markdown files with optional YAML front matter.
package note

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/remora/remora/internal/disk"
	"github.com/remora/remora/internal/ident"
)

// Status says whether a note is in use.
type Status string

// Only an active note is ever injected.
const (
	Active     Status = "active"
	Superseded Status = "superseded"
	Review     Status = "review"
)

const (
	// MaxBytes is the most text that a new note may have. More is a document.
	MaxBytes = 64 << 10
	// MaxFileBytes is the largest file in a notes folder that is read.
	MaxFileBytes = 1 << 20
	// IDLength is the length of the ids that Remora gives.
	IDLength = 8
)

// Note is one durable fact, decision, convention or preference.
type Note struct {
	ID         string    `json:"id"`
	Text       string    `json:"text"`
	Kind       string    `json:"kind"`
	Status     Status    `json:"status"`
	Pinned     bool      `json:"pinned"`
	Tags       []string  `json:"tags"`
	Created    time.Time `json:"created"`
	Supersedes []string  `json:"supersedes,omitempty"`
	// ConflictsWith names the other sides of an edit that was made in two places, until the user chooses.
	ConflictsWith []string  `json:"conflicts_with,omitempty"`
	Source        string    `json:"source,omitempty"`
	Files         []string  `json:"files,omitempty"`
	Path          string    `json:"path,omitempty"`
	Modified      time.Time `json:"-"`
	// Extra is the front matter that Remora does not know, as YAML. It survives every edit.
	Extra string `json:"extra,omitempty"`
	// Problem says what in the file could not be understood. The rest of it is still a note.
	Problem string `json:"problem,omitempty"`
}

// IsFile reports whether a file of this name in a notes folder is a note.
func IsFile(name string) bool {
	return strings.EqualFold(filepath.Ext(name), ".md") && !strings.HasPrefix(name, ".")
}

// Read loads a note's file, which it never changes.
func Read(path string) (Note, error) {
	content, err := disk.ReadText(path, MaxFileBytes)
	if err != nil {
		return Note{}, err
	}
	n := Parse(content)
	n.Path = path
	if n.ID == "" {
		n.ID = ident.Derive(IDLength, idParts(path)...)
	}
	info, err := os.Stat(path)
	if err != nil {
		return Note{}, err
	}
	if n.Modified = info.ModTime(); n.Created.IsZero() {
		n.Created = n.Modified.UTC().Truncate(time.Second)
	}
	return n, nil
}

// Write stores the note at its Path, durably.
func (n Note) Write() error {
	content, err := n.Markdown()
	if err != nil {
		return fmt.Errorf("write note %s: %w", n.ID, err)
	}
	return disk.Write(n.Path, []byte(content))
}

// Revision changes with anything that the user can change, so that an edit of a stale copy can be told.
func (n Note) Revision() string {
	return ident.Derive(IDLength, fmt.Sprintf("%q %q %q %t %q %q %q %q", n.Text, n.Kind, n.Status, n.Pinned, n.Tags, n.Files, n.Supersedes, n.ConflictsWith))
}

// FileName is the name for a new file. An id that came from outside is not trusted as a path.
func (n Note) FileName() string {
	if len(n.ID) == IDLength && strings.Trim(n.ID, "0123456789abcdefghijklmnopqrstuvwxyz") == "" {
		return n.ID + ".md"
	}
	return ident.Derive(IDLength, n.ID) + ".md"
}

// Stale reports whether one of the note's files is gone from the repository at root.
func (n Note) Stale(root string) bool {
	for _, file := range n.Files {
		if !filepath.IsAbs(file) {
			if root == "" {
				continue
			}
			file = filepath.Join(root, file)
		}
		if _, err := os.Lstat(file); os.IsNotExist(err) {
			return true
		}
	}
	return false
}
