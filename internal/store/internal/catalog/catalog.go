// Package catalog compares a project's index with its files, indexes what differs, and loads what the index finds.
// It takes no lock and changes no file but the index: the store decides when each step may run.
package catalog

import (
	"os"

	"github.com/remora/remora/internal/store/commit"
	"github.com/remora/remora/internal/store/document"
	"github.com/remora/remora/internal/store/index"
	"github.com/remora/remora/internal/store/internal/history"
	"github.com/remora/remora/internal/store/note"
	"github.com/remora/remora/internal/system/ahead"
	"github.com/remora/remora/internal/text/analyze"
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

// shelf is what differs between types of item.
type shelf struct {
	holds func(name string) bool
	// index records a file that is new or may have changed, and load reads one of its items.
	index func(b *Batch, file index.File) error
	load  func(c *Catalog, item index.Item) (Record, error)
	// appended files grow without their folder's stamp changing, and only their tails are read.
	appended bool
	// foreign folders hold what comes from outside: too large to list in a hurry, and not always open to Remora.
	foreign bool
}

var shelves = [...]shelf{
	index.Notes:     {holds: note.IsFile, index: (*Batch).indexNote, load: (*Catalog).loadIndexedNote},
	index.Turns:     {holds: history.IsFile, index: (*Batch).indexHistory, load: (*Catalog).loadTurn, appended: true},
	index.Documents: {holds: document.IsFile, index: (*Batch).indexDocument, load: (*Catalog).loadSection, foreign: true},
	index.Commits:   {holds: commit.IsFile, index: (*Batch).indexCommits, load: (*Catalog).loadCommit, foreign: true},
}

// Catalog is the index of a set of folders. It is not safe for concurrent use.
type Catalog struct {
	// Path is the index's file.
	Path     string
	Sources  []Source
	Filter   document.Filter
	Listings Listings

	ix     *index.Index
	opened os.FileInfo
	// opening waits for what OpenAhead began.
	opening func() *index.Index
	// analyzer outlives a batch for the sake of its cache.
	analyzer analyze.Analyzer
	files    map[string]*os.File
	// documents holds those loaded since Open, and nil for those that had been edited, which edited lists.
	documents map[string]*document.Document
	edited    []index.File
}

// Index returns the index that Open opened, or nil.
func (c *Catalog) Index() *index.Index { return c.ix }

// Open makes sure that the index in use is the one now at Path, and that files are read afresh.
func (c *Catalog) Open() (err error) {
	c.CloseFiles()
	c.takeOpening()
	current, _ := os.Stat(c.Path)
	if c.ix != nil && os.SameFile(current, c.opened) {
		return nil
	}
	_ = c.Close() // its file has gone
	c.opened = current
	c.ix, err = index.Open(c.Path)
	return err
}

// OpenAhead starts to open the index, for a call of Open that is about to come. That meets any failure again.
func (c *Catalog) OpenAhead() {
	if path := c.Path; c.ix == nil && c.opening == nil {
		c.opened, _ = os.Stat(path)
		c.opening = ahead.Start(func() *index.Index {
			ix, _ := index.Open(path)
			return ix
		})
	}
}

func (c *Catalog) takeOpening() {
	if wait := c.opening; wait != nil {
		c.opening = nil
		c.ix = wait()
	}
}

// Reset empties the index, so that every file is read again.
func (c *Catalog) Reset() (err error) {
	_ = c.Close() // its file is about to go
	c.ix, err = index.Create(c.Path)
	c.opened, _ = os.Stat(c.Path)
	return err
}

// Repair is Reset, unless another process has replaced the index since this one looked.
func (c *Catalog) Repair() error {
	if current, err := os.Stat(c.Path); err == nil && !os.SameFile(current, c.opened) && c.Open() == nil {
		return nil
	}
	return c.Reset()
}

// Close releases the catalog's files. It may be opened again afterwards.
func (c *Catalog) Close() error {
	c.CloseFiles()
	if c.takeOpening(); c.ix == nil {
		return nil
	}
	ix := c.ix
	c.ix = nil
	return ix.Close()
}

// CloseFiles releases the files that items were loaded from.
func (c *Catalog) CloseFiles() {
	for _, file := range c.files {
		_ = file.Close()
	}
	c.files, c.documents = nil, nil
}
