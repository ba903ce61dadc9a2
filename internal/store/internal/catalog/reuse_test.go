package catalog

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/remora/remora/internal/store/index"
	"github.com/remora/remora/internal/system/disk"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestAKeptListingMissesOnlyEditsInPlace(t *testing.T) {
	source, target := Source{Path: t.TempDir(), Shelf: index.Notes}, filepath.Join(t.TempDir(), "target.md")
	top, below, link := filepath.Join(source.Path, "top.md"), filepath.Join(source.Path, "sub", "below.md"), filepath.Join(source.Path, "link.md")
	for _, path := range []string{top, below, target} {
		must(t, disk.Write(path, []byte("old")))
	}
	must(t, os.Symlink(target, link))
	for name, c := range map[string]struct {
		change func() error
		missed bool
	}{
		"in place":          {func() error { return os.WriteFile(top, []byte("new"), disk.FileMode) }, true},
		"replaced":          {func() error { return disk.Write(top, []byte("new")) }, false},
		"in a subfolder":    {func() error { return disk.Write(below, []byte("new")) }, false},
		"through some link": {func() error { return disk.Write(link, []byte("new")) }, false},
	} {
		kept := Listings{}
		time.Sleep(2 * disk.Tick)
		before := kept.Stamp(source)
		must(t, c.change())
		if missed := kept.Stamp(source).Same(before); missed != c.missed {
			t.Errorf("%s: missed is %t", name, missed)
		}
	}
}

func TestANoteThatAKeptListingLacksIsNotRemoved(t *testing.T) {
	source, path := Source{Path: t.TempDir(), Shelf: index.Notes}, filepath.Join(t.TempDir(), "index")
	ours, theirs := Catalog{Path: path, Listings: Listings{}}, Catalog{Path: path}
	must(t, ours.Reset())
	defer ours.Close()
	empty, err := ours.list(source)
	must(t, err)
	empty.watched = nil // as on a file system whose folders have no times
	ours.Listings[source.Path] = empty

	must(t, disk.Write(filepath.Join(source.Path, "new.md"), []byte("The heron is new")))
	must(t, theirs.Open())
	defer theirs.Close()
	batch, err := theirs.NextBatch(source, Effort{})
	must(t, err)
	must(t, batch.Commit())

	batch, err = ours.NextBatch(source, Effort{})
	if must(t, err); len(batch.Removed) > 0 {
		t.Errorf("removed %v", batch.Removed)
	}
}
