package intake

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/store/privacy"
	"github.com/remora/remora/internal/system/disk"
	"github.com/remora/remora/internal/system/git"
	"github.com/remora/remora/internal/transcript"
)

// Places turns what a transcript says of folders into a turn's checkout and paths, and applies privacy.exclude. It asks the disk once for each folder.
type Places struct {
	rules     privacy.Rules
	checkouts map[string]git.Checkout
	branches  map[string]git.Branches
	excluded  map[string]bool
	// excludedPrompt is the last whose exchange went into an excluded folder. What the agent says afterwards may tell what it saw there.
	excludedPrompt string
	// onExcluded, if set, hears of each such prompt.
	onExcluded func(session, prompt string)
}

// NewPlaces is for one reading.
func NewPlaces(rules privacy.Rules) *Places {
	return &Places{rules: rules, checkouts: map[string]git.Checkout{}, branches: map[string]git.Branches{}, excluded: map[string]bool{}}
}

func (ps *Places) checkout(dir string) git.Checkout {
	c, known := ps.checkouts[dir]
	if !known {
		c = git.Checkout{Root: dir, Main: dir}
		if disk.Exists(dir) {
			c = git.Locate(dir)
		}
		ps.checkouts[dir] = c
	}
	return c
}

func (ps *Places) pastBranches(checkout string) git.Branches {
	branches, known := ps.branches[checkout]
	if !known {
		branches = git.PastBranches(checkout)
		ps.branches[checkout] = branches
	}
	return branches
}

func (ps *Places) isExcluded(path string) bool {
	excluded, known := ps.excluded[path]
	if !known && ps.rules.ExcludesAny() {
		excluded = ps.rules.Excluded(path)
		ps.excluded[path] = excluded
	}
	return excluded
}

// reachesExcluded reports whether a call ran in an excluded folder, or named a path in one.
func (ps *Places) reachesExcluded(call memory.ToolCall) bool {
	if !ps.rules.ExcludesAny() {
		return false
	}
	paths := []string{call.File}
	for _, folder := range ps.rules.ExcludedFolders() {
		for word := range strings.FieldsFuncSeq(call.Command, func(r rune) bool { return strings.ContainsRune(" \t\n\"'`=;&|<>()", r) }) {
			if strings.Contains(word, filepath.Base(folder)) {
				paths = append(paths, word)
			}
		}
	}
	return ps.isExcluded(call.Dir) || slices.ContainsFunc(paths, func(file string) bool {
		if strings.HasPrefix(file, "~/") {
			file = disk.ExpandHome(file)
		} else if file != "" && !transcript.IsAbsolute(file) {
			file = path.Join(call.Dir, file)
		}
		return transcript.IsAbsolute(file) && ps.isExcluded(file)
	})
}

// rootFor returns the top of the worktree that holds dir, if that is of the repository in which the session began.
func (ps *Places) rootFor(began git.Checkout, dir string) string {
	if dir != "" {
		if c := ps.checkout(dir); c.SameRepository(began) {
			return c.Root
		}
	}
	return began.Root
}

// Settle returns an entry's turn as history holds it, or false if it was said in an excluded folder.
func (ps *Places) Settle(e transcript.Entry) (memory.Turn, bool) {
	turn := e.Turn
	if ps.isExcluded(e.Dir) || ps.isExcluded(e.Cwd) || slices.ContainsFunc(turn.Calls, ps.reachesExcluded) {
		if prompt := cmp.Or(turn.Prompt, turn.Key); prompt != ps.excludedPrompt && ps.onExcluded != nil {
			ps.onExcluded(turn.Session, prompt)
		}
		ps.excludedPrompt = cmp.Or(turn.Prompt, turn.Key)
		return turn, false
	}
	if turn.Prompt != "" && turn.Prompt == ps.excludedPrompt {
		return turn, false
	}
	if e.Dir == "" {
		return turn, true
	}
	began := ps.checkout(e.Dir)
	turn.Checkout = ps.rootFor(began, e.Cwd)
	if turn.Branch == "" {
		turn.Branch = ps.pastBranches(turn.Checkout).At(turn.Time)
	}
	calls := turn.Calls
	turn.Calls = nil
	for _, call := range calls {
		if call.File != "" && !transcript.IsAbsolute(call.File) {
			call.File = path.Join(call.Dir, call.File)
		}
		roots := []string{turn.Checkout, ps.rootFor(began, call.Dir)}
		if call.File != "" {
			call.File = relative(call.File, ps.rootFor(began, filepath.Dir(call.File)), turn.Checkout)
		}
		call.Command, call.Error, call.Dir = git.WithoutRoots(call.Command, roots...), git.WithoutRoots(call.Error, roots...), relative(call.Dir, roots[1])
		if call.Command == "" || call.Dir == "." {
			call.Dir = ""
		}
		turn.Calls = append(turn.Calls, call)
	}
	return turn, true
}

// relative starts on the text alone, because the transcript may come from another system.
func relative(file string, roots ...string) string {
	for _, root := range roots {
		for _, spelled := range []func(string) string{strings.Clone, disk.RealPath} {
			if rest, inside := strings.CutPrefix(spelled(file)+"/", strings.TrimRight(root, `/\`)); inside && strings.ContainsAny(rest[:1], `/\`) {
				return path.Clean("./" + strings.ReplaceAll(rest[1:], `\`, "/"))
			}
		}
	}
	return file
}
