// Package catalog keeps a project's index in step with its files, and loads what the index finds.
package catalog

import (
	"context"
	"errors"
	"os"
	"slices"
	"sync"

	"github.com/remora/remora/internal/document"
	"github.com/remora/remora/internal/index"
	"github.com/remora/remora/internal/note"
)

// Source is a folder whose files go on one shelf, or a single file.
type Source struct {
	Path  string
	Shelf index.Shelf
	// Except holds the paths below it that are left out.
	Except []string
	// Shared marks the one folder of notes that comes with a repository.
	Shared bool
}

// Changes is what a refresh learned about notes.
type Changes struct {
	Written []note.Note
	// Removed holds the notes whose files have gone from a folder that still exists.
	Removed []index.Item
	// Holding returns the items that have an id, with these changes made.
	Holding func(id string) ([]index.Item, error)
}

// Catalog is the index of a set of folders. It is not safe for concurrent use.
type Catalog struct {
	// Path is the index's file.
	Path    string
	Sources []Source
	// Followed returns the sources of documents, which another process may change at any time.
	Followed func() ([]Source, error)
	Filter   document.Filter
	// Revisions grows with each refresh, until its reader empties it.
	Revisions Revisions
	// Lock excludes other writers. It must let its holder take it again.
	Lock func(context.Context) (unlock func(), err error)
	// Changed is called with the lock held and before the commit, so it must not use the index.
	// After its failure or a crash, the same changes come up again.
	Changed func(Changes) error

	ix     *index.Index
	opened os.FileInfo
	files  map[string]*os.File
	// documents holds those loaded since the last refresh, and nil for those that were outdated.
	documents map[string]*document.Document
	outdated  []index.File
	followed  []Source
}

// Index returns the index that the last Refresh opened.
func (c *Catalog) Index() *index.Index {
	return c.ix
}

// Use refreshes the index and calls work. If the index turns out to be damaged it is rebuilt,
// and work is called again.
func (c *Catalog) Use(ctx context.Context, effort Effort, work func() error) error {
	attempt := func() error {
		if err := c.Refresh(ctx, effort); err != nil {
			return err
		}
		return work()
	}
	err := attempt()
	if index.Unusable(err) {
		if err = c.replace(ctx); err == nil {
			err = attempt()
		}
	}
	return err
}

// Peek is Use for work that changes nothing. Looking for files that were edited in place takes
// as long as a search, so it goes on beside work, which is called again if there are any.
func (c *Catalog) Peek(ctx context.Context, effort Effort, work func() error) error {
	if effort.Skim {
		return c.Use(ctx, effort, work)
	}
	followed, err := c.Followed()
	if err != nil {
		return err
	}
	sources := slices.Concat(c.Sources, followed)
	listings := make([]listing, len(sources))
	var looking sync.WaitGroup
	looking.Go(func() {
		for i, source := range sources {
			listings[i], _ = c.list(source) // one that failed matches nothing
		}
	})
	skimming := effort
	skimming.Skim = true
	var known map[string]index.Folder
	err = c.Use(ctx, skimming, func() (err error) {
		if known, err = c.ix.Folders(); err != nil {
			return err
		}
		return work()
	})
	if looking.Wait(); err != nil || !slices.ContainsFunc(listings, func(now listing) bool { return !now.matches(known[now.source.name()]) }) {
		return err
	}
	return c.Use(ctx, effort, work)
}

// Compact makes the index quicker to search, at the cost of rewriting some of it.
func (c *Catalog) Compact(ctx context.Context) error {
	const mostBytes = 64 << 20 // other writers wait meanwhile
	unlock, err := c.Lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	return c.ix.Update(func(tx *index.Tx) error {
		tx.Merge(index.Eagerly, mostBytes)
		return nil
	})
}

// Reset empties the index, so that the next Refresh reads every file.
func (c *Catalog) Reset(ctx context.Context) error {
	unlock, err := c.Lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	_ = c.Close() // its file is about to go
	c.ix, err = index.Create(c.Path)
	c.opened, _ = os.Stat(c.Path)
	return err
}

// replace is Reset, unless another process has replaced the index since this one looked.
func (c *Catalog) replace(ctx context.Context) error {
	unlock, err := c.Lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	if current, err := os.Stat(c.Path); err == nil && !os.SameFile(current, c.opened) && c.open() == nil {
		return nil
	}
	return c.Reset(ctx)
}

// open makes sure that the index in use is the one now at Path.
func (c *Catalog) open() (err error) {
	current, _ := os.Stat(c.Path)
	if c.ix != nil && os.SameFile(current, c.opened) {
		return nil
	}
	_ = c.Close() // its file has gone
	c.opened = current
	c.ix, err = index.Open(c.Path)
	return err
}

// Close releases the catalog's files. It may be used again afterwards.
func (c *Catalog) Close() error {
	c.closeFiles()
	if c.ix == nil {
		return nil
	}
	ix := c.ix
	c.ix = nil
	return ix.Close()
}

func (c *Catalog) closeFiles() {
	for _, file := range c.files {
		_ = file.Close()
	}
	c.files, c.documents = nil, nil
}

// ErrOutdated means that an item's file no longer holds what was indexed.
var ErrOutdated = errors.New("the file has changed since it was indexed")
