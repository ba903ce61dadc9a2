package place

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/dustin/go-humanize/english"

	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/store/internal/history"
	"github.com/remora/remora/internal/system/state"
)

// HistoryDir returns the folder of its turns.
func (p Project) HistoryDir() string { return p.Path("turns") }

// Format1History returns where the first release kept them.
func (p Project) Format1History() string { return p.Path("history") }

// UnreadableHistory names the lines of the project's history that hold no turn which this release can read. They are left as they are.
func (p Project) UnreadableHistory() (problems []string) {
	for _, path := range state.List(p.HistoryDir()) {
		if lines, err := history.Unreadable(path); err != nil {
			problems = append(problems, err.Error())
		} else if len(lines) > 0 && history.IsFile(path) {
			problems = append(problems, fmt.Sprintf("%s has %s that cannot be read, from line %d", path, english.Plural(len(lines), "line", ""), lines[0]))
		}
	}
	return problems
}

// HistoryFiles returns the names of the files that hold the project's turns.
func (p Project) HistoryFiles() (names []string) {
	for _, path := range slices.DeleteFunc(state.List(p.HistoryDir()), func(path string) bool { return !history.IsFile(path) }) {
		names = append(names, filepath.Base(path))
	}
	return names
}

// ReadHistory yields the turns that one of those has gained since a bookmark, and returns the next bookmark.
// If the file has been rewritten, it calls restart and yields them all.
func (p Project) ReadHistory(name string, from history.Bookmark, restart func(), yield func(memory.Turn)) (history.Bookmark, error) {
	return history.ReadOn(filepath.Join(p.HistoryDir(), name), from, restart, yield)
}

// EachTurn yields all the turns of its history.
func (p Project) EachTurn(yield func(memory.Turn)) error {
	for _, name := range p.HistoryFiles() {
		if _, err := p.ReadHistory(name, history.Bookmark{}, func() {}, yield); err != nil {
			return err
		}
	}
	return nil
}
