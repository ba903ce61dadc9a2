package memory

import (
	"context"
	"slices"

	"github.com/remora/remora/internal/history"
	"github.com/remora/remora/internal/index"
)

// keep appends to history those of turns that it neither has nor has had erased, and returns them.
// They must be storable.
func (p *Project) keep(ctx context.Context, turns []history.Turn) (fresh []history.Turn, err error) {
	effort := p.effort()
	effort.Skim = true // a turn does not depend on what each note says
	err = p.writeWith(ctx, effort, func() error {
		turns, err := p.reconcile(turns)
		if err != nil {
			return err
		}
		if turns, err = p.store.unpruned(turns); err != nil {
			return err
		}
		keys := make([]string, len(turns))
		for i, turn := range turns {
			keys[i] = turn.Key
		}
		known, err := p.catalog.Index().Known(keys)
		if err != nil {
			return err
		}
		for _, turn := range turns {
			if !known[turn.Key] && !p.store.marks.Buried(turn.Key) {
				known[turn.Key], fresh = true, append(fresh, turn)
			}
		}
		if len(fresh) == 0 {
			return nil
		}
		return history.Append(p.historyDir(), fresh)
	})
	return fresh, err
}

// captureAll captures from the prompts among turns. A plain transcript is
// anybody's conversation, so nothing in it is taken as a request to Remora.
func (p *Project) captureAll(ctx context.Context, turns []history.Turn, auto bool) (notes int, err error) {
	for _, turn := range turns {
		if turn.Role != history.User || turn.Host == "" {
			continue
		}
		kept, err := p.capture(ctx, turn, auto)
		if err != nil {
			return notes, err
		}
		notes += len(slices.DeleteFunc(kept, func(c captured) bool { return c.repeated || c.withheld }))
	}
	return notes, nil
}

// withoutEchoes drops the prompts that their sessions hold already. It is for a source that
// copied them from a host, under keys of its own.
func (p *Project) withoutEchoes(ctx context.Context, turns []history.Turn) (rest []history.Turn, err error) {
	err = p.read(ctx, func() error {
		groups, err := p.catalog.Index().LatestGroups(index.Turns, -1)
		if err != nil {
			return err
		}
		prompts := map[string]map[string]bool{}
		for _, turn := range turns {
			prompts[turn.Session] = map[string]bool{}
		}
		for _, group := range groups {
			if prompts[group.Name] == nil {
				continue
			}
			items, err := p.catalog.Index().Range(group.ID, 0, group.Items)
			if err != nil {
				return err
			}
			for _, record := range p.catalog.LoadAll(slices.DeleteFunc(items, func(item index.Item) bool { return !item.Lead })) {
				prompts[group.Name][record.Text] = true
			}
		}
		rest = slices.DeleteFunc(slices.Clone(turns), func(turn history.Turn) bool { return prompts[turn.Session][turn.Text] })
		return nil
	})
	return rest, err
}
