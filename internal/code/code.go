// Package code searches a project's worktree and answers questions about it.
package code

import (
	"context"
	"fmt"
	"path/filepath"

	"github.com/remora/remora/internal/code/codebase"
	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/model"
	"github.com/remora/remora/internal/store"
	"github.com/remora/remora/internal/system/config"
	"github.com/remora/remora/internal/system/disk"
	"github.com/remora/remora/internal/system/git/worktree"
	"github.com/remora/remora/internal/system/ident"
)

// Reader reads the worktrees of one store's projects.
type Reader struct {
	Store *store.Store
	// CacheDir holds a folder for each worktree's index.
	CacheDir string
	Limits   config.Ask
	Embedder *model.Embedder
	Models   model.Connector
	FileUse  FileUse
	// WakeWorker asks for Upkeep to be run.
	WakeWorker func()
}

// Beside a worktree's index lie a file that holds its path, and one that says the worker has something to do there.
const (
	rootFile = "root"
	dueFile  = "due"
)

func (r Reader) indexDir(root string) string {
	return filepath.Join(r.CacheDir, ident.Derive(20, root))
}

func (r Reader) open(root string) (*codebase.Codebase, error) {
	tree, err := worktree.Open(root)
	if err != nil {
		return nil, err
	}
	encoder, _ := r.Embedder.Open() // without one, words alone do
	return &codebase.Codebase{Tree: tree, Dir: r.indexDir(root), Encoder: encoder}, nil
}

// withCode runs work on the project's worktree, and leaves any slow upkeep to the worker.
func (r Reader) withCode(p store.Project, progress memory.Progress, work func(*codebase.Codebase) error) error {
	if p.Root == "" {
		return fmt.Errorf("no folder is known for the project %s; run this in its folder, without --project", r.Store.Title(p.Name))
	}
	code, err := r.open(p.Root)
	if err != nil {
		return err
	}
	defer code.Close()
	if path := filepath.Join(code.Dir, rootFile); !disk.Exists(path) {
		if err := disk.Write(path, []byte(p.Root)); err != nil {
			return err
		}
	}
	code.Attention, code.Progress = r.FileUse.weights(p.Root), progress.Of("Indexing the code")
	err = work(code)
	unembedded := code.Unembedded()
	if unembedded || code.Changed() {
		_ = markDue(code.Dir) // the next question tries again
	}
	if unembedded {
		r.WakeWorker()
	}
	return err
}

// Search returns the best chunks of a project's code.
func (r Reader) Search(ctx context.Context, p store.Project, query string, limit int, progress memory.Progress) (hits []codebase.Hit, err error) {
	err = r.withCode(p, progress, func(code *codebase.Codebase) (err error) {
		hits, err = code.Search(ctx, query, limit)
		return err
	})
	return hits, err
}

// IsWorktree reports whether there is code to read at root.
func IsWorktree(root string) bool {
	tree, err := worktree.Open(root)
	return err == nil && tree.Close() == nil && root != ""
}
