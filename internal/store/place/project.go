// Package place knows the projects of a store, and where each keeps its files. It changes no note and no turn.
package place

import (
	"path/filepath"

	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/store/commit"
	"github.com/remora/remora/internal/store/internal/trust"
	"github.com/remora/remora/internal/system/disk"
	"github.com/remora/remora/internal/system/git"
)

// Project names one project's memory, with the global notes, as it is seen from one checkout.
// It is a plain value, which no lookup changes.
type Project struct {
	Name string
	// Root is the top of the checkout, or "" if none is known.
	Root string

	home, folder, notesDir string
	// parentNotes is the folder of an application's notes, in the project of one of its end users.
	parentNotes string
	team        trust.Standing
}

// Path returns the path of something in the project's folder.
func (p Project) Path(name string) string { return filepath.Join(p.home, "projects", p.folder, name) }

// Exists reports whether anything has been stored for the project.
func (p Project) Exists() bool { return disk.Exists(p.Path("")) }

// Create makes the project's folder, by which Projects lists it.
func (p Project) Create() error { return disk.MakeDir(p.Path("")) }

// NotesDir returns the folder of one scope's notes.
func (p Project) NotesDir(scope memory.Scope) string {
	switch scope {
	case memory.Global:
		return filepath.Join(p.home, "global", "notes")
	case memory.Team:
		return filepath.Join(p.team.Checkout.Root, memory.TeamFolder)
	case memory.Personal:
	}
	return p.notesDir
}

// Relative spells a path, given from dir, as notes and turns do: from the top of the checkout if it lies there.
func (p Project) Relative(dir, file string) string { return git.Relative(p.Root, dir, file) }

// IndexPath returns the file of its index.
func (p Project) IndexPath() string { return filepath.Join(p.home, "cache", "index", p.folder+".db") }

// GitCache returns where the project keeps what was read from its repository.
func (p Project) GitCache() commit.Cache {
	return commit.Cache(filepath.Join(p.home, "cache", "git", p.folder))
}

// WorkCache returns the folder of what the worker derives from its history: traps, routines and the next brief. Any erasure empties it.
func (p Project) WorkCache() string { return filepath.Join(p.home, "cache", "work", p.folder) }

// SyncCache returns the folder of what its last syncs found.
func (p Project) SyncCache() string { return filepath.Join(p.home, "cache", "sync", p.folder) }

// PulledDir holds the documents that were pulled down from a remote.
func (p Project) PulledDir() string { return p.Path("pulled") }

// Format1Index returns where the first release kept its index.
func (p Project) Format1Index() string { return filepath.Join(p.home, "cache", p.folder+".db") }
