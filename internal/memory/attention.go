package memory

import (
	"math"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/remora/remora/internal/state"
)

const (
	attentionHalfLife = 24 * time.Hour
	attendedFiles     = 40
)

// Attend records that the agent read files or that they were changed. It keeps their paths and nothing of their text.
func (l Live) Attend(files []string, wrote bool) error {
	var touches []state.Touch
	for _, file := range files {
		if path := l.Project.Relative(l.Dir, file); filepath.IsLocal(path) {
			touches = append(touches, state.Touch{Path: path, Wrote: wrote, Time: time.Now().UTC().Truncate(time.Second)})
		}
	}
	if len(touches) == 0 || !l.recorded() {
		return nil
	}
	return l.Project.store.State.Touch(l.Project.Root(), touches...)
}

// attended returns the whole paths of the files that agents have lately worked on, for a host to watch.
func (l Live) attended() (paths []string) {
	for _, touch := range l.Project.recentTouches() {
		paths = append(paths, filepath.Join(l.Project.Root(), touch.Path))
	}
	return paths
}

// recentTouches has one touch for each of the latest files, latest first. It says Wrote if any of the file's did.
func (p *Project) recentTouches() (recent []state.Touch) {
	const forgotten = 7 * attentionHalfLife
	for _, touch := range slices.Backward(p.store.State.Touches(p.Root())) {
		at := slices.IndexFunc(recent, func(other state.Touch) bool { return other.Path == touch.Path })
		switch {
		case time.Since(touch.Time) > forgotten:
		case at >= 0:
			recent[at].Wrote = recent[at].Wrote || touch.Wrote
		case len(recent) < attendedFiles:
			recent = append(recent, touch)
		}
	}
	return recent
}

// weigh counts a file that was only read for half.
func weigh(touches []state.Touch) map[string]float64 {
	weights := map[string]float64{}
	for _, touch := range touches {
		weights[touch.Path] = math.Exp2(-max(0, time.Since(touch.Time).Hours())/attentionHalfLife.Hours()) * float64(1+count(touch.Wrote)) / 2
	}
	return weights
}

// describe puts in words the touches of those files that are code.
func describe(touches []state.Touch, isCode func(path string) bool) string {
	const most = 12
	var parts []string
	for _, touch := range touches {
		verb := "read "
		if touch.Wrote {
			verb = "changed "
		}
		if isCode(touch.Path) && len(parts) < most {
			parts = append(parts, verb+touch.Path)
		}
	}
	return strings.Join(parts, ", ")
}
