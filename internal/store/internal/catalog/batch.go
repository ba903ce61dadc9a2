package catalog

import (
	"math"
	"slices"
	"strings"

	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/store/index"
	"github.com/remora/remora/internal/system/disk"
)

// One transaction reads about this much, after which other writers get their turn.
const batchBytes = 6 << 20

// Batch is some of a source's changes, read but not yet indexed. Until Commit
// succeeds the same changes come up again, so what must follow from them is done before that.
type Batch struct {
	// Written holds the notes that are new or changed.
	Written []memory.Note
	// Removed holds the notes whose files have gone from a folder that still exists.
	Removed []index.Item
	// Emptied says that it has no file left.
	Emptied bool
	// Last is false if more changes wait.
	Last bool
	// Done and Total say how many of the source's files are up to date after this batch.
	Done, Total int64
	// Documents is counted by Commit.
	Documents DocumentChanges

	catalog *Catalog
	effort  Effort
	listing listing
	due     []index.File
	gone    map[string]index.File
	// notes holds what was read of the due files, by path, and written the paths of Written, by id.
	notes   map[string]readNote
	written map[string][]string
	tx      *index.Tx
}

// NextBatch reads a source's next changes.
func (c *Catalog) NextBatch(source Source, effort Effort) (*Batch, error) {
	b, err := c.compare(source, effort)
	if _, kept := c.Listings[source.Path]; err == nil && kept && b.overlooks() {
		clear(c.Listings)
		b, err = c.compare(source, effort)
	}
	if err == nil && source.Shelf == index.Notes {
		err = b.readNotes()
	}
	return b, err
}

func (c *Catalog) compare(source Source, effort Effort) (b *Batch, err error) {
	b = &Batch{catalog: c, effort: effort}
	if b.listing, err = c.list(source); err != nil {
		return nil, err
	}
	if b.gone, err = c.ix.Files(source.name()); err != nil {
		return nil, err
	}
	b.pickFiles()
	return b, nil
}

// pickFiles chooses the files that are due, and takes all that still exist out of gone.
func (b *Batch) pickFiles() {
	source, files := b.listing.source, b.listing.files
	slices.SortFunc(files, func(a, b listed) int { return strings.Compare(a.path, b.path) })
	var bytes int64
	b.Last, b.Emptied = true, len(files) == 0
	for i, found := range files {
		found.path = source.inIndex(found.path)
		file := b.gone[found.path]
		delete(b.gone, found.path)
		if file.Stamp.Same(found.stamp) {
			continue
		}
		unread := found.size
		if shelves[source.Shelf].appended && file.Indexed <= found.size {
			unread -= file.Indexed
		}
		// Files that are only unsettled come up again at once, so they must not use up the batch.
		if file.ID == 0 || file.Stamp != disk.Unsettled || found.stamp != disk.Unsettled {
			if bytes > batchBytes || b.effort.TimeLimited && bytes+unread > limitedBytes {
				b.Last = false
				continue
			}
			bytes += unread
		}
		file.Folder, file.Path, file.Stamp = source.name(), found.path, found.stamp
		b.due = append(b.due, file)
		b.Done, b.Total = int64(i+1), int64(len(files))
	}
}

// overlooks reports whether a file that seems gone is there. Not every file system
// stamps its folders, and a listing that was kept too long must not pass for a deletion.
func (b *Batch) overlooks() bool {
	for path := range b.gone {
		if disk.Exists(b.catalog.Locate(path)) {
			return true
		}
	}
	return false
}

// Commit records the batch in the index.
func (b *Batch) Commit() error {
	source, folder := b.listing.source, b.listing.Folder
	if !b.Last {
		folder = index.Folder{}
	}
	if source.Shelf == index.Documents {
		b.Documents = DocumentChanges{Removed: len(b.gone), Unreadable: b.listing.closed}
	}
	mergeBytes := math.MaxInt
	if b.effort.TimeLimited {
		mergeBytes = limitedBytes / 16
	}
	return b.catalog.ix.Update(func(tx *index.Tx) error {
		b.tx = tx
		for _, file := range b.gone {
			tx.DropFile(file)
		}
		for _, file := range b.due {
			if err := shelves[source.Shelf].index(b, file); err != nil {
				return err
			}
		}
		tx.PutFolder(source.name(), folder)
		tx.Merge(index.Lazily, mergeBytes)
		return nil
	})
}

// Empty reports whether there was no time for any of the changes.
func (b *Batch) Empty() bool { return len(b.due) == 0 && !b.Last }

// restart forgets what a file held, so that it can be read from its start.
func (b *Batch) restart(file *index.File) {
	if file.ID != 0 {
		b.tx.DropFile(*file)
	}
	file.ID, file.Indexed = 0, 0
	b.tx.PutFile(file)
}
