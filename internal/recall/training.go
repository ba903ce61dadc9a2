package recall

import (
	"context"

	"github.com/remora/remora/internal/recall/gate"
	"github.com/remora/remora/internal/store"
	"github.com/remora/remora/internal/store/index"
)

// These show bench/work what the gate is asked, so that it can be trained.

// Weigh returns all that the gate is asked about for a prompt, the likeliest first.
func (r Recaller) Weigh(ctx context.Context, p store.Project, prompt string, to Audience) ([]Weighed, error) {
	return withChooser(ctx, r, p, r.Hear(prompt), to, chooser.weigh)
}

// Concluded is an exchange that a prompt's match leads to.
type Concluded struct {
	Conclusion store.Record
	Case       gate.Passage
}

// Conclusions returns where a prompt's likeliest matches lead, whether or not they pass the gate.
func (r Recaller) Conclusions(ctx context.Context, p store.Project, prompt string, to Audience) ([]Concluded, error) {
	return withChooser(ctx, r, p, r.Hear(prompt), to, func(c chooser) (found []Concluded, err error) {
		all, err := c.weigh()
		var offers []offer
		for _, w := range all {
			if record, err := c.view.Load(w.Item); err == nil && w.Shelf == index.Turns {
				offers = append(offers, offerOf(w, record))
			}
		}
		if err != nil {
			return nil, err
		}
		passages, err := c.passagesOf(offers, nil, len(offers))
		for _, p := range passages {
			if p.exchange.Conclusion != nil {
				found = append(found, Concluded{p.last(), c.caseOf(p, offers[0].chance)})
			}
		}
		return found, err
	})
}
