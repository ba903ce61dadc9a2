package store

import (
	"context"

	"github.com/remora/remora/internal/store/place"
	"github.com/remora/remora/internal/system/disk"
	"github.com/remora/remora/internal/system/project"
)

type (
	// Project names one project's memory, as it is seen from one checkout.
	Project = place.Project
	// Note is a note and its place in the store.
	Note = place.Note
	// Followed is a folder or file whose documents belong to a project.
	Followed = place.Followed
)

// The errors of naming a project, and of using its team's notes.
var (
	ErrAmbiguous = place.ErrAmbiguous
	ErrUntrusted = place.ErrUntrusted
)

// Locate returns the project that a folder belongs to.
func (s *Store) Locate(ctx context.Context, dir string) (Project, error) {
	p, former, err := s.places.Of(ctx, dir)
	if err != nil || former == "" || s.places.Registry.Draft != nil {
		return p, err
	}
	from, err := s.Named(former)
	if err == nil && from.Name != p.Name {
		err = s.merge(ctx, from, p)
	}
	return p, err
}

// LocatePast returns the project of a past session, whose folder may have gone.
func (s *Store) LocatePast(ctx context.Context, past project.Past) (Project, error) {
	name, dir := s.places.Trace(ctx, past)
	if dir != "" {
		return s.Locate(ctx, dir)
	}
	return s.Named(name)
}

// Join makes a folder's project part of a named one, as an assistant's workspace is part of its container.
// It does nothing if the settings or an earlier Join have given either another partner.
func (s *Store) Join(ctx context.Context, name, dir string) error {
	to, err := s.Named(name)
	if err != nil || to.Root != "" || !disk.Exists(dir) {
		return err
	}
	from, err := s.Locate(ctx, dir)
	if err != nil || from.Name == to.Name || !project.IsDerived(from.Name) || s.checkUnconfigured(from) != nil {
		return err
	}
	return s.merge(ctx, from, to)
}

// Draft has folders given their projects in memory alone, until it ends. It is for looking without leaving a trace.
func (s *Store) Draft() (end func()) {
	s.places.Registry.Draft = new(s.places.Registry.Read())
	return func() { s.places.Registry.Draft = nil }
}

// Finder is the part of a place.Directory that looks projects up by name.
type Finder interface {
	Named(name string) (Project, error)
	Called(name string) (Project, error)
	Title(name string) string
	Listed(name string) (Project, error)
	Projects() []Project
	WithOthers(p Project) []Project
	Folders(p Project) []string
	SharedNames(p Project) (now, former []string)
}

// Notes is place.Notes.
func Notes(projects ...Project) (notes []Note, unreadable []error, err error) {
	return place.Notes(projects...)
}

// Places returns the directory of projects, for a backup to read and fill.
func (s *Store) Places() place.Directory { return *s.places }
