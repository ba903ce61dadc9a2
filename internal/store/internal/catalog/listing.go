package catalog

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/remora/remora/internal/store/index"
	"github.com/remora/remora/internal/system/disk"
)

// absent is the stamp of a folder that does not exist. Real stamps are odd.
const absent disk.Stamp = 2

type listed struct {
	path  string
	stamp disk.Stamp
	size  int64
}

type listing struct {
	index.Folder
	source Source
	files  []listed
	// closed says why subfolders of documents could not be listed.
	closed []error
	// watched has the folders and links, whose stamps tell when a file has come, gone or been replaced.
	watched []File
}

// matches reports whether the files are surely as they were indexed.
func (l listing) matches(indexed index.Folder) bool {
	return l.Listing.Same(indexed.Listing) && l.Stamp == indexed.Stamp
}

func folderStamp(path string) disk.Stamp {
	info, err := os.Stat(path)
	if err != nil {
		return absent
	}
	return disk.StampOf(info)
}

// list finds a source's files, in its subfolders too.
func (c *Catalog) list(source Source) (listing, error) {
	if source.Shelf == index.Documents {
		return list(source, c.Filter.Version)
	}
	return c.Listings.list(source)
}

// list makes every file look changed when the rules that it is read by have.
func list(source Source, rules string) (listing, error) {
	// The folder is stamped first, so that a file that arrives meanwhile is seen next time.
	found := listing{source: source, Folder: index.Folder{Stamp: folderStamp(source.Path)}}
	found.watched = []File{{source.Path, found.Stamp}}
	if info, err := os.Stat(source.Path); err == nil && info.Mode().IsRegular() && source.Shelf == index.Documents {
		found.files = []listed{{source.Path, disk.StampOf(info), info.Size()}}
	} else if found.Stamp != absent {
		if err := found.walk(source.Path); err != nil {
			return found, err
		}
	}
	var sum uint64
	settled, salt := true, disk.Stamp(xxhash.Sum64String(rules)<<1)
	for i := range found.files {
		file := &found.files[i]
		if file.stamp == disk.Unsettled {
			settled = false
			continue
		}
		file.stamp ^= salt
		sum += (xxhash.Sum64String(file.path) | 1) * uint64(file.stamp)
	}
	if settled {
		found.Listing = disk.Stamp(sum<<1 | 1)
	}
	return found, nil
}

func (l *listing) walk(dir string) error {
	entries, err := disk.List(dir)
	switch {
	case err == nil || errors.Is(err, fs.ErrNotExist):
	case shelves[l.source.Shelf].foreign:
		l.closed = append(l.closed, err)
	default:
		return err
	}
	for _, info := range entries {
		name := info.Name()
		path := dir + string(filepath.Separator) + name
		switch {
		case strings.HasPrefix(name, ".") || name == "node_modules" || slices.Contains(l.source.Except, path) || l.source.shuns(info):
		case info.IsDir():
			l.watched = append(l.watched, File{path, disk.StampOf(info)})
			if err := l.walk(path); err != nil {
				return err
			}
		case shelves[l.source.Shelf].holds(name):
			if info.Mode()&fs.ModeSymlink != 0 {
				l.watched = append(l.watched, File{path, folderStamp(path)})
				info, _ = os.Stat(path)
			}
			if info != nil && info.Mode().IsRegular() {
				l.files = append(l.files, listed{path, disk.StampOf(info), info.Size()})
			}
		}
	}
	return nil
}

// File is one of a source's, as a listing found it.
type File struct {
	Path  string
	Stamp disk.Stamp
}

// Files lists a source's.
func (s Source) Files() ([]File, error) { return Listings(nil).Files(s) }
