package store

import (
	"fmt"

	"github.com/cespare/xxhash/v2"

	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/store/index"
	"github.com/remora/remora/internal/store/internal/catalog"
	"github.com/remora/remora/internal/system/disk"
)

// ListOnce is for work that uses the store many times. Until it ends, a folder of notes is listed again only after an
// Update, or when a file comes, goes or is replaced. A note that is edited in place meanwhile may fail to load.
func (s *Store) ListOnce() (end func()) {
	s.listings = catalog.Listings{}
	return func() { s.listings = nil }
}

// File is a path, with the stamp that it had when it was listed.
type File = catalog.File

// NoteFiles lists the files of a project's own notes.
func (s *Store) NoteFiles(p Project) ([]File, error) {
	return s.listings.Files(p.NoteSource(memory.Personal))
}

// Stamp changes whenever a file on one of a project's shelves does, or anything is deleted or linked to a note.
// It reads none of them. A hurried store gives no proof, since its Views may be behind the files.
func (s *Store) Stamp(p Project, shelf index.Shelf) disk.Stamp {
	sources, err := s.sources(p)
	if err != nil || s.options.Hurry {
		return disk.Unsettled
	}
	sum := xxhash.New()
	fmt.Fprintln(sum, s.tombstones.Size(), s.origins.Size())
	for _, source := range sources {
		if source.Shelf != shelf {
			continue
		}
		stamp := s.listings.Stamp(source)
		if stamp == disk.Unsettled {
			return stamp
		}
		fmt.Fprintln(sum, source.Path, stamp)
	}
	return disk.Stamp(sum.Sum64() | 1)
}
