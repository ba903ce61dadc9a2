package state

import (
	"cmp"
	"maps"
	"slices"

	"github.com/remora/remora/internal/disk"
)

// Link is the user's consent to a project's leaving the machine. It is for one remote, and the zero value is for none.
type Link struct {
	// Namespace is a service's name for the project.
	Namespace string `json:"namespace,omitempty"`
	// Database is the address of one that shares the project's notes and, with History, its turns.
	Database string `json:"database,omitempty"`
	History  bool   `json:"history,omitempty"`
}

// Link returns a project's link.
func (d Dir) Link(project string) Link {
	link, _ := get[Link](d.keyed("links", project))
	return link
}

// PutLink records it, durably.
func (d Dir) PutLink(project string, link Link) error {
	switch path := d.keyed("links", project); link {
	case d.Link(project):
		return nil
	case Link{}:
		return disk.Remove(path)
	default:
		return disk.Write(path, lines(link))
	}
}

// MoveLink follows a project to its new name, unless that has a link of its own.
func (d Dir) MoveLink(from, to string) error {
	if err := d.PutLink(to, cmp.Or(d.Link(to), d.Link(from))); err != nil {
		return err
	}
	return d.PutLink(from, Link{})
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
