package state

import (
	"os"

	"github.com/remora/remora/internal/disk"
	"github.com/remora/remora/internal/ident"
)

// Verdict is the user's word on a repository's team notes.
type Verdict struct {
	// Main is the top of the main worktree, and Origin the normalised address, if it had one.
	Main    string `json:"main"`
	Origin  string `json:"origin,omitempty"`
	Trusted bool   `json:"trusted"`
}

// Team is the bookkeeping of one project's team notes.
type Team string

// Team returns that of a project.
func (d Dir) Team(project string) Team { return Team(d.keyed("team", project)) }

func (t Team) path(name string) string { return Dir(t).Path(name) }

// Verdicts returns what the user has said, oldest first. What cannot be read trusts nothing.
func (t Team) Verdicts() []Verdict {
	verdicts, _ := read[Verdict](t.path("trust.jsonl"))
	return verdicts
}

// Judge records a verdict, durably.
func (t Team) Judge(v Verdict) error { return disk.Append(t.path("trust.jsonl"), lines(v)) }

type worktreeLine struct {
	Root string `json:"root"`
}

// Worktree returns the top of the worktree whose notes were last used, or "".
func (t Team) Worktree() string {
	last, _ := get[worktreeLine](t.path("worktree"))
	return last.Root
}

// PutWorktree records it.
func (t Team) PutWorktree(root string) error { return put(t.path("worktree"), worktreeLine{root}) }

// Known holds the hashes of the changes that are no news to the user.
func (t Team) Known() Set { return Set(t.path("known.jsonl")) }

// Announce queues changes until the user can be told.
func (t Team) Announce(changes ...Mention) error {
	if len(changes) == 0 {
		return nil
	}
	return disk.Append(t.path("news.jsonl"), lines(changes...))
}

// TakeNews empties that queue. Of several hooks that ask at once, one gets it.
func (t Team) TakeNews() []Mention {
	mine := t.path("." + ident.Random(12))
	if os.Rename(t.path("news.jsonl"), mine) != nil {
		return nil
	}
	defer os.Remove(mine)
	news, _ := read[Mention](mine)
	return news
}
