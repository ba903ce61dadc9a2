package intake

import (
	"context"
	"slices"

	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/store"
	"github.com/remora/remora/internal/store/index"
)

func (im *importer) keepsHistory() bool { return !im.job.live || im.Settings.History }

func (im *importer) keepBatch(ctx context.Context, entries []entry) error {
	var order []destination
	turns, rewound := map[destination][]store.Admitted{}, map[destination][]string{}
	rewoundIn := map[string]string{}
	for _, e := range entries {
		p, err := im.projectOf(ctx, e)
		if err != nil {
			return err
		}
		if p.Name == "" {
			continue
		}
		if slices.Contains(im.job.Without, p.Name) || e.rewound == nil && e.turn.Turn().Time.Before(im.job.Since) {
			e.file.partial = true
			continue
		}
		if im.job.survey != nil {
			im.job.survey.add(p, e)
			continue
		}
		to := destination{p, e.place.Dir == "" && e.place.Project != ""}
		if !slices.Contains(order, to) {
			order = append(order, to)
		}
		rewound[to] = append(rewound[to], e.rewound...)
		for _, key := range e.rewound {
			rewoundIn[key] = e.session
		}
		if turn := e.turn.Turn(); e.rewound == nil {
			turns[to] = append(turns[to], e.turn)
			if !turn.Ignored() && turn.Text != "" {
				e.file.bookmark.Project, e.file.bookmark.Key = p.Name, turn.Key
			}
		}
	}
	for _, to := range order {
		err := im.keep(ctx, to, turns[to], rewound[to])
		if err == nil && len(rewound[to]) > 0 {
			err = im.Store.Update(ctx, to.project, func(u *store.Update) error { return u.Rewind(rewound[to], rewoundIn) })
		}
		if err != nil {
			return err
		}
	}
	for _, e := range entries {
		e.file.requests = e.file.requests || im.requesting[e.turn.Turn().Session]
	}
	return nil
}

func (im *importer) keep(ctx context.Context, to destination, turns []store.Admitted, rewound []string) error {
	appended, err := store.WriteTurns(ctx, im.Store, to.project, func(u *store.Update) (appended store.Appended, err error) {
		turns := turns
		if to.secondHand {
			if turns, err = withoutEchoes(u.View, turns); err != nil {
				return appended, err
			}
		}
		if im.job.enrich != nil {
			if turns, err = onlyKnownExchanges(u.View, turns); err != nil {
				return appended, err
			}
		}
		if im.keepsHistory() {
			return u.AppendAdmitted(turns)
		}
		appended.Held, err = u.Sift(turns)
		appended.Held = slices.DeleteFunc(appended.Held, memory.Turn.Ignored)
		return appended, err
	})
	if err != nil {
		return err
	}
	if im.job.enrich != nil {
		return nil
	}
	// Not only the fresh ones: an earlier run may have been killed between storing them and this.
	heard := slices.DeleteFunc(appended.Held, func(turn memory.Turn) bool {
		return im.job.hookedSession != "" && turn.Session != im.job.hookedSession || slices.Contains(rewound, turn.Key)
	})
	var notes int
	if im.job.live {
		notes, err = im.OnTurns(ctx, to.project, heard, true)
	} else {
		im.putOff(to.project, heard)
	}
	im.tally.add(to.project.Name, len(appended.Fresh), notes)
	im.tally.Known += len(slices.DeleteFunc(turns, func(a store.Admitted) bool { return a.Turn().Ignored() })) - len(appended.Fresh)
	return err
}

// withoutEchoes drops the prompts that their sessions hold already.
func withoutEchoes(v *store.View, turns []store.Admitted) ([]store.Admitted, error) {
	prompts := map[string]map[string]bool{}
	for _, turn := range turns {
		prompts[turn.Turn().Session] = map[string]bool{}
	}
	groups, err := v.Sittings()
	if err != nil {
		return nil, err
	}
	items, err := v.ItemsOf(slices.DeleteFunc(groups, func(g index.Group) bool { return prompts[g.Name] == nil })...)
	for _, record := range v.LoadAll(slices.DeleteFunc(items, func(item index.Item) bool { return !item.Lead })) {
		prompts[record.Turn.Session][record.Text] = true
	}
	return slices.DeleteFunc(slices.Clone(turns), func(a store.Admitted) bool { return prompts[a.Turn().Session][a.Turn().Text] }), err
}
