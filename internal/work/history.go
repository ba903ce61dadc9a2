package work

import (
	"cmp"
	"slices"

	"github.com/remora/remora/internal/store"
	"github.com/remora/remora/internal/store/index"
	"github.com/remora/remora/internal/text/analyze"
)

// History finds the tasks of one project. It is good for as long as its view is.
type History struct {
	view     *store.View
	sittings map[index.GroupID][]*Task
	words    analyze.Analyzer
}

// Of returns the history that a view shows.
func Of(v *store.View) *History { return &History{view: v, sittings: map[index.GroupID][]*Task{}} }

// InSitting returns the tasks of one group of turns, in order.
func (h *History) InSitting(group index.GroupID) ([]*Task, error) {
	if tasks, read := h.sittings[group]; read {
		return tasks, nil
	}
	items, err := h.view.Index().Range(group, 0, index.GroupSize-1)
	if err != nil {
		return nil, err
	}
	h.sittings[group] = split(exchanges(h.view, items), &h.words)
	return h.sittings[group], nil
}

// Holding returns the task and the exchange that a turn is part of. Both are nil for a turn that says nothing.
func (h *History) Holding(turn index.Doc) (*Task, *Exchange, error) {
	tasks, err := h.InSitting(turn.Group())
	for _, task := range tasks {
		for _, x := range task.Exchanges {
			if x.holds(turn) {
				return task, x, nil
			}
		}
	}
	return nil, nil, err
}

// InSession returns a session's tasks, in order.
func (h *History) InSession(session string) (all []*Task, err error) {
	groups, err := h.view.Index().GroupsCalled(index.Turns, session)
	for _, group := range groups {
		tasks, err := h.InSitting(group.ID)
		if err != nil {
			return nil, err
		}
		all = append(all, tasks...)
	}
	return all, err
}

// Latest returns the tasks of the latest few sittings, the last to end first. A negative number reads them all.
func (h *History) Latest(sittings int) ([]*Task, error) {
	groups, err := h.view.Index().LatestGroups(index.Turns, sittings)
	if err != nil {
		return nil, err
	}
	return h.inSittings(groups)
}

// Enough is Latest, but reads no further sitting once so many tasks have an ending, counting a few of each.
func (h *History) Enough(sittings, tasks, ofEach int) ([]*Task, error) {
	groups, err := h.view.Index().LatestGroups(index.Turns, sittings)
	read := 0
	for ; err == nil && read < len(groups) && tasks > 0; read++ {
		var found []*Task
		found, err = h.InSitting(groups[read].ID)
		tasks -= min(ofEach, len(slices.DeleteFunc(slices.Clone(found), func(t *Task) bool { return t.Ending() == nil })))
	}
	if err != nil {
		return nil, err
	}
	return h.inSittings(groups[:read])
}

// OnBranch is Latest for the work on one branch.
func (h *History) OnBranch(branch string, sittings int) ([]*Task, error) {
	ids, err := SittingsOn(h.view, branch)
	if err != nil || len(ids) == 0 {
		return nil, err
	}
	groups, err := h.view.Index().Groups(ids)
	if err != nil {
		return nil, err
	}
	if sittings >= 0 {
		groups = groups[:min(len(groups), sittings)]
	}
	tasks, err := h.inSittings(groups)
	return slices.DeleteFunc(tasks, func(t *Task) bool {
		return !slices.ContainsFunc(t.Exchanges, func(x *Exchange) bool { return x.first().Turn.Branch == branch || x.last().Turn.Branch == branch })
	}), err
}

// SittingsOn returns, in order, the groups of turns that were on a branch at some time.
func SittingsOn(v *store.View, branch string) (groups []index.GroupID, err error) {
	if branch == "" {
		return nil, nil
	}
	lists, err := v.Index().Postings(index.Turns, []string{index.BranchLabel(branch)})
	if err != nil {
		return nil, err
	}
	for _, posting := range lists[0] {
		groups = append(groups, posting.Doc().Group())
	}
	return slices.Compact(groups), nil
}

func (h *History) inSittings(groups []index.Group) (all []*Task, err error) {
	for _, group := range groups {
		tasks, err := h.InSitting(group.ID)
		if err != nil {
			return nil, err
		}
		all = append(all, tasks...)
	}
	recency := h.view.Index().Recency
	slices.SortStableFunc(all, func(a, b *Task) int {
		return cmp.Or(cmp.Compare(recency(b.Last().Time), recency(a.Last().Time)), cmp.Compare(b.Last().Doc, a.Last().Doc))
	})
	return all, nil
}
