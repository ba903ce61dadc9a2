package place

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/store/index"
	"github.com/remora/remora/internal/store/internal/catalog"
	"github.com/remora/remora/internal/store/note"
	"github.com/remora/remora/internal/system/disk"
	"github.com/remora/remora/internal/system/project"
)

// Note is a note and its place in the store.
type Note struct {
	memory.Note
	// Project is empty for a global note.
	Project string       `json:"project"`
	Scope   memory.Scope `json:"scope"`
	// Stale says that some of the files that it is about are Gone.
	Stale bool     `json:"stale"`
	Gone  []string `json:"-"`
	// Revision is what a Change quotes to show which copy it was made on.
	Revision string `json:"revision"`
}

// Place says where in the project a note's file is.
func (p Project) Place(n memory.Note) Note {
	scope := p.ScopeOf(n.Path)
	if scope == memory.Global {
		return Note{Note: n, Scope: scope, Revision: n.Revision()}
	}
	if p.parentNotes != "" && disk.Within(p.parentNotes, n.Path) {
		p.Name = project.Parent(p.Name)
	}
	gone := slices.DeleteFunc(slices.Clone(n.Files), func(file string) bool { return !p.lacks(file) })
	return Note{Note: n, Project: p.Name, Scope: scope, Stale: len(gone) > 0, Gone: gone, Revision: n.Revision()}
}

// ScopeOf returns the scope of the note in a file.
func (p Project) ScopeOf(path string) memory.Scope {
	switch {
	case disk.Within(p.NotesDir(memory.Global), path):
		return memory.Global
	case p.team.Trusted && disk.Within(p.NotesDir(memory.Team), path):
		return memory.Team
	}
	return memory.Personal
}

func (p Project) lacks(file string) bool {
	if !filepath.IsAbs(file) {
		if p.Root == "" {
			return false
		}
		file = filepath.Join(p.Root, file)
	}
	_, err := os.Lstat(file)
	return errors.Is(err, fs.ErrNotExist)
}

// NoteSource returns the folder of one scope's notes, as the index takes it.
func (p Project) NoteSource(scope memory.Scope) catalog.Source {
	return catalog.Source{Path: p.NotesDir(scope), Shelf: index.Notes, Shared: scope == memory.Team}
}

// NoteSources returns those that are in use.
func (p Project) NoteSources() []catalog.Source {
	sources := []catalog.Source{p.NoteSource(memory.Personal), p.NoteSource(memory.Global)}
	if p.parentNotes != "" {
		sources = append(sources, catalog.Source{Path: p.parentNotes, Shelf: index.Notes})
	}
	if p.team.Trusted && p.Team().Exists {
		sources = append(sources, p.NoteSource(memory.Team))
	}
	return sources
}

// Notes reads the notes of projects from their files, whatever their status, newest first. A global note
// comes once. unreadable names the files that could not be read.
func Notes(projects ...Project) (notes []Note, unreadable []error, err error) {
	notes = []Note{}
	listed := map[string]bool{}
	for _, p := range projects {
		for _, source := range p.NoteSources() {
			if listed[source.Path] {
				continue
			}
			read, failed, err := p.readNotes(source)
			if err != nil {
				return nil, nil, err
			}
			listed[source.Path], notes, unreadable = true, append(notes, read...), append(unreadable, failed...)
		}
	}
	sortNotes(notes)
	return notes, unreadable, nil
}

func (p Project) readNotes(source catalog.Source) (notes []Note, unreadable []error, err error) {
	notes = []Note{}
	files, err := source.Files()
	for _, file := range files {
		if n, err := note.Read(file.Path); err != nil {
			unreadable = append(unreadable, err)
		} else if n.Text != "" {
			notes = append(notes, p.Place(n))
		}
	}
	return notes, unreadable, err
}

func sortNotes(notes []Note) {
	slices.SortFunc(notes, func(a, b Note) int {
		return cmp.Or(b.Created.Compare(a.Created), b.Modified.Compare(a.Modified), cmp.Compare(a.ID, b.ID))
	})
}

// PersonalNotes is Notes for the project's own.
func (p Project) PersonalNotes() ([]Note, error) {
	notes, _, err := p.readNotes(p.NoteSource(memory.Personal))
	sortNotes(notes)
	return notes, err
}

// Sees reports whether the note in a file is one of those that the project is given.
func (p Project) Sees(path string) bool {
	return slices.ContainsFunc(p.NoteSources(), func(source catalog.Source) bool { return disk.Within(source.Path, path) })
}
