package memory

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/remora/remora/internal/history"
	"github.com/remora/remora/internal/index"
)

// Prune erases the history that ended before a time, and returns how many turns that is.
// It takes whole sittings, so no answer loses its prompt. Notes stay, and so do turns that have no date.
func (p *Project) Prune(ctx context.Context, before time.Time, dryRun bool) (turns int, err error) {
	if before.After(time.Now()) {
		return 0, errors.New("that time is in the future; give an age such as 180d, or a past date")
	}
	err = p.write(ctx, func() error {
		groups, err := p.catalog.Index().LatestGroups(index.Turns, -1)
		if err != nil {
			return err
		}
		keys, files := map[string]bool{}, map[string]bool{}
		for _, group := range groups {
			if group.First <= 0 || group.Last >= before.Unix() {
				continue
			}
			items, err := p.catalog.Index().Range(group.ID, 0, group.Items)
			if err != nil {
				return err
			}
			for _, item := range items {
				keys[item.ID], files[item.Path] = true, true
			}
		}
		if turns = len(keys); dryRun {
			return nil
		}
		if err := p.store.State.Pruned().Add(slices.Collect(maps.Keys(keys))...); err != nil {
			return err
		}
		_ = p.catalog.Close() // Windows cannot replace a file that is open
		for path := range files {
			if err := history.Erase(path, keys); err != nil {
				return err
			}
		}
		return nil
	})
	return turns, err
}

// unpruned drops the turns that were pruned. Those said since the last pruning cost no more than a look at its date.
func (s *Store) unpruned(turns []history.Turn) ([]history.Turn, error) {
	pruned := s.State.Pruned()
	last := pruned.Changed()
	if !slices.ContainsFunc(turns, func(turn history.Turn) bool { return turn.Time.Before(last) }) {
		return turns, nil
	}
	keys, err := pruned.Load()
	return slices.DeleteFunc(slices.Clone(turns), func(turn history.Turn) bool { return keys[turn.Key] }), err
}
