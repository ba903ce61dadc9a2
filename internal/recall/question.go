package recall

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/remora/remora/internal/store"
	"github.com/remora/remora/internal/store/index"
	"github.com/remora/remora/internal/text/reason"
	"github.com/remora/remora/internal/work"
)

// PastWork tells of the latest tasks that changed a file or, with none, of the latest tasks, in at most limit characters.
func (r Recaller) PastWork(ctx context.Context, p store.Project, file string, limit int) (Recollection, error) {
	return store.Read(ctx, r.Store, p, func(v *store.View) (Recollection, error) {
		const most = 3
		c, heading := r.compose(v, Audience{}), reason.LatestHeading
		if file != "" {
			heading = "Work that changed " + file + ":"
		}
		if !c.budget.History {
			return c.Recollection, nil
		}
		tasks, err := c.tasksChanging(file, most)
		var entries []entry
		for _, task := range tasks {
			if turns := c.summary(task, false); turns != nil && len(entries) < most {
				entries = append(entries, c.entryOf(task, turns, heading, 1))
			}
		}
		c.addEntries(entries, limit)
		return c.Recollection, err
	})
}

// Routines tells of the commands that keep working in a project, in at most limit characters.
func (r Recaller) Routines(ctx context.Context, p store.Project, limit int) (Recollection, error) {
	return store.Read(ctx, r.Store, p, func(v *store.View) (Recollection, error) {
		c := r.compose(v, Audience{})
		c.addPractice(c.practice(false, time.Time{}), limit)
		return c.Recollection, nil
	})
}

func (c *composer) tasksChanging(file string, sittings int) (tasks []*work.Task, err error) {
	if file == "" {
		return c.history.Latest(sittings)
	}
	const mostTurns = 40
	items, err := c.view.Index().Labelled(index.Turns, index.FileLabel(file))
	slices.SortFunc(items, func(a, b index.Item) int { return cmp.Compare(b.Time, a.Time) })
	for _, item := range items[:min(len(items), mostTurns)] {
		task, _, err := c.history.Holding(item.Doc)
		if err != nil {
			return nil, err
		}
		if task != nil && !slices.Contains(tasks, task) && slices.Contains(c.history.Changes(task).Files, file) {
			tasks = append(tasks, task)
		}
	}
	return tasks, err
}
