package memory

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/remora/remora/internal/catalog"
	"github.com/remora/remora/internal/config"
	"github.com/remora/remora/internal/disk"
	"github.com/remora/remora/internal/document"
	"github.com/remora/remora/internal/index"
	"github.com/remora/remora/internal/inject"
	"github.com/remora/remora/internal/redact"
	"github.com/remora/remora/internal/state"
)

// Ingested counts what an ingest found. The changes are those since any command last looked.
type Ingested struct {
	Project string `json:"project"`
	// Files is the number of documents now indexed at and below the path.
	Files    int      `json:"files"`
	Added    int      `json:"added"`
	Changed  int      `json:"changed"`
	Removed  int      `json:"removed"`
	Warnings []string `json:"warnings"`
}

// Ingest indexes a folder or file, and follows it from then on. With force it trusts nothing that it knew of it.
func (p *Project) Ingest(ctx context.Context, what state.Followed, force bool, progress func(done, total int64)) (Ingested, error) {
	result := Ingested{Project: p.Name, Warnings: []string{}}
	if err := p.follow(ctx, &what); err != nil {
		return result, err
	}
	if force {
		if err := p.read(ctx, func() error { return p.catalog.Forget(ctx, catalog.Source{Path: what.Path}) }); err != nil {
			return result, err
		}
	}
	p.catalog.Revisions = catalog.Revisions{}
	err := p.catalog.Use(ctx, catalog.Effort{Progress: progress}, func() error {
		sources, err := p.documentSources()
		result.Files = 0
		for _, source := range sources {
			if disk.Within(what.Path, source.Path) && err == nil {
				var files int
				files, err = p.catalog.Index().CountFiles(source.Path)
				result.Files += files
			}
		}
		return err
	})
	revisions := p.catalog.Revisions
	result.Added, result.Changed, result.Removed = revisions.Added, revisions.Changed, revisions.Removed
	for _, cause := range revisions.Unreadable {
		result.Warnings = append(result.Warnings, cause.Error())
	}
	slices.Sort(result.Warnings)
	if result.Warnings = slices.Compact(result.Warnings); result.Added+result.Changed > 0 && p.store.wantsModel() {
		p.store.wake()
	}
	return result, err
}

// follow adds a path to those of the project, and spells it as the index does.
func (p *Project) follow(ctx context.Context, what *state.Followed) error {
	info, err := os.Stat(what.Path)
	if err == nil && info.IsDir() {
		_, err = os.Stat(what.Path + string(filepath.Separator) + ".") // it may be closed to this user
	}
	if err != nil {
		return fmt.Errorf("cannot ingest %s: %w", what.Path, errors.Unwrap(err))
	}
	what.Path = disk.RealPath(what.Path)
	switch {
	case !info.IsDir() && (!info.Mode().IsRegular() || !document.IsFile(what.Path)):
		return fmt.Errorf("cannot ingest %s: a document is a .md, .markdown or .txt file", what.Path)
	case p.store.Excluded(what.Path):
		return fmt.Errorf("cannot ingest %s: it is in privacy.exclude", what.Path)
	case slices.ContainsFunc(p.store.ownFolders(), func(dir string) bool { return disk.Within(dir, what.Path) }):
		return fmt.Errorf("cannot ingest %s: it is part of Remora's own memory", what.Path)
	}
	return p.editFollowed(ctx, func(all []state.Followed) ([]state.Followed, error) {
		if slices.ContainsFunc(all, func(f state.Followed) bool { return f.Path == what.Path }) {
			return all, nil
		}
		return append(all, *what), disk.MakeDir(p.path(""))
	})
}

// Unfollow takes a folder or file out of the project's memory, and leaves it as it is.
func (p *Project) Unfollow(ctx context.Context, path string) error {
	// A folder that has gone is still named through the links that lead to its parent.
	spellings := []string{disk.RealPath(path), filepath.Join(disk.RealPath(filepath.Dir(filepath.Clean(path))), filepath.Base(path))}
	err := p.editFollowed(ctx, func(all []state.Followed) ([]state.Followed, error) {
		at := slices.IndexFunc(all, func(f state.Followed) bool { return slices.Contains(spellings, f.Path) })
		if at < 0 {
			return nil, fmt.Errorf("%s was not ingested into %s; `remora doctor` lists what was", path, p.Name)
		}
		return slices.Delete(all, at, at+1), nil
	})
	if err != nil {
		return err
	}
	return p.read(ctx, func() error { return nil })
}

// editFollowed applies a change that adds or removes entries.
func (p *Project) editFollowed(ctx context.Context, edit func([]state.Followed) ([]state.Followed, error)) error {
	unlock, err := p.store.lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	before, err := p.store.State.Followed(p.Name)
	if err != nil {
		return err
	}
	after, err := edit(before)
	if err != nil || len(after) == len(before) {
		return err
	}
	return p.store.State.PutFollowed(p.Name, after)
}

// adoptDocuments takes over what another project follows.
func (p *Project) adoptDocuments(ctx context.Context, former *Project) error {
	theirs, err := p.store.State.Followed(former.Name)
	if err != nil {
		return err
	}
	if err := p.editFollowed(ctx, func(all []state.Followed) ([]state.Followed, error) {
		for _, f := range theirs {
			if !slices.ContainsFunc(all, func(own state.Followed) bool { return own.Path == f.Path }) {
				all = append(all, f)
			}
		}
		return all, disk.MakeDir(p.path(""))
	}); err != nil {
		return err
	}
	return errors.Join(p.store.State.PutFollowed(former.Name, nil), disk.MoveAll(former.pulledDir(), p.pulledDir()))
}

// pulledDir holds the documents that were pulled down from a remote.
func (p *Project) pulledDir() string { return p.path("pulled") }

// ownFolders hold notes, which must not come back as documents once they are superseded.
func (s *Store) ownFolders() []string {
	dirs := []string{disk.RealPath(s.Home)}
	for _, settings := range s.Config.Projects {
		if settings.NotesDir != "" {
			dirs = append(dirs, s.configured(settings.NotesDir))
		}
	}
	return dirs
}

// documentSources gives each file to the innermost path that holds it, so that none is indexed twice.
func (p *Project) documentSources() (sources []catalog.Source, err error) {
	if disk.Exists(p.pulledDir()) {
		sources = append(sources, catalog.Source{Path: p.pulledDir(), Shelf: index.Documents})
	}
	followed, err := p.store.State.Followed(p.Name)
	if len(followed) == 0 {
		return sources, err
	}
	barred := p.store.ownFolders()
	for _, path := range p.store.Config.Privacy.Exclude {
		barred = append(barred, p.store.configured(path))
	}
	except := slices.Clone(barred)
	for _, f := range followed {
		except = append(except, f.Path)
	}
	for _, f := range followed {
		if !slices.ContainsFunc(barred, func(dir string) bool { return disk.Within(dir, f.Path) }) {
			sources = append(sources, catalog.Source{Path: f.Path, Shelf: index.Documents, Except: slices.Concat(except, f.Except)})
		}
	}
	return sources, err
}

// documentFilter treats sections as history treats turns.
func (s *Store) documentFilter() document.Filter {
	privacy := s.Config.Privacy
	return document.Filter{
		Version: fmt.Sprintf("%q %t", privacy.Words, privacy.OnMatch == config.Skip),
		Scrub:   func(text string) string { return redact.Text(inject.Strip(text)) },
		Screen: func(text string) (string, bool) {
			masked, found := redact.Words(text, privacy.Words)
			return masked, !found || privacy.OnMatch != config.Skip
		},
	}
}

func (p *Project) countDocuments(stats *Stats) error {
	sources, err := p.documentSources()
	if err != nil {
		return err
	}
	totals, err := p.catalog.Index().Totals()
	stats.Documents, stats.Sections = 0, totals[index.Documents].Items
	for _, source := range sources {
		files, failure := p.catalog.Index().CountFiles(source.Path)
		stats.Documents, err = stats.Documents+files, errors.Join(err, failure)
	}
	return err
}
