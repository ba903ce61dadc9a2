package repolog

import (
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/store"
	"github.com/remora/remora/internal/store/commit"
	"github.com/remora/remora/internal/system/git"
	"github.com/remora/remora/internal/text/lazy"
)

// made is a commit or a pull request that a turn records. Names are kept as their commit.Key.
type made struct {
	Key string `json:"key"`
	// Commit is a commit's id. A pull request has a Number in a Repository instead.
	Commit     string `json:"commit,omitempty"`
	Number     int    `json:"number,omitempty"`
	Repository string `json:"repository,omitempty"`
	Session    string `json:"session"`
	// Branch is empty if the turn names none.
	Branch string `json:"branch,omitempty"`
}

// madeInFile is what one file of history records, as far as it has been read.
type madeInFile struct {
	Read store.Bookmark `json:"read"`
	Made []made         `json:"made,omitempty"`
}

var requestAddress = lazy.Regexp(`([^/]+)(?:/-)?/(?:pulls?|merge_requests|pull-requests)/(\d+)`)

// madeSince reads only what history has gained, and the files that were rewritten.
func madeSince(p store.Project, before map[string]madeInFile) (map[string]madeInFile, error) {
	now := map[string]madeInFile{}
	for _, name := range p.HistoryFiles() {
		found := slices.Clone(before[name].Made)
		read, err := p.ReadHistory(name, before[name].Read, func() { found = nil }, func(turn memory.Turn) { found = append(found, madeIn(turn)...) })
		if err != nil {
			return nil, err
		}
		now[name] = madeInFile{read, found}
	}
	return now, nil
}

func madeIn(turn memory.Turn) (found []made) {
	for _, call := range turn.Calls {
		if call.Made == "" {
			continue
		}
		m := made{Key: commit.Key(call.Made), Session: commit.Key(turn.Session)}
		if turn.Branch != "" && turn.Branch != "HEAD" {
			m.Branch = commit.Key(turn.Branch)
		}
		if git.IsCommitID(call.Made) {
			m.Commit = call.Made
		} else if parts := requestAddress().FindStringSubmatch(call.Made); parts != nil {
			m.Repository = repositoryKey(parts[1])
			m.Number, _ = strconv.Atoi(parts[2]) // one that is too large matches nothing
		}
		found = append(found, m)
	}
	return found
}

// repositoryKey leaves out the owner, since a pull request is often made from a fork.
func repositoryKey(address string) string { return commit.Key(strings.ToLower(path.Base(address))) }

func allMade(history map[string]madeInFile) (all []made) {
	for _, name := range slices.Sorted(maps.Keys(history)) {
		all = append(all, history[name].Made...)
	}
	return all
}
