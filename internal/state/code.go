package state

import (
	"os"
	"time"

	"github.com/remora/remora/internal/disk"
)

// Touch is one reading or change of a file, which is named from the top of its worktree.
type Touch struct {
	Path  string    `json:"path"`
	Wrote bool      `json:"wrote,omitempty"`
	Time  time.Time `json:"time"`
}

// Touch records what an agent did in the worktree at root. Only the last few hundred are kept.
func (d Dir) Touch(root string, touches ...Touch) error {
	const touchBytes = 32 << 10
	path := d.keyed("touched", root)
	if info, err := os.Stat(path); err == nil && info.Size() > touchBytes {
		_ = os.Rename(path, path+".old") // another process may have been first
	}
	return disk.Jot(path, lines(touches...))
}

// Touches returns what Touch recorded, oldest first. What cannot be read is done without.
func (d Dir) Touches(root string) []Touch {
	older, _ := read[Touch](d.keyed("touched", root) + ".old")
	newer, _ := read[Touch](d.keyed("touched", root))
	return append(older, newer...)
}

// Answered is the account of one question about code. It holds no text.
type Answered struct {
	By string `json:"by"`
	// Spent is the model's tokens, Given the answer's, and File those of the first file that it cites.
	Spent int `json:"spent"`
	Given int `json:"given"`
	File  int `json:"file"`
}

// Tally records a question of a project's.
func (d Dir) Tally(project string, answered Answered) error {
	return disk.Jot(d.keyed("answered", project), lines(answered))
}

// Tallies returns what Tally recorded.
func (d Dir) Tallies(project string) ([]Answered, error) {
	return read[Answered](d.keyed("answered", project))
}
