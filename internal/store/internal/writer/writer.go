// Package writer is the one way by which a note reaches the disk. It applies the limits, the privacy rules and the tombstones.
package writer

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"

	"slices"

	"os"

	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/store/eventlog"
	"github.com/remora/remora/internal/store/internal/marks"
	"github.com/remora/remora/internal/store/internal/trust"
	"github.com/remora/remora/internal/store/internal/view"
	"github.com/remora/remora/internal/store/note"
	"github.com/remora/remora/internal/store/place"
	"github.com/remora/remora/internal/store/privacy"
	"github.com/remora/remora/internal/system/disk"
)

// The errors of writing a note. Any other is the disk's.
var (
	// ErrRefused is matched by the error for a note that the limits or the privacy rules keep out.
	ErrRefused = errors.New("the note was refused")
	ErrDeleted = errors.New("the note was deleted")
	ErrExists  = errors.New("the note is there already")
	ErrTooLong = errors.New("keep longer text as a document")
	// ErrConflict means that a note changed after the copy that an edit was made on.
	ErrConflict = errors.New("the note was changed meanwhile")
)

// Writer changes the notes of one project. Whoever makes one holds the store's lock.
type Writer struct {
	*view.View
	privacy    privacy.Rules
	tombstones *marks.Tombstones
	log        eventlog.Log
}

// New returns a Writer for the project of a view.
func New(v *view.View, rules privacy.Rules, tombstones *marks.Tombstones, log eventlog.Log) *Writer {
	return &Writer{v, rules, tombstones, log}
}

// Log records an event of the project.
func (w *Writer) Log(event eventlog.Event) {
	if event.Project = w.Project.Name; w.Rehearsal == nil {
		w.log.Add(event)
	}
}

type refusal struct{ error }

func (r refusal) Unwrap() []error { return []error{r.error, ErrRefused} }

// Admit returns a new note as CreateNote would store it, for a caller that must first compare it with others.
func (w *Writer) Admit(n memory.Note) (memory.Note, error) { return w.admit(n, memory.Note{}) }

// admit holds the rules of every write. before is what the note's file has now, if it has one.
func (w *Writer) admit(n, before memory.Note) (memory.Note, error) {
	limit := memory.MaxNoteBytes
	if n.ID != "" && before.ID == "" || len(before.Text) > limit {
		limit = note.MaxFileBytes // it was written by hand, here or on the machine that it comes from
	}
	if len(n.Text) > limit {
		return n, errTooLong(limit)
	}
	n, err := w.privacy.Note(n, before)
	if err == nil && w.Project.ScopeOf(n.Path) == memory.Team {
		err = admitToTeam(n, before)
	}
	if err != nil {
		return n, refusal{err}
	}
	return n, nil
}

func errTooLong(limit int) error {
	return refusal{fmt.Errorf("a note has at most %d KiB; %w", limit>>10, ErrTooLong)}
}

// PutNote changes the note at n.Path, and keeps the bytes of its file that the change does not concern.
func (w *Writer) PutNote(n memory.Note) (place.Note, error) {
	before, err := note.Read(n.Path)
	if err == nil {
		n, err = w.admit(n, before)
	}
	if err != nil {
		return place.Note{}, err
	}
	content, err := disk.ReadFile(n.Path)
	if err != nil {
		return place.Note{}, err
	}
	placed, err := w.revise(content, before, n)
	if err != nil {
		return placed, err
	}
	return w.rename(before, placed)
}

// rename takes out of a file's name the words that its note has lost. A team's file stays, since git would have to follow it on every branch.
func (w *Writer) rename(before memory.Note, n place.Note) (place.Note, error) {
	path := note.Renamed(before, n.Note)
	if path == n.Path || n.Scope == memory.Team || w.Rehearsal != nil || disk.Exists(path) {
		return n, nil
	}
	if err := os.Rename(n.Path, path); err != nil {
		return n, err
	}
	n.Path = path
	return n, nil
}

// RetireNote takes a note out of use, which can be undone.
func (w *Writer) RetireNote(n memory.Note, why string) error {
	n.Status, n.ConflictsWith = memory.Superseded, nil
	if err := note.SetObjection(&n, ""); err != nil {
		return err
	}
	if _, err := w.PutNote(n); err != nil {
		return err
	}
	w.Log(eventlog.Event{Kind: eventlog.Superseded, Items: []eventlog.Mention{{ID: n.ID, Why: why}}})
	return nil
}

// RewriteNote replaces the content of a note's file with an edit that was made on before.
// It is stored as it was typed, unless the rules must change it.
func (w *Writer) RewriteNote(path, before, after string) (place.Note, error) {
	if now, err := disk.ReadFile(path); err != nil || string(now) != before {
		return place.Note{}, errors.Join(ErrConflict, err)
	}
	old, err := note.Read(path)
	if err != nil {
		return place.Note{}, err
	}
	placed, err := w.writeTyped([]byte(after), old)
	if err != nil {
		return placed, err
	}
	return w.rename(old, placed)
}

// writeTyped stores the content of a file in place of old, from which it takes the id and date that it lacks.
func (w *Writer) writeTyped(content []byte, old memory.Note) (place.Note, error) {
	// Comments and unknown keys are redacted too.
	text, encode := disk.DecodeForEdit(content)
	text, _, err := w.privacy.NoteText(text)
	if err != nil {
		return place.Note{}, refusal{err}
	}
	content = encode(text)
	typed := note.Decode(content)
	if typed.Text == "" {
		return place.Note{}, refusal{fmt.Errorf("%w; use `remora delete` to remove it", privacy.ErrEmpty)}
	}
	typed.Path, typed.ID, typed.Created = old.Path, cmp.Or(typed.ID, old.ID), cmp.Or(typed.Created, old.Created)
	n, err := w.admit(typed, old)
	switch {
	case err != nil:
		return place.Note{}, err
	case n.Text != typed.Text || n.Status != typed.Status:
		return w.revise(content, typed, n)
	}
	return w.writeNoteFile(typed, content)
}

func (w *Writer) revise(content []byte, before, after memory.Note) (place.Note, error) {
	content, err := note.Revise(content, before, after)
	if err != nil {
		return place.Note{}, fmt.Errorf("write note %s: %w", after.ID, err)
	}
	return w.writeNoteFile(after, content)
}

// writeNoteFile is the one place where a note reaches the disk.
func (w *Writer) writeNoteFile(n memory.Note, content []byte) (place.Note, error) {
	if len(content) > note.MaxFileBytes {
		return place.Note{}, errTooLong(note.MaxFileBytes)
	}
	placed := w.Project.Place(n)
	if w.Rehearsal != nil {
		w.Rehearsal.Notes = append(w.Rehearsal.Notes, n)
		return placed, nil
	}
	if placed.Scope == memory.Team {
		if err := trust.Of(w.log.Dir, w.Project.Name).Seen(trust.Writing(n)); err != nil {
			return place.Note{}, err
		}
	}
	return placed, disk.Write(n.Path, content)
}

// admitToTeam has the further rules for a note that others will read.
func admitToTeam(n, before memory.Note) error {
	if n.Status == memory.Review && n.Text != before.Text {
		return errors.New("the note holds one of privacy.words, so it was not given to the team")
	}
	for _, file := range n.Files {
		if !filepath.IsLocal(file) && !slices.Contains(before.Files, file) {
			return fmt.Errorf("%s is outside the repository, so a team note cannot be about it", file)
		}
	}
	return nil
}
