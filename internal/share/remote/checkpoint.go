package remote

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"

	"github.com/cespare/xxhash/v2"

	"github.com/remora/remora/internal/store"
	"github.com/remora/remora/internal/system/disk"
	"github.com/remora/remora/internal/system/state"
)

// Checkpoint remembers how things stood when a sync left nothing to do and nothing to warn of.
// To lose it costs only time, so a failure to read or write it is passed over.
type Checkpoint[T any] struct{ path, record, rules string }

// NewCheckpoint returns that of a project with the remote whose contents are recorded in a file.
func NewCheckpoint[T any](s *store.Store, p store.Project, record string) Checkpoint[T] {
	return Checkpoint[T]{cachePath(p, record, "checkpoint"), record, sendingRules(s)}
}

func cachePath(p store.Project, record, kind string) string {
	return filepath.Join(p.SyncCache(), filepath.Base(record)+"."+kind)
}

// sendingRules changes with whatever decides how a text is sent: the privacy settings, and the program's own patterns.
func sendingRules(s *store.Store) string {
	program, _ := os.Executable()
	return fmt.Sprint(s.Privacy.Version(), disk.StampAt(program))
}

type sealed struct {
	Value json.RawMessage `json:"value"`
	// Seal is a hash of that, the rules and the record.
	Seal uint64 `json:"seal"`
}

func (c Checkpoint[T]) seal(value []byte) uint64 {
	sum := xxhash.New()
	fmt.Fprint(sum, c.rules, string(value))
	if record, err := disk.Open(c.record); err == nil {
		defer record.Close()
		_, _ = record.WriteTo(sum) // a part has another hash than the whole
	}
	return sum.Sum64()
}

// Put replaces it.
func (c Checkpoint[T]) Put(value T) {
	if data, err := json.Marshal(value); err == nil {
		_ = state.Put(c.path, sealed{data, c.seal(data)})
	}
}

// Get returns what was put, or zero if the rules or the record have changed since.
func (c Checkpoint[T]) Get() (value T) {
	if last, ok := state.Get[sealed](c.path); ok && last.Seal == c.seal(last.Value) {
		_ = json.Unmarshal(last.Value, &value) // the seal vouches for it
	}
	return value
}
