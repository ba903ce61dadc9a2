// Package backup writes a store to one file, as Markdown or JSON, and reads it back. Both are streamed, so a history need not fit in memory.
package backup

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/store"
	"github.com/remora/remora/internal/store/internal/marks"
	"github.com/remora/remora/internal/store/pause"
	"github.com/remora/remora/internal/system/disk"
	"github.com/remora/remora/internal/system/project"
)

const (
	formatName = "remora-export"
	// An export of notes alone has the first version, which every release reads.
	notesVersion, wholeVersion = 1, 2
	journalsFolder             = "journals"
	verdictsFolder             = "verdicts"
	maxEntryBytes              = 64 << 20
)

var (
	errNewer    = errors.New("a newer Remora wrote it; upgrade to import it")
	errCutShort = errors.New("it is cut short")
	errTooLarge = fmt.Errorf("an entry is %w: the limit is %d MiB", disk.ErrTooLarge, maxEntryBytes>>20)
)

// noteEntry is a note and its project, which is empty for a global note.
type noteEntry struct {
	Project string `json:"project"`
	memory.Note
	// File is its path in its folder, and Content the bytes there, where they are not what Remora would write.
	File    string `json:"file,omitempty"`
	Content []byte `json:"content,omitempty"`
	// StatedBy holds the keys of turns.
	StatedBy []string `json:"stated_by,omitempty"`
}

// turnEntry is a turn, its project, and the notes that it stated.
type turnEntry struct {
	Project string `json:"project"`
	memory.Turn
	Notes []string `json:"notes,omitempty"`
}

// projectEntry says which folders and origins lead to a project, and which documents it follows.
type projectEntry struct {
	Name string `json:"name"`
	project.Whereabouts
	Documents []store.Followed `json:"documents,omitempty"`
}

// stateEntry has Remora's own records. They keep what was deleted or paused from coming back out of the agents' transcripts. They hold no text.
type stateEntry struct {
	// Journals say what each database had when last synced, by which a restored store tells its own changes from others'.
	Journals map[string]string `json:"journals,omitempty"`
	// Verdicts say which traps and routines the user has dismissed.
	Verdicts map[string]string `json:"verdicts,omitempty"`
	Deleted  []marks.Tombstone `json:"deleted,omitempty"`
	Pruned   []string          `json:"pruned,omitempty"`
	Pauses   pause.Record      `json:"pauses"`
	// Documents are those that every project follows.
	Documents []store.Followed `json:"documents,omitempty"`
}

// The sections of an export, in order.
const (
	notes        = "notes"
	turns        = "turns"
	projects     = "projects"
	stateSection = "books"
)

// newEntry returns a pointer to an entry of a section, or nil if there is no such section.
func newEntry(section string) any {
	switch section {
	case notes:
		return new(noteEntry)
	case turns:
		return new(turnEntry)
	case projects:
		return new(projectEntry)
	case stateSection:
		return new(stateEntry)
	}
	return nil
}

// encoder writes one form of export. The first section is the notes, and is open from the start.
type encoder interface {
	add(section string, entry any) error
	end() error
}

// Is reports whether the file at path is an export.
func Is(path string) bool {
	file, err := disk.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	const headBytes = 1024
	head, _ := disk.Text(io.LimitReader(file, headBytes), 4*headBytes)
	head = strings.TrimSpace(head)
	return strings.HasPrefix(head, headerLine) || strings.HasPrefix(head, "{") && gjson.Get(head, "format").Str == formatName
}

// decode yields the entries of either form.
func decode(r io.Reader, yield func(entry any) error) error {
	text := bufio.NewReader(disk.Decode(r))
	if head, _ := text.Peek(1024); strings.HasPrefix(strings.TrimSpace(string(head)), "{") { // a short file gives less
		return decodeJSON(text, yield)
	}
	return decodeMarkdown(text, yield)
}
