package remote

import (
	"context"
	"encoding/binary"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/remora/remora/internal/store"
	"github.com/remora/remora/internal/system/disk"
)

// Notes is a project's own notes. It remembers what each version of a file would be sent as, so that a sync reads
// only those that may differ from the remote's. That is kept in the cache, as ids and hashes, and to lose it costs only time.
type Notes struct {
	store   *store.Store
	project store.Project
	path    string
	rules   uint64
	// readings holds them by the version of their file. It is nil until Files is called.
	readings map[uint64]Reading
	unsaved  bool
}

// NewNotes returns a project's, for the remote whose contents are recorded in a file.
func NewNotes(s *store.Store, p store.Project, record string) *Notes {
	return &Notes{store: s, project: p, path: cachePath(p, record, "notes"), rules: xxhash.Sum64String(sendingRules(s))}
}

// Reading is what a file would be sent as.
type Reading struct {
	Key string
	// digest is hashed once more, to be short.
	digest uint64
}

// Matches reports whether the file holds the version with this digest. It is false for a file that was never read.
func (r Reading) Matches(digest string) bool { return r.digest == xxhash.Sum64String(digest) }

// Files lists the notes' files, in the order of their paths.
func (n *Notes) Files() ([]store.File, error) {
	files, err := n.store.NoteFiles(n.project)
	slices.SortFunc(files, func(a, b store.File) int { return strings.Compare(a.Path, b.Path) })
	if n.readings == nil {
		data, _ := disk.ReadFile(n.path)
		n.readings = decodeReadings(data, len(files))
	}
	return files, err
}

func (n *Notes) version(file store.File) uint64 {
	return xxhash.Sum64String(file.Path) ^ n.rules ^ uint64(file.Stamp)
}

// Reading returns what was remembered of one of the Files, or zero.
func (n *Notes) Reading(file store.File) Reading { return n.readings[n.version(file)] }

// Remember records what one of the Files would be sent as.
func (n *Notes) Remember(file store.File, key, digest string) {
	if r := (Reading{key, xxhash.Sum64String(digest)}); file.Stamp != disk.Unsettled && r != n.Reading(file) {
		n.readings[n.version(file)], n.unsaved = r, true
	}
}

// Save keeps what is remembered of files for the next sync, and nothing of any other.
func (n *Notes) Save(files []store.File) {
	if !n.unsaved && len(n.readings) <= len(files) {
		return
	}
	var data []byte
	for _, file := range files {
		if r := n.Reading(file); r != (Reading{}) {
			data = appendReading(data, n.version(file), r)
		}
	}
	n.unsaved = disk.WriteUnsynced(n.path, data) != nil
}

// Missing returns the ids of those of a remote's notes that are neither here nor deleted, and has
// the store ask the user about them. It is given their keys, and takes that set for its own.
func (n *Notes) Missing(ctx context.Context, keys map[string]bool) ([]string, error) {
	s, p := n.store, n.project
	missing, err := store.Read(ctx, s, p, func(v *store.View) ([]string, error) {
		files, err := n.Files()
		if err != nil {
			return nil, err
		}
		for _, file := range files {
			delete(keys, n.Reading(file).Key)
		}
		var ids []string
		for key := range keys {
			_, id := SplitKey(key)
			ids = append(ids, id)
		}
		held, err := v.Index().Known(ids)
		return slices.DeleteFunc(ids, func(id string) bool { return held[id] || v.Tombstones().Has(id) || s.Joined(p, id) }), err
	})
	if err != nil || len(missing) == 0 {
		return nil, err
	}
	return missing, s.Update(ctx, p, func(u *store.Update) error { return u.AddMissing(missing) })
}

// A reading is stored as its file's version, its digest, the length of its key, and the key.
const readingHeader = 8 + 8 + 4

func appendReading(data []byte, version uint64, r Reading) []byte {
	order := binary.LittleEndian
	return append(order.AppendUint32(order.AppendUint64(order.AppendUint64(data, version), r.digest), uint32(len(r.Key))), r.Key...)
}

// decodeReadings needs no checksum, since a file is passed over only if its digest is that of its key on the remote.
func decodeReadings(data []byte, expected int) map[uint64]Reading {
	order, readings := binary.LittleEndian, make(map[uint64]Reading, expected)
	for len(data) >= readingHeader {
		end := min(int64(len(data)), readingHeader+int64(order.Uint32(data[16:])))
		readings[order.Uint64(data)], data = Reading{string(data[readingHeader:end]), order.Uint64(data[8:])}, data[end:]
	}
	return readings
}
