package repolog

import (
	"slices"
	"strconv"
	"strings"

	"github.com/remora/remora/internal/store/commit"
	"github.com/remora/remora/internal/text/lazy"
)

// node is a commit as git tells it.
type node struct {
	id                  string
	parents             []string
	authored, committed int64
	subject, body       string

	// landing is set on the default branch: the commit itself, or else the merge that brought it there.
	landing *node
	// place counts the default branch's commits, parents before their children.
	place     int
	revertsBy []*node
}

// graph is the newest part of a repository's history.
type graph struct {
	// nodes has the newest first.
	nodes []*node
	byID  map[string]*node
	// requests has, by number, the commits that merged a pull request into the default branch.
	requests map[int][]*node
}

var (
	mergesRequest  = lazy.Regexp(`\A(?:.*\([#!](\d+)\)[ \t]*\n|Merge pull request #(\d+) )|(?m:^See merge request \S*!(\d+))`)
	revertsCommit  = lazy.Regexp(`This reverts commit\s+([0-9a-f]{7,64})\b`)
	revertsRequest = lazy.Regexp(`(?m)^Reverts [\w./-]*#(\d+)`)
)

func newGraph(nodes []*node, trunkTips []string) *graph {
	g := &graph{nodes: nodes, byID: make(map[string]*node, len(nodes)), requests: map[int][]*node{}}
	for _, n := range nodes {
		g.byID[n.id] = n
	}
	g.markTrunk(trunkTips)
	for _, n := range nodes {
		if number := n.request(); number != 0 && n.landing != nil {
			g.requests[number] = append(g.requests[number], n)
		}
	}
	for _, n := range nodes {
		for _, target := range g.revertedBy(n) {
			// A revert that waits on a branch has not undone what is on the default one.
			if target != n && (n.landing != nil || target.landing == nil) {
				target.revertsBy = append(target.revertsBy, n)
			}
		}
	}
	return g
}

func (g *graph) markTrunk(tips []string) {
	place := 0
	for _, tip := range tips {
		var line []*node
		for n := g.byID[tip]; n != nil && n.landing == nil; n = g.firstParent(n) {
			line = append(line, n)
		}
		for _, landing := range slices.Backward(line) {
			for _, n := range slices.Backward(g.reach([]string{landing.id}, offTrunk)) {
				place++
				n.landing, n.place = landing, place
			}
		}
	}
}

func offTrunk(n *node) bool { return n.landing == nil }

func (g *graph) firstParent(n *node) *node {
	if len(n.parents) == 0 {
		return nil
	}
	return g.byID[n.parents[0]]
}

// reach returns tips and their ancestors, going only through those that pass.
func (g *graph) reach(tips []string, passes func(*node) bool) (reached []*node) {
	met := map[*node]bool{}
	for queue := slices.Clone(tips); len(queue) > 0; queue = queue[1:] {
		if n := g.byID[queue[0]]; n != nil && !met[n] && passes(n) {
			met[n], reached, queue = true, append(reached, n), append(queue, n.parents...)
		}
	}
	return reached
}

func (g *graph) reachable(tips ...[]string) map[*node]bool {
	all := map[*node]bool{}
	for _, n := range g.reach(slices.Concat(tips...), func(*node) bool { return true }) {
		all[n] = true
	}
	return all
}

// find returns the commit that has an id, which may be shortened, or nil.
func (g *graph) find(id string) *node {
	if n := g.byID[id]; n != nil {
		return n
	}
	if at := slices.IndexFunc(g.nodes, func(n *node) bool { return strings.HasPrefix(n.id, id) }); at >= 0 {
		return g.nodes[at]
	}
	return nil
}

func (g *graph) revertedBy(n *node) (targets []*node) {
	if !strings.Contains(n.body, "everts ") {
		return nil
	}
	for _, match := range revertsCommit().FindAllStringSubmatch(n.body, -1) {
		if target := g.find(match[1]); target != nil {
			targets = append(targets, target)
		}
	}
	for _, match := range revertsRequest().FindAllStringSubmatch(n.body, -1) {
		number, _ := strconv.Atoi(match[1])
		targets = append(targets, g.requests[number]...)
	}
	return targets
}

// request returns the number of the pull request that the commit says it merged, or 0.
func (n *node) request() int {
	// The subject of a revert quotes that of the commit, but ends in a quotation mark.
	if !strings.ContainsAny(n.subject, "#!") && !strings.Contains(n.body, "See merge request") {
		return 0
	}
	match := mergesRequest().FindStringSubmatch(n.subject + "\n" + n.body)
	if match == nil {
		return 0
	}
	number, _ := strconv.Atoi(strings.Join(match[1:], ""))
	return number
}

func (n *node) shortID() string { return n.id[:min(len(n.id), commit.IDLength)] }

// reverted reports whether the commit, or the merge that brought it, has a revert that still stands.
// If counts is given, only the reverts that it passes do.
func (n *node) reverted(counts func(*node) bool) bool {
	// Numbers of pull requests, unlike hashes, can be made to form a circle.
	const deepest = 8
	var undone func(n *node, depth int) bool
	undone = func(n *node, depth int) bool {
		reverts := n.revertsBy
		if n.landing != nil && n.landing != n {
			reverts = slices.Concat(reverts, n.landing.revertsBy)
		}
		return depth < deepest && slices.ContainsFunc(reverts, func(revert *node) bool { return (counts == nil || counts(revert)) && !undone(revert, depth+1) })
	}
	return undone(n, 0)
}
