package repolog

import (
	"context"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/remora/remora/internal/store"
	"github.com/remora/remora/internal/system/disk"
	"github.com/remora/remora/internal/system/git"
	"github.com/remora/remora/internal/text/lazy"
)

// mostCommits is how many of a project's newest commits are kept.
const mostCommits = 5000

// messages returns those of the local branches and the default one, newest first, but for commits that touch an excluded folder.
func (r repository) messages(ctx context.Context, excluded []string) (commits []store.Commit, err error) {
	g, err := r.log(ctx, mostCommits, r.localTips, r.trunkTips)
	if err != nil || len(g.nodes) == 0 {
		return nil, err
	}
	barred, err := r.touching(ctx, excluded)
	if err != nil {
		return nil, err
	}
	for _, n := range g.nodes {
		c := store.Commit{ID: n.shortID(), Time: time.Unix(n.authored, 0).UTC(), Subject: n.subject, Body: withoutTrailers(n.body), Reverted: n.reverted(nil)}
		const lastYear = 9999 // JSON has no later time
		routine := len(n.parents) > 1 && strings.HasPrefix(c.Subject, "Merge ") && c.Body == ""
		if !routine && !barred[n.id] && c.Time.Year() <= lastYear {
			commits = append(commits, c)
		}
	}
	return commits, nil
}

// touching returns the commits that change any of some folders, in whichever worktree those are named.
func (r repository) touching(ctx context.Context, dirs []string) (map[string]bool, error) {
	var paths []string
	for _, dir := range dirs {
		for _, root := range append(git.Worktrees(r.root), r.root) {
			if path, err := filepath.Rel(root, dir); err == nil && path != "." && disk.Within(root, dir) {
				paths = append(paths, filepath.ToSlash(path))
			}
		}
	}
	if len(paths) == 0 {
		return nil, nil
	}
	out, err := git.Feed(ctx, r.root, slices.Concat(r.localTips, r.trunkTips),
		append([]string{"rev-list", "--ignore-missing", "--stdin", "--full-history", "--max-count=" + strconv.Itoa(mostCommits), "--"}, paths...)...)
	ids := map[string]bool{}
	for _, id := range strings.Fields(out) {
		ids[id] = true
	}
	return ids, err
}

// trailer matches a line that a tool adds. A squash has them among its paragraphs, and "Reason: …" or "Trade-off: …" is not one.
var trailer = lazy.Regexp(`(?i)^(?:[a-z][\w-]*-(?:by|id|to|on|with): .*|(?:\w+(?:-\w+)+|link|refs?|closes|fixes): \S+|cc: .*@.*` +
	`|\W*generated with \[.*|\(cherry picked from commit \w+\)|see merge request \S+|-{3,}|(?:# ?)?conflicts:|#?\t[\w./-]+)$`)

func withoutTrailers(body string) string {
	var kept []string
	for line := range strings.Lines(body) {
		line = strings.TrimRight(line, " \t\r\n")
		if line == "" && len(kept) > 0 && kept[len(kept)-1] == "" || trailer().MatchString(line) {
			continue
		}
		kept = append(kept, line)
	}
	return strings.TrimSpace(strings.Join(kept, "\n"))
}

// newest keeps mostCommits, and one of the copies that clones, rebases and cherry-picks make.
func newest(commits []store.Commit) (kept []store.Commit) {
	slices.SortStableFunc(commits, func(a, b store.Commit) int { return b.Time.Compare(a.Time) })
	places := map[store.Commit]int{}
	for _, c := range commits {
		message := store.Commit{Time: c.Time, Subject: c.Subject, Body: c.Body}
		if at, met := places[message]; !met {
			places[message], kept = len(kept), append(kept, c)
		} else if c.Reverted {
			kept[at] = c
		}
	}
	return kept[:min(len(kept), mostCommits)]
}
