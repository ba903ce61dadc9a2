package writer

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/store/note"
	"github.com/remora/remora/internal/store/place"
	"github.com/remora/remora/internal/system/disk"
	"github.com/remora/remora/internal/system/ident"
)

// CreateNote stores a new note, in a file named for its words and id unless it has a Path. One that has no id is given one.
// The error is ErrDeleted if that id was deleted or, for a note with none, its text has been since it was Created.
func (w *Writer) CreateNote(scope memory.Scope, n memory.Note) (place.Note, error) {
	if w.Tombstones().Has(n.ID) {
		return place.Note{}, ErrDeleted
	}
	return w.create(scope, n, memory.Note{})
}

// UndeleteNote is CreateNote for a note that the user has brought back on purpose.
func (w *Writer) UndeleteNote(scope memory.Scope, n memory.Note) (place.Note, error) {
	if err := w.tombstones.Lift(n.ID); err != nil {
		return place.Note{}, err
	}
	return w.create(scope, n, memory.Note{})
}

// RestoreNote is CreateNote or UndeleteNote for a note of a backup. Its file gets the content that it had, if that passes the rules and says the same.
func (w *Writer) RestoreNote(scope memory.Scope, n memory.Note, content []byte, undelete bool) error {
	if w.tombstones.Has(n.ID) && !undelete {
		return ErrDeleted
	}
	n, err := w.prepare(scope, n, memory.Note{})
	if err == nil {
		err = w.tombstones.Lift(n.ID)
	}
	if err != nil {
		return err
	}
	typed := note.Decode(content)
	switch text, _ := disk.DecodeForEdit(content); {
	case typed.Revision() != n.Revision() || w.privacy.Mask(text) != text:
		_, err = w.writeNew(n)
	case cmp.Or(typed.ID, note.ImpliedID(n.Path)) != n.ID:
		_, err = w.revise(content, typed, n)
	default:
		if _, err = w.writeNoteFile(n, content); err == nil && typed.Created.IsZero() {
			err = os.Chtimes(n.Path, n.Created, n.Created) // a file with no date goes by its time
		}
	}
	return err
}

// CopyNote is CreateNote for a variant of the note at n.Path. What the user wrote there by hand is kept as it is.
func (w *Writer) CopyNote(n memory.Note) (place.Note, error) {
	original, err := note.Read(n.Path)
	if err != nil {
		return place.Note{}, err
	}
	n.Path = ""
	return w.create(w.Project.ScopeOf(original.Path), n, original)
}

func (w *Writer) create(scope memory.Scope, n, original memory.Note) (place.Note, error) {
	n, err := w.prepare(scope, n, original)
	if err != nil {
		return place.Note{}, err
	}
	return w.writeNew(n)
}

func (w *Writer) writeNew(n memory.Note) (place.Note, error) {
	content, err := note.Markdown(n)
	if err != nil {
		return place.Note{}, fmt.Errorf("write note %s: %w", n.ID, err)
	}
	return w.writeNoteFile(n, []byte(content))
}

// prepare admits a new note, and gives it an id, a date and a path.
func (w *Writer) prepare(scope memory.Scope, n, original memory.Note) (memory.Note, error) {
	if err := w.Project.CheckScope(scope); err != nil {
		return n, err
	}
	named := n.Path != ""
	n.Path = cmp.Or(n.Path, w.Project.NotesDir(scope))
	n, err := w.admit(n, original)
	switch {
	case err != nil:
		return n, err
	case n.ID != "" && w.ByID(n.ID).Note != nil:
		return n, ErrExists
	case n.ID == "" && !n.Created.IsZero() && w.Tombstones().HasTextSince(n.Text, n.Created):
		return n, ErrDeleted
	}
	n.Created = cmp.Or(n.Created, w.log.Now()).UTC()
	if n.ID == "" {
		n.ID, n.Created = ident.Random(memory.NoteIDLength), n.Created.Truncate(time.Second)
		n.Pinned = n.Pinned || w.inheritsPin(n)
	}
	if !named {
		n.Path = filepath.Join(n.Path, note.FileName(n))
	}
	for disk.Exists(n.Path) {
		if other, _ := note.Read(n.Path); named || other.ID == n.ID {
			return n, ErrExists
		}
		n.Path = filepath.Join(filepath.Dir(n.Path), "other-"+filepath.Base(n.Path))
	}
	return n, nil
}

// inheritsPin is true of a note that replaces a pinned one.
func (w *Writer) inheritsPin(n memory.Note) bool {
	return slices.ContainsFunc(n.Supersedes, func(id string) bool {
		old := w.ByID(id).Note
		return old != nil && old.Pinned && old.Status == memory.Active
	})
}
