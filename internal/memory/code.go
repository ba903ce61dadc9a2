package memory

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"

	"github.com/remora/remora/internal/codebase"
	"github.com/remora/remora/internal/codebase/worktree"
	"github.com/remora/remora/internal/disk"
	"github.com/remora/remora/internal/ident"
	"github.com/remora/remora/internal/index"
)

// Beside a worktree's index lie a file that holds its path, and one that says the worker has something to do there.
const (
	rootFile = "root"
	dueFile  = "due"
)

// CodeHit is what only a chunk of code has.
type CodeHit struct {
	Start int `json:"start"`
	End   int `json:"end"`
	// Parts itemises the score of its file, if that was asked for.
	Parts *codebase.Parts `json:"parts,omitempty"`
}

func (s *Store) codeDir(root string) string {
	return filepath.Join(s.Home, "cache", "code", ident.Derive(20, root))
}

func (s *Store) openCode(root string) (*codebase.Codebase, error) {
	tree, err := worktree.Open(root)
	if err != nil {
		return nil, err
	}
	encoder, _ := s.Encoder() // without one, words alone do
	return &codebase.Codebase{Tree: tree, Dir: s.codeDir(root), Encoder: encoder}, nil
}

// withCode runs work on the project's worktree, and leaves any slow upkeep to the worker.
func (p *Project) withCode(progress Progress, work func(*codebase.Codebase) error) error {
	root := p.Root()
	if root == "" {
		return fmt.Errorf("no folder is known for the project %s; run this in its folder, without --project", p.Name)
	}
	code, err := p.store.openCode(root)
	if err != nil {
		return err
	}
	defer code.Close()
	if path := filepath.Join(code.Dir, rootFile); !disk.Exists(path) {
		if err := disk.Write(path, []byte(root)); err != nil {
			return err
		}
	}
	code.Attention = weigh(p.recentTouches())
	if progress != nil {
		code.Progress = func(done, total int64) { progress("Indexing the code", done, total) }
	}
	err = work(code)
	if unembedded := code.Unembedded(); unembedded || code.Changed() {
		_ = markDue(code.Dir) // the next question tries again
		if unembedded {
			p.store.wake()
		}
	}
	return err
}

// code returns the search's hits in code. Among several projects, one whose folder has gone is passed over.
func (s Search) code(ctx context.Context, projects []*Project) (hits []Hit, err error) {
	for _, p := range projects {
		if !slices.Contains(s.Shelves, index.Code) || len(projects) > 1 && !isWorktree(p.Root()) {
			continue
		}
		var found []codebase.Hit
		if err := p.withCode(s.Progress, func(code *codebase.Codebase) (err error) {
			found, err = code.Search(ctx, s.Query, s.Limit)
			return err
		}); err != nil {
			return nil, err
		}
		for _, f := range found {
			hit := Hit{Type: "code", ID: f.String(), Score: math.Round(f.Score*1000) / 1000, Text: f.Text, Project: p.Name,
				Path: f.Path, CodeHit: &CodeHit{Start: f.Start, End: f.End}, excerpt: f.Excerpt}
			if s.Explain {
				hit.Parts = &f.Parts
			}
			hits = append(hits, hit)
		}
	}
	return hits, nil
}

func isWorktree(root string) bool {
	tree, err := worktree.Open(root)
	return err == nil && tree.Close() == nil && root != ""
}

// codeDirs returns the index folder of each worktree that has been asked about, by its root. It removes those of worktrees that have gone.
func (s *Store) codeDirs() map[string]string {
	dirs := map[string]string{}
	entries, _ := os.ReadDir(filepath.Dir(s.codeDir("")))
	for _, entry := range entries {
		dir := filepath.Join(filepath.Dir(s.codeDir("")), entry.Name())
		if root, err := os.ReadFile(filepath.Join(dir, rootFile)); err == nil && isWorktree(string(root)) {
			dirs[string(root)] = dir
		} else if err == nil {
			_ = os.RemoveAll(dir) // tried again next time
		}
	}
	return dirs
}

// tendCode does the slow upkeep of the worktrees that are due for it.
func (s *Store) tendCode(ctx context.Context, progress Progress) error {
	var errs []error
	for root, dir := range s.codeDirs() {
		if os.Remove(filepath.Join(dir, dueFile)) != nil {
			continue
		}
		code, err := s.openCode(root)
		if err == nil {
			err = errors.Join(code.Tend(ctx, func(done, total int64) {
				if progress != nil {
					progress("Embedding the code in "+filepath.Base(root), done, total)
				}
				s.drainMeanwhile(ctx)
			}), code.Close())
		}
		errs = append(errs, err)
	}
	return errors.Join(errs...)
}

// markCode makes every worktree due for upkeep. With rebuild it discards their indexes.
func (s *Store) markCode(ctx context.Context, rebuild bool) error {
	var errs []error
	for _, dir := range s.codeDirs() {
		if errs = append(errs, markDue(dir)); rebuild {
			errs = append(errs, (&codebase.Codebase{Dir: dir}).Reset(ctx))
		}
	}
	return errors.Join(errs...)
}

func markDue(dir string) error { return os.WriteFile(filepath.Join(dir, dueFile), nil, disk.FileMode) }
