package code

import (
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/remora/remora/internal/system/disk"
	"github.com/remora/remora/internal/system/state"
)

const (
	attentionHalfLife = 24 * time.Hour
	recentFiles       = 40
)

// FileUse remembers which files agents have lately read or changed. It keeps their paths and nothing of their text.
type FileUse struct {
	State state.Dir
	Now   func() time.Time
}

// touch is one reading or change of a file, which is named from the top of its worktree.
type touch struct {
	Path  string    `json:"path"`
	Wrote bool      `json:"wrote,omitempty"`
	Time  time.Time `json:"time"`
}

// Record adds files of the worktree at root, which are named from there. Only the last few hundred are kept.
func (f FileUse) Record(root string, files []string, wrote bool) error {
	var touches []touch
	for _, file := range files {
		if filepath.IsLocal(file) {
			touches = append(touches, touch{Path: file, Wrote: wrote, Time: f.Now().UTC().Truncate(time.Second)})
		}
	}
	if len(touches) == 0 {
		return nil
	}
	const mostBytes = 32 << 10
	path := f.State.Keyed("touched", root)
	if info, err := os.Stat(path); err == nil && info.Size() > mostBytes {
		_ = os.Rename(path, path+".old") // another process may have been first
	}
	return disk.AppendUnsynced(path, state.Lines(touches...))
}

// RecentPaths returns the whole paths of the latest files.
func (f FileUse) RecentPaths(root string) (paths []string) {
	for _, t := range f.recent(root) {
		paths = append(paths, filepath.Join(root, t.Path))
	}
	return paths
}

// recent has one touch for each of the latest files, latest first. It says Wrote if any of the file's did.
func (f FileUse) recent(root string) (recent []touch) {
	const forgotten = 7 * attentionHalfLife
	// What cannot be read is done without.
	older, _ := state.Read[touch](f.State.Keyed("touched", root) + ".old")
	newer, _ := state.Read[touch](f.State.Keyed("touched", root))
	for _, t := range slices.Backward(append(older, newer...)) {
		at := slices.IndexFunc(recent, func(other touch) bool { return other.Path == t.Path })
		switch {
		case f.Now().Sub(t.Time) > forgotten:
		case at >= 0:
			recent[at].Wrote = recent[at].Wrote || t.Wrote
		case len(recent) < recentFiles:
			recent = append(recent, t)
		}
	}
	return recent
}

// weights counts a file that was only read for half.
func (f FileUse) weights(root string) map[string]float64 {
	weights := map[string]float64{}
	for _, t := range f.recent(root) {
		weights[t.Path] = math.Exp2(-max(0, f.Now().Sub(t.Time).Hours()) / attentionHalfLife.Hours())
		if !t.Wrote {
			weights[t.Path] /= 2
		}
	}
	return weights
}

// describe puts in words the touches of those files that are code.
func describe(touches []touch, isCode func(path string) bool) string {
	const most = 12
	var parts []string
	for _, t := range touches {
		verb := "read "
		if t.Wrote {
			verb = "changed "
		}
		if isCode(t.Path) && len(parts) < most {
			parts = append(parts, verb+t.Path)
		}
	}
	return strings.Join(parts, ", ")
}
