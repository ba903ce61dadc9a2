// Package trust records which repositories' team notes the user has accepted, and which changes to those they have been told of.
package trust

import (
	"slices"

	"github.com/remora/remora/internal/system/disk"
	"github.com/remora/remora/internal/system/git"
	"github.com/remora/remora/internal/system/state"
)

// Records are those of one project.
type Records struct{ dir state.Dir }

// Of returns a project's records.
func Of(dir state.Dir, project string) Records { return Records{state.Dir(dir.Keyed("team", project))} }

// Standing is how a checkout's team notes are treated.
type Standing struct {
	Checkout git.Checkout
	// Judged says that the user has trusted the repository, or refused to.
	Judged, Trusted bool
}

// verdict is the user's word on a repository's team notes.
type verdict struct {
	Main    string `json:"main"`
	Origin  string `json:"origin,omitempty"`
	Trusted bool   `json:"trusted"`
}

type worktree struct {
	Root string `json:"root"`
}

// Judge records a verdict, durably.
func (r Records) Judge(c git.Checkout, trusted bool) error {
	return disk.Append(r.dir.Path("trust.jsonl"), state.Lines(verdict{c.Main, c.Origin, trusted}))
}

// In returns the standing of the worktree that the user is in, and remembers it for Last.
func (r Records) In(c git.Checkout) Standing {
	standing := judge(c, r.verdicts())
	if standing.Trusted && r.lastRoot() != c.Root {
		_ = state.Put(r.dir.Path("worktree"), worktree{c.Root}) // Last has the main worktree to fall back on
	}
	return standing
}

// Last is In for the worker and others that know only the project's name.
func (r Records) Last() (standing Standing) {
	verdicts := r.verdicts()
	if len(verdicts) == 0 {
		return standing
	}
	for _, root := range []string{r.lastRoot(), verdicts[len(verdicts)-1].Main} {
		if !standing.Trusted && disk.Exists(root) {
			standing = judge(git.Locate(root), verdicts)
		}
	}
	return standing
}

// verdicts are oldest first. What cannot be read trusts nothing.
func (r Records) verdicts() []verdict {
	verdicts, _ := state.Read[verdict](r.dir.Path("trust.jsonl"))
	return verdicts
}

func (r Records) lastRoot() string {
	last, _ := state.Get[worktree](r.dir.Path("worktree"))
	return last.Root
}

// judge finds the latest verdict on a repository. One covers its worktrees and other clones
// of its origin, but not another repository that is cloned into its place.
func judge(c git.Checkout, verdicts []verdict) Standing {
	for _, v := range slices.Backward(verdicts) {
		if v.Origin != "" && v.Origin == c.Origin || v.Origin == "" && v.Main == c.Main {
			return Standing{c, true, v.Trusted}
		}
	}
	return Standing{Checkout: c}
}
