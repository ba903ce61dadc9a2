package remote

import (
	"cmp"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/remora/remora/internal/store"
	"github.com/remora/remora/internal/system/disk"
	"github.com/remora/remora/internal/system/state"
)

// Cache spares a sync the work of finding again what an earlier one found. It holds ids and hashes.
// To lose it costs only time, so a failure to read or write it is passed over.
type Cache struct {
	store   *store.Store
	project store.Project
	// books is the file that records what the remote has.
	books string
	// rules changes with whatever decides how a text is sent: the privacy settings, and the program's own patterns.
	rules string
}

// NewCache returns that of a project with the remote whose contents the file books records.
func NewCache(s *store.Store, p store.Project, books string) Cache {
	program, _ := os.Executable()
	return Cache{s, p, books, fmt.Sprint(s.Privacy.Version(), disk.StampAt(program))}
}

func (c Cache) path(kind string) string {
	return filepath.Join(c.project.SyncCache(), filepath.Base(c.books)+"."+kind)
}

// lull is how things stood when a sync left nothing to do and nothing to warn of.
type lull struct {
	Stood json.RawMessage `json:"stood"`
	// Seal is a hash of that, the rules and the books.
	Seal uint64 `json:"seal"`
}

func (c Cache) seal(stood []byte) uint64 {
	sum := xxhash.New()
	fmt.Fprint(sum, c.rules, string(stood))
	if books, err := disk.Open(c.books); err == nil {
		defer books.Close()
		_, _ = books.WriteTo(sum) // a part has another hash than the whole
	}
	return sum.Sum64()
}

// PutLull records how things stood for a sync that left nothing to do and nothing to warn of.
func (c Cache) PutLull(stood any) {
	if data, err := json.Marshal(stood); err == nil {
		_ = state.Put(c.path("lull"), lull{data, c.seal(data)})
	}
}

// Lull reads that back, unless the rules or the books have changed since.
func (c Cache) Lull(stood any) bool {
	last, ok := state.Get[lull](c.path("lull"))
	return ok && last.Seal == c.seal(last.Stood) && json.Unmarshal(last.Stood, stood) == nil
}

// Sifter goes through a project's own notes, and has only those read that may differ from a remote's.
type Sifter interface {
	// Shared returns the digest of what the remote has under a key.
	Shared(key string) string
	// Unchanged is told of a file that still holds that.
	Unchanged(key string)
	// Read takes any other, and says what it would be sent as. With false, it is read again the next time.
	Read(path string) (key, digest string, settled bool)
}

// reading is what a file would be sent as. Its digest is hashed once more, to be short.
type reading struct {
	key    string
	digest uint64
}

// Sift goes through the files in the order of their paths.
func (c Cache) Sift(s Sifter) error {
	files, err := c.store.NoteFiles(c.project)
	if err != nil {
		return err
	}
	slices.SortFunc(files, func(a, b store.File) int { return cmp.Compare(a.Path, b.Path) })
	before, _ := disk.ReadFile(c.path("notes"))
	known, after, rules := decodeReadings(before, len(files)), make([]byte, 0, len(before)), xxhash.Sum64String(c.rules)
	for _, file := range files {
		version := xxhash.Sum64String(file.Path) ^ rules ^ uint64(file.Stamp)
		r, settled := known[version]
		if settled && r.digest == xxhash.Sum64String(s.Shared(r.key)) {
			s.Unchanged(r.key)
		} else {
			var digest string
			r.key, digest, settled = s.Read(file.Path)
			r.digest = xxhash.Sum64String(digest)
		}
		if settled && file.Stamp != disk.Unsettled {
			after = appendReading(after, version, r)
		}
	}
	if !slices.Equal(before, after) {
		_ = disk.WriteUnsynced(c.path("notes"), after)
	}
	return nil
}

// A reading is stored as its file's version, its digest, the length of its key, and the key.
const readingHeader = 8 + 8 + 4

func appendReading(data []byte, version uint64, r reading) []byte {
	order := binary.LittleEndian
	return append(order.AppendUint32(order.AppendUint64(order.AppendUint64(data, version), r.digest), uint32(len(r.key))), r.key...)
}

// decodeReadings needs no checksum, since a reading counts only if its digest is that of its key on the remote.
func decodeReadings(data []byte, expected int) map[uint64]reading {
	order, readings := binary.LittleEndian, make(map[uint64]reading, expected)
	for len(data) >= readingHeader {
		end := min(int64(len(data)), readingHeader+int64(order.Uint32(data[16:])))
		readings[order.Uint64(data)], data = reading{string(data[readingHeader:end]), order.Uint64(data[8:])}, data[end:]
	}
	return readings
}
