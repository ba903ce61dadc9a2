// Package note is the format of a note's file, Markdown with optional YAML front matter.
// It only reads and encodes: the store does the writing.
package note

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"bytes"
	"math"

	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/system/disk"
	"github.com/remora/remora/internal/system/ident"
)

// MaxFileBytes is the largest file in a notes folder that is read.
const MaxFileBytes = 1 << 20

// IsFile reports whether a file of this name in a notes folder is a note.
func IsFile(name string) bool {
	return strings.EqualFold(filepath.Ext(name), ".md") && !strings.HasPrefix(name, ".")
}

// Decode is Parse for the bytes of a file, in any encoding that Read takes.
func Decode(content []byte) memory.Note {
	text, _ := disk.Text(bytes.NewReader(content), math.MaxInt32) // nothing in memory fails to be read
	return Parse(text)
}

// Read loads a note's file, which it never changes.
func Read(path string) (memory.Note, error) {
	content, err := disk.ReadText(path, MaxFileBytes)
	if err != nil {
		return memory.Note{}, err
	}
	n := Parse(content)
	n.Path = path
	if n.ID == "" {
		n.ID = ImpliedID(path)
	}
	info, err := os.Stat(path)
	if err != nil {
		return memory.Note{}, err
	}
	if n.Modified = info.ModTime(); n.Created.IsZero() {
		n.Created = n.Modified.UTC().Truncate(time.Second)
	}
	return n, nil
}

// ImpliedID is the id of a file that names none. It is made of the end of its path, which stays the same when the store is moved or the repository cloned.
func ImpliedID(path string) string {
	parts := strings.Split(filepath.ToSlash(path), "/")
	parts = parts[max(0, len(parts)-3):]
	return ident.Derive(memory.NoteIDLength, parts[max(0, slices.Index(parts, memory.TeamFolder)):]...)
}
