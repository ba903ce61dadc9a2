package browse

import (
	"context"
	"slices"
	"time"

	"github.com/remora/remora/internal/recall"
	"github.com/remora/remora/internal/store"
	"github.com/remora/remora/internal/store/index"
	"github.com/remora/remora/internal/work"
)

// Task is a task that quotes its ending or, if it has none, its goal.
type Task struct {
	recall.Hit
	// Turns are its prompts and conclusions, in order.
	Turns []recall.Hit `json:"turns"`
}

func taskOf(v *store.View, history *work.History, task *work.Task) Task {
	quoted := task.Goal()
	if ending := task.Ending(); ending != nil {
		quoted = *ending.Conclusion
	}
	shown := Task{Hit: recall.TaskHitOf(v, task, history.Changes(task), quoted)}
	for _, x := range task.Exchanges {
		for _, turn := range x.Turns() {
			shown.Turns = append(shown.Turns, recall.HitOf(v.Project, turn))
		}
	}
	return shown
}

// TaskHolding returns the task that a turn is part of, or nil.
func TaskHolding(ctx context.Context, s *store.Store, turn store.Found) (*Task, error) {
	return store.Read(ctx, s, turn.Project, func(v *store.View) (*Task, error) {
		history := work.Of(v)
		// It may have moved in the index since it was found.
		task, _, err := history.Holding(v.ByID(turn.ID).Doc)
		if task == nil {
			return nil, err
		}
		return new(taskOf(v, history, task)), nil
	})
}

// SessionTasks returns the tasks of one of a project's sessions, in order. Its id may be shortened.
func SessionTasks(ctx context.Context, s *store.Store, p store.Project, session string) ([]Task, error) {
	return store.Read(ctx, s, p, func(v *store.View) (all []Task, err error) {
		groups, err := v.FindSession(session)
		if err != nil {
			return nil, err
		}
		history := work.Of(v)
		tasks, err := history.InSession(groups[0].Name)
		for _, task := range tasks {
			all = append(all, taskOf(v, history, task))
		}
		return all, err
	})
}

// TaskFilter chooses tasks. What is not set rules nothing out.
type TaskFilter struct {
	Branch string
	// File is one that was read or changed, by its path from the top of the checkout or by its bare name.
	File  string
	Since time.Time
}

// RecentTasks returns up to limit tasks, the last to end first, and whether there are more.
func RecentTasks(ctx context.Context, s *store.Store, p store.Project, filter TaskFilter, limit int) (recent []Task, more bool, err error) {
	recent, err = store.Read(ctx, s, p, func(v *store.View) (all []Task, err error) {
		history := work.Of(v)
		tasks, err := filter.latest(v, history, limit+1)
		for _, task := range tasks {
			all = append(all, taskOf(v, history, task))
		}
		return all, err
	})
	return recent[:min(len(recent), limit)], len(recent) > limit, err
}

// latest reads sittings, latest first, until none that is left can hold one of the latest tasks.
func (f TaskFilter) latest(v *store.View, history *work.History, limit int) (chosen []*work.Task, err error) {
	sittings, err := v.Sittings()
	if err != nil {
		return nil, err
	}
	onBranch, err := work.SittingsOn(v, f.Branch)
	if err != nil {
		return nil, err
	}
	touches, err := f.touches(v)
	if err != nil {
		return nil, err
	}
	for _, sitting := range sittings {
		if sitting.Last < f.Since.Unix() || len(chosen) == limit && sitting.Last < chosen[limit-1].Last().Time {
			break
		}
		if f.Branch != "" && !slices.Contains(onBranch, sitting.ID) || f.File != "" && len(touches[sitting.ID]) == 0 {
			continue
		}
		tasks, err := f.inSitting(history, sitting.ID, touches[sitting.ID])
		if err != nil {
			return nil, err
		}
		chosen = append(chosen, tasks...)
		slices.SortStableFunc(chosen, func(a, b *work.Task) int { return int(b.Last().Time - a.Last().Time) })
		chosen = chosen[:min(len(chosen), limit)]
	}
	return chosen, nil
}

// touches returns the turns that used the file, by their sittings.
func (f TaskFilter) touches(v *store.View) (map[index.GroupID][]index.Doc, error) {
	touches := map[index.GroupID][]index.Doc{}
	if f.File == "" {
		return touches, nil
	}
	items, err := v.Index().Labelled(index.Turns, index.FileLabel(f.File))
	for _, item := range items {
		touches[item.Doc.Group()] = append(touches[item.Doc.Group()], item.Doc)
	}
	return touches, err
}

// inSitting returns the chosen tasks of one sitting, latest first.
func (f TaskFilter) inSitting(history *work.History, sitting index.GroupID, touches []index.Doc) (chosen []*work.Task, err error) {
	touched := map[*work.Task]bool{}
	for _, turn := range touches {
		task, _, err := history.Holding(turn)
		if err != nil {
			return nil, err
		}
		touched[task] = true
	}
	tasks, err := history.InSitting(sitting)
	for _, task := range slices.Backward(tasks) {
		onBranch := f.Branch == "" || task.Branch() == f.Branch || task.Goal().Turn.Branch == f.Branch
		if onBranch && (f.File == "" || touched[task]) && task.Last().Time >= f.Since.Unix() {
			chosen = append(chosen, task)
		}
	}
	return chosen, err
}
