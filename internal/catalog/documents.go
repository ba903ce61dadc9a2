package catalog

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/remora/remora/internal/disk"
	"github.com/remora/remora/internal/document"
	"github.com/remora/remora/internal/index"
)

const (
	// LastingLabel is on the sections that hold standing facts.
	LastingLabel = "#lasting"
	// DailyLabel is on the other sections of daily logs.
	DailyLabel = "#daily"
)

// Section is a section with the document that it is part of.
type Section struct {
	document.Section
	Document *document.Document
}

// Revisions counts what refreshes have done to documents.
type Revisions struct {
	Added, Changed, Removed int
	// Unreadable says why files were left out.
	Unreadable []error
}

func (u *update) document(file index.File) error {
	d, err := document.Read(file.Path, u.catalog.Filter)
	switch revisions := &u.catalog.Revisions; {
	case err != nil:
		revisions.Unreadable = append(revisions.Unreadable, err)
		file.Sum = 0
		u.restart(&file)
		return nil //nolint:nilerr // One unreadable file must not hide the rest; ingest and doctor name it.
	case file.Sum == d.Sum:
		u.PutFile(&file)
		return nil
	case SectionsOf(file) < 0:
		revisions.Added++
	default:
		revisions.Changed++
	}
	u.restart(&file)
	file.Sum, file.Indexed = d.Sum, 1+int64(len(d.Sections))
	u.PutFile(&file)
	for sections := range slices.Chunk(d.Sections, index.GroupSize) {
		group := u.NewGroup(file, index.Documents, "")
		for _, section := range sections {
			u.Add(group, sectionEntry(d, section))
		}
	}
	return nil
}

func sectionEntry(d document.Document, section document.Section) index.Entry {
	entry := index.Entry{Item: index.Item{ID: section.ID, Time: d.Time.Unix(), Digest: Digest(section.Body)}}
	words := slices.Concat(d.Keywords, section.Headings, []string{section.Body})
	if !d.Daily && !slices.Contains(section.Headings, d.Title) {
		words = append(words, d.Title)
	}
	entry.Text = strings.Join(words, "\n")
	switch {
	case section.Lasting:
		entry.Labels = []string{LastingLabel}
	case d.Daily:
		entry.Labels = []string{DailyLabel}
	}
	return entry
}

// loadSection refuses a file that has changed anywhere, since a later line may take back an earlier one.
func (c *Catalog) loadSection(item index.Item) (Record, error) {
	d, read := c.documents[item.Path]
	if !read && c.follows(item) {
		file, err := c.ix.File(item.Folder, item.Path)
		if err != nil {
			return Record{}, err
		}
		if now, err := document.Read(item.Path, c.Filter); err == nil && now.Sum == file.Sum {
			d = &now
		} else {
			c.outdated = append(c.outdated, file)
		}
		if c.documents == nil {
			c.documents = map[string]*document.Document{}
		}
		c.documents[item.Path] = d
	}
	if d != nil {
		if at := slices.IndexFunc(d.Sections, func(s document.Section) bool { return s.ID == item.ID }); at >= 0 {
			return Record{Item: item, Text: d.Sections[at].Text(), Section: &Section{d.Sections[at], d}}, nil
		}
	}
	return Record{}, errors.New(item.Path)
}

// follows is false for a file that has been excluded since a refresh last listed its folder.
func (c *Catalog) follows(item index.Item) bool {
	return slices.ContainsFunc(c.followed, func(source Source) bool {
		return source.Path == item.Folder && !slices.ContainsFunc(source.Except, func(path string) bool {
			return len(path) > len(source.Path) && disk.Within(path, item.Path)
		})
	})
}

// revisit indexes again just the documents that Load has found outdated. It is
// how a hurried refresh, which never lists their folders, follows an edit.
func (c *Catalog) revisit(ctx context.Context, effort Effort) error {
	outdated := c.outdated
	if c.outdated = nil; len(outdated) == 0 || !effort.Hurry {
		return nil
	}
	effort.Behind() // their neighbours may have changed too
	ctx, cancel := context.WithTimeout(ctx, hurriedWait)
	defer cancel()
	unlock, err := c.Lock(ctx)
	if errors.Is(err, disk.ErrBusy) {
		return nil
	}
	if err != nil {
		return err
	}
	defer unlock()
	var due []index.File
	var bytes int64
	for _, file := range outdated {
		if file, err = c.ix.File(file.Folder, file.Path); err != nil {
			return err
		}
		if info, err := os.Stat(file.Path); err == nil {
			bytes += info.Size()
		}
		if file.Stamp = disk.Unsettled; file.ID != 0 && bytes <= hurriedBytes {
			due = append(due, file)
		}
	}
	return c.ix.Update(func(tx *index.Tx) (err error) {
		for _, file := range due {
			tx.PutFolder(file.Folder, index.Folder{})
			err = errors.Join(err, (&update{Tx: tx, catalog: c}).document(file))
		}
		return err
	})
}

// Unreadable says why files and folders of a source of documents are not in the index.
func (c *Catalog) Unreadable(source Source) ([]error, error) {
	found, err := c.list(source)
	if err != nil {
		return nil, err
	}
	files, err := c.ix.Files(source.Path)
	for _, listed := range found.files {
		if SectionsOf(files[listed.path]) >= 0 {
			continue
		}
		if _, err := document.Read(listed.path, c.Filter); err != nil && !errors.Is(err, fs.ErrNotExist) {
			found.closed = append(found.closed, err)
		}
	}
	return found.closed, err
}

// Documents returns the files that have any sections, as of the last refresh.
func (c *Catalog) Documents() (documents []index.File, err error) {
	for _, source := range c.followed {
		files, err := c.ix.Files(source.Path)
		if err != nil {
			return nil, err
		}
		for _, file := range files {
			if SectionsOf(file) > 0 {
				documents = append(documents, file)
			}
		}
	}
	return documents, nil
}

// SectionsOf returns the number of a document's sections, or -1 if it could not be read.
func SectionsOf(file index.File) int { return int(file.Indexed) - 1 }

// Forget drops what is known of a source, so that the next Refresh reads all of it.
func (c *Catalog) Forget(ctx context.Context, source Source) error {
	return c.dropFolder(ctx, source.Path)
}
