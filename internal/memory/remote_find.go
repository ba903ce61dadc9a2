package memory

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"github.com/remora/remora/internal/analyze"
	"github.com/remora/remora/internal/catalog"
	"github.com/remora/remora/internal/index"
	"github.com/remora/remora/internal/inject"
	"github.com/remora/remora/internal/remote"
)

var sharedKinds = map[index.Shelf]string{index.Notes: remote.NoteKind, index.Turns: remote.TurnKind}

// Search adds what the remote finds to the results of a search. After an error they are as they were.
func (r *Remote) Search(ctx context.Context, s Search, results *Results) error {
	query := remote.Query{Text: s.Query, Limit: s.Limit, Since: s.Since}
	for _, shelf := range s.Shelves {
		if kind, shared := sharedKinds[shelf]; shared {
			query.Kinds = append(query.Kinds, kind)
		}
	}
	facts, err := r.find(ctx, query, results.Hits)
	if err != nil {
		return err
	}
	// The remote's scores run from 0 to 1, so they are taken as shares of the best one here.
	best := 1.0
	if len(results.Hits) > 0 {
		best = results.Hits[0].Score
	}
	for _, fact := range facts {
		if fact.Score *= best; !fact.Time.Before(s.Since) {
			results.Hits = append(results.Hits, r.hit(fact))
		}
	}
	slices.SortStableFunc(results.Hits, func(a, b Hit) int { return cmp.Compare(b.Score, a.Score) })
	results.Hits = results.Hits[:min(len(results.Hits), s.Limit)]
	return nil
}

// Recall adds to a recollection what the remote finds for a prompt or, with none, its profile.
func (r *Remote) Recall(ctx context.Context, prompt string, to *Recollection) error {
	budget := r.project.store.Config.Recall
	query := remote.Query{Text: prompt, Limit: max(1, budget.MaxItems), Kinds: []string{remote.NoteKind, remote.TurnKind}}
	facts, err := r.find(ctx, query, to.Hits)
	const weakest = 0.4
	added := map[string]int{}
	for _, fact := range facts {
		heading := "Found on the remote:"
		switch {
		case prompt == "" && fact.Lasting:
			heading = "Lasting facts, from the remote:"
		case prompt == "":
			heading = "Recent context, from the remote:"
		case fact.Score < weakest:
			continue
		case fact.Turn != nil && len(fact.Turn.Notes) > 0: // they speak for it, unless they are out of date
			continue
		}
		if added[heading]++; added[heading] <= budget.MaxItems {
			to.add(inject.Item{Heading: heading, Text: inject.Cut(fact.Text, budget.MaxChars, nil)}, inject.MaxChars, "on the remote", r.hit(fact))
		}
	}
	return err
}

// find returns the remote's answer to a query, or its profile, less what is known or out of date.
func (r *Remote) find(ctx context.Context, query remote.Query, known []Hit) (fresh []remote.Fact, err error) {
	store := r.project.store
	if err := cmp.Or(r.record.Load(), store.marks.Load()); err != nil {
		return nil, err
	}
	query.Text = store.mask(scrub(query.Text))
	facts, err := r.peer.find(ctx, query)
	if err != nil {
		return nil, err
	}
	var texts []string
	for _, hit := range known {
		texts = append(texts, analyze.Fingerprint(hit.Text))
	}
	for _, fact := range facts {
		var ok bool
		fact.Text, ok = r.project.clean(fact.Text)
		text := analyze.Fingerprint(fact.Text)
		repeats := slices.ContainsFunc(texts, func(other string) bool { return strings.Contains(other, text) }) ||
			slices.ContainsFunc(known, func(hit Hit) bool {
				return fact.Path != "" && hit.Path == fact.Path && strings.Contains(text, analyze.Fingerprint(hit.Text))
			})
		if ok && text != "" && !repeats && !store.buried(fact) {
			fresh, texts = append(fresh, fact), append(texts, text)
		}
	}
	return fresh, nil
}

// buried reports whether what a remote has found was deleted here.
func (s *Store) buried(fact remote.Fact) bool {
	_, id := remote.SplitKey(fact.Key())
	return fact.Path == "" && s.marks.Buried(id) || s.marks.BuriedSince(catalog.Digest(fact.Text), fact.Time)
}

// clean applies the privacy rules to text from a remote. False means that they keep it out.
func (p *Project) clean(text string) (string, bool) {
	return p.catalog.Filter.Screen(p.catalog.Filter.Scrub(text))
}

func (r *Remote) hit(fact remote.Fact) Hit {
	hit := Hit{Type: "remote", ID: analyze.Clip(fact.ID, 40), Score: math.Round(fact.Score*1000) / 1000, Text: fact.Text, Project: r.project.Name,
		Time: fact.Time, Path: fact.Path, excerpt: func() string { return inject.Cut(fact.Text, excerptChars, nil) }}
	if turn := fact.Turn; turn != nil {
		hit.TurnHit = &TurnHit{Host: turn.Host, Session: turn.Session, Turn: turn.ID, Role: string(turn.Role), Speaker: turn.Speaker}
	}
	return hit
}
