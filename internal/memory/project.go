package memory

import (
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/remora/remora/internal/catalog"
	"github.com/remora/remora/internal/disk"
	"github.com/remora/remora/internal/index"
	"github.com/remora/remora/internal/project"
)

// Project is the memory of one project, with the global notes.
type Project struct {
	Name string

	store   *Store
	folder  string
	root    string
	catalog *catalog.Catalog
	// container means that it was asked for by name, and so opens a session with its profile.
	container bool
	team      team
}

// Project returns the project with the given name or, if that is empty, the one that dir belongs to.
func (s *Store) Project(ctx context.Context, name, dir string) (*Project, error) {
	if name != "" {
		p, err := s.named(name)
		if err == nil {
			p.container = true
		}
		return p, err
	}
	checkout := project.Locate(dir)
	var former string
	if name = s.mapped(disk.RealPath(dir), checkout.Main); name == "" {
		name, former = s.registry.Name(ctx, checkout)
	}
	p, err := s.named(name)
	if err != nil {
		return nil, err
	}
	p.root = checkout.Root
	p.joinTeam(checkout)
	if former != "" {
		err = p.absorb(ctx, former)
	}
	return p, err
}

// mapped returns the project whose configured path holds one of dirs most closely.
func (s *Store) mapped(dirs ...string) string {
	for _, dir := range dirs {
		name, closest := "", ""
		for _, candidate := range slices.Sorted(maps.Keys(s.Config.Projects)) {
			for _, path := range s.Config.Projects[candidate].Paths {
				if path = s.configured(path); disk.Within(path, dir) && len(path) > len(closest) {
					name, closest = candidate, path
				}
			}
		}
		if name != "" {
			return name
		}
	}
	return ""
}

// configured resolves a path from the config. A relative one starts at the store.
func (s *Store) configured(path string) string {
	if path = disk.ExpandHome(path); !filepath.IsAbs(path) {
		path = filepath.Join(s.Home, path)
	}
	return disk.RealPath(path)
}

func (s *Store) named(name string) (*Project, error) {
	if p := s.projects[name]; p != nil {
		return p, nil
	}
	folder, err := project.Folder(name)
	if err != nil {
		return nil, err
	}
	p := &Project{Name: name, store: s, folder: folder}
	p.catalog = &catalog.Catalog{
		Path: p.cachePath(".db"),
		Sources: []catalog.Source{
			{Path: p.NotesDir(), Shelf: index.Notes},
			{Path: s.globalDir(), Shelf: index.Notes},
			{Path: p.historyDir(), Shelf: index.Turns},
		},
		Followed: p.documentSources,
		Filter:   s.documentFilter(),
		Lock:     s.lock,
		Changed:  p.notesChanged,
	}
	p.rejoinTeam()
	s.projects[name] = p
	return p, nil
}

// Projects returns every project that has memory, by name.
func (s *Store) Projects() []*Project {
	names := slices.Collect(maps.Keys(s.Config.Projects))
	entries, _ := os.ReadDir(filepath.Join(s.Home, "projects"))
	for _, entry := range entries {
		if entry.IsDir() {
			names = append(names, project.NameOf(entry.Name()))
		}
	}
	slices.Sort(names)
	var all []*Project
	for _, name := range slices.Compact(names) {
		if p, err := s.named(name); err == nil {
			all = append(all, p)
		}
	}
	return all
}

// WithOthers returns this project, then all the others.
func (p *Project) WithOthers() []*Project {
	return append([]*Project{p}, slices.DeleteFunc(p.store.Projects(), func(other *Project) bool { return other == p })...)
}

// Root returns the top of the project's checkout, or "" if none is known.
func (p *Project) Root() string {
	if p.root == "" {
		p.root = p.store.registry.Root(p.Name)
	}
	return p.root
}

// NotesDir returns the folder of the project's own notes.
func (p *Project) NotesDir() string {
	if dir := p.store.Config.Projects[p.Name].NotesDir; dir != "" {
		return p.store.configured(dir)
	}
	return p.path("notes")
}

func (p *Project) historyDir() string { return p.path("history") }

func (p *Project) path(name string) string {
	return filepath.Join(p.store.Home, "projects", p.folder, name)
}

func (p *Project) cachePath(suffix string) string {
	return filepath.Join(p.store.Home, "cache", p.folder+suffix)
}

func (s *Store) globalDir() string { return filepath.Join(s.Home, "global", "notes") }

// read runs work on an index that is up to date. Work may run twice, if the index needs rebuilding.
func (p *Project) read(ctx context.Context, work func() error) error {
	return p.catalog.Use(ctx, p.effort(), work)
}

// write is read with every other writer shut out. What work writes is indexed before the lock is let go.
func (p *Project) write(ctx context.Context, work func() error) error {
	return p.writeWith(ctx, p.effort(), work)
}

func (p *Project) writeWith(ctx context.Context, effort catalog.Effort, work func() error) error {
	// Catching up first keeps a long rebuild outside the lock.
	if err := p.catalog.Use(ctx, effort, func() error { return nil }); err != nil {
		return err
	}
	unlock, err := p.store.lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	if err := p.store.marks.Load(); err != nil {
		return err
	}
	if err := p.catalog.Use(ctx, effort, work); err != nil {
		return err
	}
	return p.catalog.Use(ctx, effort, func() error { return nil })
}

func (p *Project) effort() catalog.Effort {
	return catalog.Effort{Skim: p.store.Hurry, Hurry: p.store.Hurry, Behind: p.store.wake}
}

// absorb moves another project's notes and history into this one.
func (p *Project) absorb(ctx context.Context, name string) error {
	former, err := p.store.named(name)
	if err != nil {
		return err
	}
	unlock, err := p.store.lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	// Without its index, the former project cannot mistake the move for a deletion.
	if err := errors.Join(former.catalog.Close(), index.Remove(former.catalog.Path)); err != nil {
		return err
	}
	err = errors.Join(disk.MoveAll(former.path("notes"), p.NotesDir()), disk.MoveAll(former.historyDir(), p.historyDir()),
		p.adoptDocuments(ctx, former), former.ledger().MoveTo(ctx, p.ledger()), p.store.State.MoveLink(name, p.Name))
	_ = os.Remove(former.path("")) // only if nothing else is in it
	return err
}
