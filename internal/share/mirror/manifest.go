package mirror

import (
	"maps"
	"slices"

	"github.com/remora/remora/internal/share/remote"
	"github.com/remora/remora/internal/system/disk"
	"github.com/remora/remora/internal/system/state"
)

// Copy is what a remote has of one note or document.
type Copy struct {
	Key string `json:"key"`
	// ID is the remote's. It is empty once the copy has been deleted.
	ID string `json:"id,omitempty"`
	// Digest is that of the version which the remote confirmed, and empty while that is in doubt.
	Digest string `json:"digest,omitempty"`
	// Foreign marks a copy that this store did not send, and so never deletes.
	Foreign bool `json:"foreign,omitempty"`
}

// Manifest is what one remote has of one project. Its writer holds LockPath.
type Manifest struct {
	path  string
	lines int
	// Copies holds them by key.
	Copies map[string]Copy
}

// NewManifest returns an empty manifest, which Load fills.
func NewManifest(d state.Dir, project, address string) *Manifest {
	return &Manifest{path: d.Keyed("outbox", project, address)}
}

// LockPath is the lock that keeps uploads apart.
func (m *Manifest) LockPath() string { return m.path + ".lock" }

// Begun reports whether anything, even an empty list, was ever recorded.
func (m *Manifest) Begun() bool { return disk.Exists(m.path) }

// Load reads the manifest.
func (m *Manifest) Load() error {
	copies, err := state.Read[Copy](m.path)
	m.Copies, m.lines = map[string]Copy{}, 0
	m.apply(copies)
	return err
}

func (m *Manifest) apply(copies []Copy) {
	for _, c := range copies {
		if m.Copies[c.Key] = c; c.ID == "" {
			delete(m.Copies, c.Key)
		}
	}
	m.lines += len(copies)
}

// Record changes copies, durably.
func (m *Manifest) Record(copies ...Copy) error {
	m.apply(copies)
	const slack = 100
	if m.Begun() && m.lines < 3*len(m.Copies)+slack {
		return disk.Append(m.path, state.Lines(copies...))
	}
	m.lines = len(m.Copies)
	return disk.Write(m.path, state.Lines(slices.Collect(maps.Values(m.Copies))...))
}

// adopt records the copies that a service has from elsewhere, so that they are replaced and not doubled.
func (m *Manifest) adopt(items []remote.Item) error {
	var found []Copy
	for _, item := range items {
		if key := item.Key(); key != "" && m.Copies[key].ID == "" {
			found = append(found, Copy{Key: key, ID: item.ID, Foreign: true})
		}
	}
	return m.Record(found...)
}
