package memory

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/remora/remora/internal/catalog"
	"github.com/remora/remora/internal/index"
	"github.com/remora/remora/internal/inject"
	"github.com/remora/remora/internal/rank"
)

// lastSessionChars is the part of the opening block that pinned notes leave free.
const lastSessionChars = 1200

// opening is what a session starts with: the pinned notes and, for a fresh one, where the last one stopped.
func (p *Project) opening(ctx context.Context, to audience, fresh bool) (r Recollection, err error) {
	err = p.read(ctx, func() error {
		r = Recollection{Hits: []Hit{}}
		items, err := p.catalog.Labelled(index.Notes, catalog.PinnedLabel)
		if err != nil {
			return err
		}
		p.addNotes(&r, to, items, "Pinned:", "pinned", inject.MaxChars-lastSessionChars)
		if p.container {
			if err := p.addProfile(&r, to); err != nil {
				return err
			}
		}
		if !fresh {
			return nil
		}
		return p.addLastSession(&r, to)
	})
	return r, err
}

// addNotes injects notes, newest first, until the block has limit characters. It reads
// each as its file is now, since a hurried refresh misses edits made in place.
func (p *Project) addNotes(r *Recollection, to audience, items []index.Item, heading, why string, limit int) {
	newestFirst(items)
	for _, item := range items {
		record, err := p.catalog.LoadNote(item)
		if err != nil || !inUse(record) || record.Text == "" || to.Holds(record.Digest) || slices.Contains(r.digests, record.Digest) {
			continue
		}
		text := p.store.brief(*record.Note, nil)
		if !r.add(inject.Item{Heading: heading, Text: text}, limit, why, p.hit(record), record) {
			return
		}
	}
}

func (p *Project) addLastSession(r *Recollection, to audience) error {
	const sessionsTried, turnsTried = 3, 60
	groups, err := p.catalog.Index().LatestGroups(index.Turns, sessionsTried)
	if err != nil || len(groups) == 0 {
		return err
	}
	if err := p.store.marks.Load(); err != nil {
		return err
	}
	for _, group := range groups {
		if group.Name == to.id {
			continue
		}
		items, err := p.catalog.Index().Range(group.ID, group.Items-turnsTried, group.Items)
		if err != nil {
			return err
		}
		x, err := p.lastExchange(items)
		if err != nil {
			return err
		}
		if turns := x.turns(); len(turns) > 0 {
			last := turns[len(turns)-1]
			text := render(x.excerpts(min(2*p.store.Config.Recall.MaxChars, lastSessionChars*2/3), nil))
			if files := last.Turn.Files; len(files) > 0 {
				text += " (files: " + inject.Cut(strings.Join(files, ", "), lastSessionChars/6, nil) + ")"
			}
			r.add(inject.Item{Heading: "Where the last session stopped:", Text: text}, inject.MaxChars, "the end of the last session", p.hit(last), turns...)
			return nil
		}
	}
	return nil
}

// lastExchange passes over closing courtesies, and over what a note speaks for or has retired.
func (p *Project) lastExchange(items []index.Item) (exchange, error) {
	nothing := rank.Parse("", time.Time{})
	prompted := slices.ContainsFunc(items, isPrompt)
	for _, item := range slices.Backward(items) {
		if prompted && !item.Lead {
			continue
		}
		turn := p.loaded(item)
		if turn == nil {
			continue
		}
		x, err := p.exchangeOf(*turn)
		if err != nil {
			return exchange{}, err
		}
		if retired, noted := p.retired(x); !retired && !noted && nothing.News(x.text()) == rank.Informative {
			return x, nil
		}
	}
	return exchange{}, nil
}
