package memory

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"github.com/remora/remora/internal/analyze"
	"github.com/remora/remora/internal/catalog"
	"github.com/remora/remora/internal/inject"
	"github.com/remora/remora/internal/redact"
	"github.com/remora/remora/internal/remote"
)

// Search adds what the service finds to the results of a search. After an error they are as they were.
func (r *Remote) Search(ctx context.Context, s Search, results *Results) error {
	facts, err := r.find(ctx, s.Query, s.Limit, results.Hits)
	if err != nil {
		return err
	}
	// The service's scores run from 0 to 1, so they are taken as shares of the best one here.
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

// Recall adds to a recollection what the service finds for a prompt or, with none, its profile.
func (r *Remote) Recall(ctx context.Context, prompt string, to *Recollection) error {
	budget := r.project.store.Config.Recall
	facts, err := r.find(ctx, prompt, max(1, budget.MaxItems), to.Hits)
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
		}
		if added[heading]++; added[heading] <= budget.MaxItems {
			to.add(inject.Item{Heading: heading, Text: inject.Cut(fact.Text, budget.MaxChars, nil)}, inject.MaxChars, "on the remote", r.hit(fact))
		}
	}
	return err
}

// find returns the service's answer to a query, or its profile, less what is known or out of date.
func (r *Remote) find(ctx context.Context, query string, limit int, known []Hit) (fresh []remote.Fact, err error) {
	var facts []remote.Fact
	if query == "" {
		facts, err = r.service.Profile(ctx)
	} else {
		masked, _ := redact.Words(scrub(query), r.project.store.Config.Privacy.Words)
		facts, err = r.service.Search(ctx, masked, limit)
	}
	if err != nil {
		return nil, err
	}
	outbox, err := r.outbox(ctx)
	if err := cmp.Or(err, r.manifest.Load(), r.project.store.marks.Load()); err != nil {
		return nil, err
	}
	var texts []string
	for _, hit := range known {
		texts = append(texts, analyze.Fingerprint(hit.Text))
	}
	for _, fact := range facts {
		var ok bool
		fact.Text, ok = r.clean(fact.Text)
		text := analyze.Fingerprint(fact.Text)
		repeats := slices.ContainsFunc(texts, func(other string) bool { return strings.Contains(other, text) }) ||
			slices.ContainsFunc(known, func(hit Hit) bool {
				return fact.Path != "" && hit.Path == fact.Path && strings.Contains(text, analyze.Fingerprint(hit.Text))
			})
		if ok && text != "" && !repeats && r.current(fact, outbox) {
			fresh, texts = append(fresh, fact), append(texts, text)
		}
	}
	return fresh, nil
}

// current is false for what came from a note or file that has been changed or deleted here since.
func (r *Remote) current(fact remote.Fact, outbox remote.Outbox) bool {
	marks := r.project.store.marks
	if fact.Note != nil && marks.Buried(fact.Note.ID) || marks.BuriedSince(catalog.Digest(fact.Text), fact.Time) {
		return false
	}
	c, sent := r.manifest.Copies[fact.Key()]
	return !sent || c.Foreign || c.Digest != "" && c.Digest == outbox.Digests[c.Key] || outbox.Unseen(c.Key)
}

func (r *Remote) hit(fact remote.Fact) Hit {
	return Hit{Type: "remote", ID: analyze.Clip(fact.ID, 40), Score: math.Round(fact.Score*1000) / 1000, Text: fact.Text, Project: r.project.Name,
		Time: fact.Time, Path: fact.Path, excerpt: func() string { return inject.Cut(fact.Text, excerptChars, nil) }}
}
