package catalog

import (
	"context"
	"errors"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/remora/remora/internal/disk"
	"github.com/remora/remora/internal/document"
	"github.com/remora/remora/internal/history"
	"github.com/remora/remora/internal/index"
	"github.com/remora/remora/internal/note"
)

// Effort is how much a refresh may spend.
type Effort struct {
	// Skim trusts a folder whose own stamp is unchanged, and so misses files that were edited in place.
	Skim bool
	// Hurry skips what would take long, or wait long for another writer. Behind is called when it does.
	Hurry  bool
	Behind func()
	// Progress, if set, is told how many of a source's files are up to date.
	Progress func(done, total int64)
}

const (
	hurriedWait  = 150 * time.Millisecond
	hurriedBytes = 2 << 20
	hurriedFiles = 200
	// One transaction reads about this much, after which other writers get their turn.
	batchBytes = 6 << 20
)

// shelf is what differs between kinds of file.
type shelf struct {
	holds func(name string) bool
	// update indexes a file that is new or may have changed.
	update func(u *update, file index.File) error
	// appended files grow without their folder's stamp changing, and only their tails are read.
	appended bool
	// foreign folders are the user's own: too large to list in a hurry, and not always open to Remora.
	foreign bool
}

var shelves = [...]shelf{
	index.Notes:     {holds: note.IsFile, update: (*update).note},
	index.Turns:     {holds: history.IsFile, update: (*update).history, appended: true},
	index.Documents: {holds: document.IsFile, update: (*update).document, foreign: true},
}

// update is one transaction of a refresh.
type update struct {
	*index.Tx
	Changes
	catalog *Catalog
}

// Refresh brings the index up to date with the files. It takes the lock only if something changed.
func (c *Catalog) Refresh(ctx context.Context, effort Effort) error {
	if err := c.open(); err != nil {
		return err
	}
	c.closeFiles()
	known, err := c.ix.Folders()
	if err != nil {
		return err
	}
	// Asked second, so that a folder which another process has just indexed is not taken for a dropped one.
	c.followed, err = c.Followed()
	if err := errors.Join(err, c.revisit(ctx, effort)); err != nil {
		return err
	}
	for _, source := range slices.Concat(c.Sources, c.followed) {
		before, indexed := known[source.name()]
		delete(known, source.name())
		if effort.Hurry && shelves[source.Shelf].foreign {
			if !indexed {
				effort.Behind()
			}
			continue
		}
		if effort.Skim && !shelves[source.Shelf].appended && !source.Shared && before.Stamp.Same(folderStamp(source.Path)) {
			continue
		}
		now, err := c.list(source)
		if err != nil {
			return err
		}
		if now.matches(before) {
			continue
		}
		if err := c.catchUp(ctx, source, effort); err != nil {
			return err
		}
	}
	for path := range known {
		if effort.Hurry {
			if files, err := c.ix.CountFiles(path); err == nil && files > hurriedFiles {
				effort.Behind()
				continue
			}
		}
		if err := c.dropFolder(ctx, path); err != nil {
			return err
		}
	}
	return nil
}

func (c *Catalog) catchUp(ctx context.Context, source Source, effort Effort) error {
	if effort.Hurry {
		wait := hurriedWait
		if shelves[source.Shelf].appended {
			wait = time.Millisecond // whoever has the lock is indexing these turns, and none is needed at once
		}
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, wait)
		defer cancel()
	}
	for {
		done, err := c.step(ctx, source, effort)
		if effort.Hurry && (errors.Is(err, disk.ErrBusy) || err == nil && !done) {
			effort.Behind()
			return nil
		}
		if done || err != nil {
			return err
		}
	}
}

// step indexes one batch of a source's changes, and reports whether that was the last.
func (c *Catalog) step(ctx context.Context, source Source, effort Effort) (done bool, err error) {
	unlock, err := c.Lock(ctx)
	if err != nil {
		return false, err
	}
	defer unlock()
	if err := c.open(); err != nil {
		return false, err
	}
	now, err := c.list(source)
	if err != nil {
		return false, err
	}
	gone, err := c.ix.Files(source.name())
	if err != nil {
		return false, err
	}
	due, done := plan(source, now.files, gone, effort)
	if len(due) == 0 && !done {
		return false, nil
	}
	u := update{catalog: c}
	if source.Shelf == index.Documents {
		c.Revisions.Removed += len(gone)
		c.Revisions.Unreadable = append(c.Revisions.Unreadable, now.closed...)
	}
	err = c.ix.Update(func(tx *index.Tx) error {
		u.Tx = tx
		for _, file := range gone {
			if dropped := tx.DropFile(file); source.Shelf == index.Notes && now.Stamp != absent {
				u.Removed = append(u.Removed, dropped...)
			}
		}
		for _, file := range due {
			if err := shelves[source.Shelf].update(&u, file); err != nil {
				return err
			}
		}
		if !done {
			now.Folder = index.Folder{}
		}
		tx.PutFolder(source.name(), now.Folder)
		if effort.Hurry {
			tx.Merge(index.Lazily, hurriedBytes/16)
		} else {
			tx.Merge(index.Lazily, math.MaxInt)
		}
		if len(u.Written)+len(u.Removed) == 0 {
			return nil
		}
		u.Holding = tx.ItemsWithID
		return c.Changed(u.Changes)
	})
	if effort.Progress != nil && len(due) > 0 {
		last := slices.IndexFunc(now.files, func(f listed) bool { return f.path == due[len(due)-1].Path })
		effort.Progress(int64(last+1), int64(len(now.files)))
	}
	return done, err
}

// plan picks the files of one batch, and takes all that still exist out of known.
func plan(source Source, files []listed, known map[string]index.File, effort Effort) (due []index.File, all bool) {
	slices.SortFunc(files, func(a, b listed) int { return strings.Compare(a.path, b.path) })
	var bytes int64
	all = true
	for _, found := range files {
		found.path = source.inIndex(found.path)
		file := known[found.path]
		delete(known, found.path)
		if file.Stamp.Same(found.stamp) {
			continue
		}
		unread := found.size
		if shelves[source.Shelf].appended && file.Indexed <= found.size {
			unread -= file.Indexed
		}
		// Files that are only unsettled come up again at once, so they must not use up the batch.
		if file.ID == 0 || file.Stamp != disk.Unsettled || found.stamp != disk.Unsettled {
			if bytes > batchBytes || effort.Hurry && bytes+unread > hurriedBytes {
				all = false
				continue
			}
			bytes += unread
		}
		file.Folder, file.Path, file.Stamp = source.name(), found.path, found.stamp
		due = append(due, file)
	}
	return due, all
}

func (c *Catalog) dropFolder(ctx context.Context, path string) error {
	unlock, err := c.Lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	files, err := c.ix.Files(path)
	if err != nil {
		return err
	}
	return c.ix.Update(func(tx *index.Tx) error {
		for _, file := range files {
			tx.DropFile(file)
		}
		tx.DropFolder(path)
		return nil
	})
}

// restart forgets what a file held, so that it can be read from its start.
func (u *update) restart(file *index.File) {
	if file.ID != 0 {
		u.DropFile(*file)
	}
	file.ID, file.Indexed = 0, 0
	u.PutFile(file)
}
