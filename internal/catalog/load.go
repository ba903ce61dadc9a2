package catalog

import (
	"errors"
	"fmt"
	"os"

	"github.com/remora/remora/internal/history"
	"github.com/remora/remora/internal/index"
	"github.com/remora/remora/internal/note"
)

// Record is an item with its content, as its file holds it now.
type Record struct {
	index.Item
	Text string
	// Note, Turn or Section is set, according to the item's shelf.
	Note    *note.Note
	Turn    *history.Turn
	Section *Section
}

// Load reads an item from its file. The error wraps ErrOutdated if the file has changed or gone.
func (c *Catalog) Load(item index.Item) (Record, error) {
	record, err := c.read(item)
	if err != nil {
		return Record{}, fmt.Errorf("%w: %w", ErrOutdated, err)
	}
	return record, nil
}

func (c *Catalog) read(item index.Item) (Record, error) {
	if item.Shelf == index.Documents {
		return c.loadSection(item)
	}
	if item.Shelf == index.Notes {
		record, err := c.LoadNote(item)
		if err == nil && record.Digest != item.Digest {
			err = errors.New(item.Path)
		}
		return record, err
	}
	file, err := c.file(item.Path)
	if err != nil {
		return Record{}, err
	}
	turn, err := history.ReadAt(file, history.Span{Offset: item.Offset, Size: item.Size}, item.ID)
	return Record{Item: item, Text: turn.Text, Turn: &turn}, err
}

// LoadNote reads a note as its file is now, even if that is not what was indexed.
func (c *Catalog) LoadNote(item index.Item) (Record, error) {
	n, err := note.Read(c.Locate(item.Path))
	item.Digest = Digest(n.Text)
	return Record{Item: item, Text: n.Text, Note: &n}, err
}

func (c *Catalog) file(path string) (*os.File, error) {
	if file := c.files[path]; file != nil {
		return file, nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	if c.files == nil {
		c.files = map[string]*os.File{}
	}
	c.files[path] = file
	return file, nil
}

// LoadAll loads items, in order, and leaves out those that are outdated.
func (c *Catalog) LoadAll(items []index.Item) []Record {
	records := make([]Record, 0, len(items))
	for _, item := range items {
		if record, err := c.Load(item); err == nil {
			records = append(records, record)
		}
	}
	return records
}

// Labelled returns the items of a shelf that have a label, in the order they were indexed.
func (c *Catalog) Labelled(shelf index.Shelf, label string) ([]index.Item, error) {
	lists, err := c.ix.Postings(shelf, []string{label})
	if err != nil || len(lists[0]) == 0 {
		return nil, err
	}
	docs := make([]index.Doc, len(lists[0]))
	for i, posting := range lists[0] {
		docs[i] = posting.Doc()
	}
	return c.ix.Items(docs)
}
