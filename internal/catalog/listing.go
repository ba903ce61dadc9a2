package catalog

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/remora/remora/internal/disk"
	"github.com/remora/remora/internal/index"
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
	files []listed
}

func folderStamp(path string) disk.Stamp {
	info, err := os.Stat(path)
	if err != nil {
		return absent
	}
	return disk.StampOf(info)
}

// list finds a source's files, in its subfolders too.
func list(source Source) (listing, error) {
	// The folder is stamped first, so that a file that arrives meanwhile is seen next time.
	found := listing{Folder: index.Folder{Stamp: folderStamp(source.Path)}}
	if found.Stamp != absent {
		if err := found.walk(source.Path, shelves[source.Shelf].holds); err != nil {
			return found, err
		}
	}
	var sum uint64
	for _, file := range found.files {
		if file.stamp == disk.Unsettled {
			return found, nil
		}
		sum += (xxhash.Sum64String(file.path) | 1) * uint64(file.stamp)
	}
	found.Listing = disk.Stamp(sum<<1 | 1)
	return found, nil
}

func (l *listing) walk(dir string, wanted func(name string) bool) error {
	handle, err := os.Open(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	defer handle.Close()
	entries, err := handle.Readdir(-1)
	if err != nil {
		return err
	}
	for _, info := range entries {
		name := info.Name()
		path := dir + string(filepath.Separator) + name
		switch {
		case strings.HasPrefix(name, ".") || name == "node_modules":
		case info.IsDir():
			if err := l.walk(path, wanted); err != nil {
				return err
			}
		case wanted(name):
			if info.Mode()&fs.ModeSymlink != 0 {
				info, _ = os.Stat(path)
			}
			if info != nil && info.Mode().IsRegular() {
				l.files = append(l.files, listed{path, disk.StampOf(info), info.Size()})
			}
		}
	}
	return nil
}

// Paths lists a source's files.
func (s Source) Paths() ([]string, error) {
	found, err := list(s)
	paths := make([]string, len(found.files))
	for i, file := range found.files {
		paths[i] = file.path
	}
	return paths, err
}
