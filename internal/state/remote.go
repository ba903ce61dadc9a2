package state

import (
	"maps"
	"slices"

	"github.com/remora/remora/internal/disk"
)

type link struct {
	Namespace string `json:"namespace"`
}

// Link returns the remote's name for a project, or "" if the project is not uploaded.
func (d Dir) Link(project string) string {
	l, _ := get[link](d.keyed("links", project))
	return l.Namespace
}

// PutLink records that name, durably. An empty one ends the link.
func (d Dir) PutLink(project, namespace string) error {
	switch path := d.keyed("links", project); namespace {
	case d.Link(project):
		return nil
	case "":
		return disk.Remove(path)
	default:
		return disk.Write(path, lines(link{namespace}))
	}
}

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

// Manifest returns an empty manifest, which Load fills.
func (d Dir) Manifest(project, address string) *Manifest {
	return &Manifest{path: d.keyed("outbox", project, address)}
}

// LockPath is the lock that keeps uploads apart.
func (m *Manifest) LockPath() string { return m.path + ".lock" }

// Begun reports whether anything, even an empty list, was ever recorded.
func (m *Manifest) Begun() bool { return disk.Exists(m.path) }

// Load reads the manifest.
func (m *Manifest) Load() error {
	copies, err := read[Copy](m.path)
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
		return disk.Append(m.path, lines(copies...))
	}
	m.lines = len(m.Copies)
	return disk.Write(m.path, lines(slices.Collect(maps.Values(m.Copies))...))
}
