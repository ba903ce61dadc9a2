package repolog

import (
	"context"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/remora/remora/internal/store/commit"
	"github.com/remora/remora/internal/system/git"
)

// mostJudged is how many commits back the fate of work is followed.
const mostJudged = 20_000

// judgement is what one clone knows of recorded work.
type judgement struct {
	repository
	*graph
	// held has the commits that a branch reaches.
	held   map[*node]bool
	copies copies
	// comparedSince is the time from which no copy of a commit can have been missed.
	comparedSince int64

	fates    map[string]commit.Fate
	patches  map[string]string
	landings map[string][]string
}

// judge finds what became of work. The findings of the last reading spare it comparisons, and outlast commits that git has pruned.
func (r repository) judge(ctx context.Context, work []made, last findings) (*judgement, error) {
	j := &judgement{repository: r, copies: copies{}, fates: map[string]commit.Fate{}, patches: map[string]string{}, landings: map[string][]string{}}
	if len(work) == 0 {
		return j, nil
	}
	var ids []string
	for _, m := range work {
		if m.Commit != "" {
			ids = append(ids, m.Commit)
		}
	}
	whole, err := r.resolve(ctx, ids)
	if err != nil {
		return nil, err
	}
	if j.graph, err = r.log(ctx, mostJudged, r.localTips, r.remoteTips, slices.Sorted(maps.Values(whole))); err != nil {
		return nil, err
	}
	j.held = j.reachable(r.localTips, r.remoteTips)
	var commits []*node
	for _, id := range slices.Compact(slices.Sorted(maps.Values(whole))) {
		if n := j.byID[id]; n != nil {
			commits = append(commits, n)
		}
	}
	j.matchMessages(commits)
	// A partial clone may lack what is to be compared, and a shallow one the commits between.
	if j.matchPatches(ctx, slices.DeleteFunc(commits, func(n *node) bool { return !offTrunk(n) }), last.Patches) != nil || git.IsShallow(r.root) {
		j.comparedSince = math.MaxInt64
	}
	requested, err := j.judgeRequests(ctx, work)
	for _, m := range work {
		if m.Commit != "" {
			j.judgeCommit(m, j.byID[whole[m.Commit]], requested[[2]string{m.Session, m.Branch}], last.Landings[m.Key])
		}
	}
	return j, err
}

// judgeRequests returns the commits that merged the one pull request of a session and a branch.
func (j *judgement) judgeRequests(ctx context.Context, work []made) (map[[2]string][]*node, error) {
	remotes, err := j.remoteKeys(ctx)
	requested, numbers := map[[2]string][]*node{}, map[[2]string]int{}
	for _, m := range work {
		if m.Number == 0 || len(remotes) > 0 && !slices.Contains(remotes, m.Repository) {
			continue
		}
		merges, from := j.requests[m.Number], [2]string{m.Session, m.Branch}
		if len(merges) > 0 {
			j.fates[m.Key] = j.standing(merges, commit.Landed)
		}
		if numbers[from] != 0 && numbers[from] != m.Number {
			delete(requested, from)
		} else if j.onBranch(m) {
			numbers[from], requested[from] = m.Number, merges
		}
	}
	return requested, err
}

// judgeCommit is given nil for a commit that git does not have.
func (j *judgement) judgeCommit(m made, n *node, requested []*node, landedBefore []string) {
	var carriers []*node
	if n != nil {
		carriers = slices.DeleteFunc(j.copies.of(n), func(n *node) bool { return !j.held[n] })
	}
	landed := slices.DeleteFunc(slices.Clone(carriers), offTrunk)
	if len(landed) == 0 {
		for _, id := range landedBefore {
			if before := j.find(id); before != nil && !offTrunk(before) {
				landed = append(landed, before)
			}
		}
	}
	if len(landed) == 0 {
		// A squash that was changed in review matches nothing, but a true merge would have brought the commit itself.
		landed = slices.DeleteFunc(slices.Clone(requested), func(merge *node) bool { return len(merge.parents) > 1 || n != nil && merge.committed < n.authored })
	}
	for _, landing := range landed {
		if landing != n {
			j.landings[m.Key] = append(j.landings[m.Key], landing.shortID())
		}
	}
	var fate commit.Fate
	switch {
	case n != nil && offTrunk(n) && n.reverted(j.holds):
		fate = commit.Undone
	case len(landed) > 0 && (j.onBranch(m) || slices.ContainsFunc(landed, func(landing *node) bool { return j.cameByMerge(landing, n) })):
		fate = j.standing(landed, commit.Landed)
	case len(landed) > 0:
		fate = j.standing(landed, commit.Direct)
	case len(carriers) > 0:
		fate = j.standing(carriers, commit.Open)
	case n != nil && n.authored >= j.comparedSince && len(j.held) > 0:
		fate = commit.Dropped
	default:
		return
	}
	j.fates[m.Key] = max(j.fates[m.Key], fate)
}

func (j *judgement) holds(n *node) bool { return j.held[n] }

// standing returns fate, unless every one of the commits that carry some work has been reverted.
func (j *judgement) standing(carriers []*node, fate commit.Fate) commit.Fate {
	if slices.ContainsFunc(carriers, func(n *node) bool { return !n.reverted(j.holds) }) {
		return fate
	}
	return commit.Undone
}

// onBranch reports whether a turn names a branch other than the default one.
func (j *judgement) onBranch(m made) bool { return m.Branch != "" && m.Branch != commit.Key(j.trunk) }

// cameByMerge tells from the default branch alone, since a turn may have begun there and left it. A pull is no such merge.
func (j *judgement) cameByMerge(landed, original *node) bool {
	if merge := landed.landing; merge != landed {
		return !strings.Contains(merge.subject, "'"+j.trunk+"' of ") && !strings.Contains(merge.subject, "/"+j.trunk+"'")
	}
	return landed != original && landed.request() != 0
}
