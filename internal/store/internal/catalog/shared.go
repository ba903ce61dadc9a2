package catalog

import (
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/remora/remora/internal/store/index"
)

// sharedFolder is what the index calls the shared source. Every worktree has its own copy of that
// folder, and under one name a change of worktree reindexes only the files that differ.
const sharedFolder = "<shared>"

// name is the source's folder in the index.
func (s Source) name() string {
	if s.Shared {
		return sharedFolder
	}
	return s.Path
}

// inIndex is the name there of one of the source's files.
func (s Source) inIndex(path string) string {
	if s.Shared {
		return sharedFolder + strings.TrimPrefix(path, s.Path)
	}
	return path
}

// shuns keeps out the folder's own description, and links, with which a commit could have any file injected.
func (s Source) shuns(info fs.FileInfo) bool {
	return s.Shared && (info.Mode()&fs.ModeSymlink != 0 || strings.EqualFold(info.Name(), "README.md"))
}

// Locate returns where a file of the index is. That is nowhere for a shared one, unless there is a shared source.
func (c *Catalog) Locate(path string) string {
	rest, shared := strings.CutPrefix(path, sharedFolder)
	if !shared {
		return path
	}
	for _, source := range c.Sources {
		if source.Shared {
			return filepath.Join(source.Path, rest)
		}
	}
	return ""
}

// IsShared reports whether a folder or path of the index is the shared source's.
func IsShared(path string) bool { return strings.HasPrefix(path, sharedFolder) }

// SharedGeneration changes whenever the index's shared notes do. It is zero if no source is shared.
func (c *Catalog) SharedGeneration() (index.Generation, error) {
	if !slices.ContainsFunc(c.Sources, func(source Source) bool { return source.Shared }) {
		return index.Generation{}, nil
	}
	return c.ix.GenerationOf(sharedFolder)
}
