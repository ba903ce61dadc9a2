package state

import "github.com/remora/remora/internal/disk"

// Followed is a folder or file whose documents belong to a project.
type Followed struct {
	Path string `json:"path"`
	// Except holds the folders in it that are left out.
	Except []string `json:"except,omitempty"`
}

// Followed returns what has been ingested into a project.
func (d Dir) Followed(project string) ([]Followed, error) {
	return read[Followed](d.keyed("documents", project))
}

// PutFollowed replaces that list, durably. The caller holds the store's lock.
func (d Dir) PutFollowed(project string, followed []Followed) error {
	if len(followed) == 0 {
		return disk.Remove(d.keyed("documents", project))
	}
	return disk.Write(d.keyed("documents", project), lines(followed...))
}
