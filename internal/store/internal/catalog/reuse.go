package catalog

import (
	"slices"
	"time"

	"github.com/remora/remora/internal/store/index"
	"github.com/remora/remora/internal/system/disk"
)

// Listings keeps what was found in folders of notes, by path, until a file comes, goes or is replaced there.
// So it misses edits in place. A nil one keeps nothing.
type Listings map[string]listing

func (kept Listings) list(source Source) (listing, error) {
	if kept == nil || source.Shelf != index.Notes {
		return list(source, "")
	}
	if found, ok := kept[source.Path]; ok && !slices.ContainsFunc(found.watched, File.changed) {
		return found, nil
	}
	if folderStamp(source.Path) == disk.Unsettled {
		time.Sleep(disk.Tick) // or else this listing could not be used again
	}
	found, err := list(source, "")
	if delete(kept, source.Path); err == nil && found.Listing != disk.Unsettled {
		kept[source.Path] = found
	}
	return found, err
}

func (f File) changed() bool { return !f.Stamp.Same(folderStamp(f.Path)) }

// Files lists a source's.
func (kept Listings) Files(source Source) ([]File, error) {
	found, err := kept.list(source)
	files := make([]File, len(found.files))
	for i, file := range found.files {
		files[i] = File{file.path, file.stamp}
	}
	return files, err
}

// Stamp changes whenever a source's folder or any of its files does.
func (kept Listings) Stamp(source Source) disk.Stamp {
	found, err := kept.list(source)
	if err != nil || found.Stamp == disk.Unsettled || found.Listing == disk.Unsettled {
		return disk.Unsettled
	}
	return found.Listing ^ found.Stamp<<1
}
