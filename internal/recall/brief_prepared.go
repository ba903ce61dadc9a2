package recall

import (
	"context"
	"path/filepath"
	"slices"

	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/store"
	"github.com/remora/remora/internal/store/index"
	"github.com/remora/remora/internal/system/state"
	"github.com/remora/remora/internal/work"
)

// Choosing a brief's tasks means reading whole sittings, so the worker does that beforehand.
// It keeps no words of theirs, and a hook that cannot use its choice makes its own.

// prepared is the recent work for a new session, as of one generation of the index.
type prepared struct {
	Generation index.Generation `json:"generation"`
	// ByBranch has the branches that were worked on last and, under "", what suits one with no work of its own.
	ByBranch map[string]recentWork `json:"by_branch"`
}

func preparedPath(p store.Project) string { return filepath.Join(p.WorkCache(), "brief.json") }

// PrepareBriefs is the job that chooses the tasks of each project's next brief.
func (r Recaller) PrepareBriefs() memory.Job {
	return memory.Each(r.Store.Projects, func(p store.Project) memory.Job {
		return memory.Once(func(ctx context.Context) error {
			// With the lock, no erasure can come between reading and writing.
			return r.Store.Update(ctx, p, func(u *store.Update) error { return r.compose(u.View, Audience{}).prepareWork() })
		})
	})
}

func (c *composer) prepareWork() error {
	const sittings = 3
	path := preparedPath(c.view.Project)
	generation, err := c.view.Index().Generation()
	if before, _ := state.Get[prepared](path); err != nil || before.Generation == generation || !c.budget.History || !c.view.Project.Exists() {
		return err
	}
	latest, err := c.history.Latest(sittings)
	if err != nil {
		return err
	}
	branches := []string{""}
	for _, task := range latest {
		if branch := task.Branch(); !isTrunk(branch) && !slices.Contains(branches, branch) {
			branches = append(branches, branch)
		}
	}
	next := prepared{generation, map[string]recentWork{}}
	for _, branch := range branches {
		if next.ByBranch[branch], err = c.chooseWork(branch); err != nil {
			return err
		}
	}
	return state.Put(path, next)
}

// preparedWork returns the worker's choice, if that still holds and this context has none of it.
func (c *composer) preparedWork() (recent recentWork, usable bool) {
	all, _ := state.Get[prepared](preparedPath(c.view.Project))
	if generation, err := c.view.Index().Generation(); err != nil || generation != all.Generation || len(c.to.Shown) > 0 {
		return recent, false
	}
	recent, found := all.ByBranch[c.to.Branch]
	if !found {
		if !isTrunk(c.to.Branch) {
			if sittings, err := work.SittingsOn(c.view, c.to.Branch); err != nil || len(sittings) > 0 {
				return recent, false
			}
		}
		if recent, found = all.ByBranch[""]; !found {
			return recent, false
		}
	}
	return recent, c.loadTurns(recent.Entries)
}

// loadTurns reads the entries' turns, and reports whether all of them can still be told.
func (c *composer) loadTurns(entries []entry) bool {
	var ids []string
	for _, e := range entries {
		ids = append(ids, e.Turns...)
	}
	items, err := c.view.Index().ItemsWithIDs(ids)
	records := c.view.LoadAll(slices.DeleteFunc(items, func(item index.Item) bool { return item.Shelf != index.Turns }))
	for i := range entries {
		e := &entries[i]
		for _, id := range e.Turns {
			at := slices.IndexFunc(records, func(r store.Record) bool { return r.ID == id })
			if at < 0 || !records[at].InUse() || records[at].Turn.Session == c.to.Session {
				return false
			}
			e.turns = append(e.turns, records[at])
		}
		if len(e.turns) == 0 || c.listed(e.last().Item) || c.view.StatedIn(e.turns...) == store.NoteOutdated {
			return false
		}
	}
	return err == nil
}
