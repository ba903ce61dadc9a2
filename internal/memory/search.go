package memory

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/remora/remora/internal/catalog"
	"github.com/remora/remora/internal/index"
	"github.com/remora/remora/internal/rank"
)

// Shelves reads the names of the places that a search can look in. None means all but code.
func Shelves(names []string) ([]index.Shelf, error) {
	if len(names) == 0 {
		return []index.Shelf{index.Notes, index.Turns, index.Documents}, nil
	}
	known := []string{index.Notes: "notes", index.Turns: "history", index.Documents: "documents", index.Code: "code"}
	var shelves []index.Shelf
	for _, name := range names {
		at := slices.Index(known, strings.ToLower(strings.TrimSpace(name)))
		if at < 0 {
			return nil, fmt.Errorf("cannot search in %q; choose from %s", name, strings.Join(known, ", "))
		}
		shelves = append(shelves, index.Shelf(at))
	}
	slices.Sort(shelves)
	return slices.Compact(shelves), nil
}

// Search is what to look for.
type Search struct {
	Query   string
	Shelves []index.Shelf
	Limit   int
	Since   time.Time
	// Now is the time that "last week" is read against.
	Now     time.Time
	Explain bool
	// Progress follows a first indexing of the code.
	Progress Progress
}

// Results is what a search found, best first.
type Results struct {
	Hits []Hit `json:"hits"`
	// Corrected is the query that was used instead, when the given one found nothing.
	Corrected string `json:"corrected,omitempty"`
}

// Run searches projects.
func (s Search) Run(ctx context.Context, projects []*Project) (Results, error) {
	code, err := s.code(ctx, projects)
	results := Results{Hits: append([]Hit{}, code...)}
	if s.Shelves = slices.DeleteFunc(slices.Clone(s.Shelves), func(shelf index.Shelf) bool { return shelf == index.Code }); err != nil {
		return results, err
	}
	if len(s.Shelves) == 0 {
		projects = nil
	}
	for _, forgiving := range []bool{false, true} {
		for _, p := range projects {
			var hits []Hit
			err := p.catalog.Peek(ctx, p.effort(), func() (err error) {
				hits, err = p.search(s, forgiving, &results.Corrected)
				return err
			})
			if err != nil {
				return results, err
			}
			for _, hit := range hits {
				// Every project finds the global notes.
				if hit.Project != "" || !slices.ContainsFunc(results.Hits, func(other Hit) bool { return other.Path == hit.Path }) {
					results.Hits = append(results.Hits, hit)
				}
			}
		}
		if len(results.Hits) > 0 {
			break
		}
	}
	slices.SortStableFunc(results.Hits, func(a, b Hit) int { return cmp.Compare(b.Score, a.Score) })
	results.Hits = results.Hits[:min(len(results.Hits), s.Limit)]
	return results, nil
}

func (p *Project) search(s Search, forgiving bool, corrected *string) ([]Hit, error) {
	q := rank.Parse(s.Query, s.Now)
	if forgiving {
		text, changed, err := rank.Respell(p.catalog.Index(), q, s.Shelves)
		if err != nil || !changed {
			return nil, err
		}
		q, *corrected = rank.Parse(text, s.Now), text
	}
	q.Meaning = p.meaning(q.Text)
	// Refining moves a hit by a few places, so a few more than are wanted are read.
	const spare = 20
	candidates, err := rank.Search(p.catalog.Index(), q, rank.Scope{Shelves: s.Shelves, Limit: s.Limit + spare, Since: s.Since})
	if err != nil {
		return nil, err
	}
	matches, _, err := p.load(q, candidates[:min(len(candidates), s.Limit+spare)])
	var hits []Hit
	for _, m := range matches {
		if !m.Direct() && utf8.RuneCountInString(said(m.Record)) < shortestAnswer {
			continue
		}
		if hit := p.scored(q, m); s.Since.IsZero() || !hit.Time.Before(s.Since) {
			if s.Explain {
				hit.Explain = &Explanation{Score: m.Parts, Evidence: q.Evidence(m.Candidate)}
			}
			hits = append(hits, hit)
		}
	}
	return hits, err
}

// match is a candidate with its content.
type match struct {
	rank.Candidate
	Record catalog.Record
}

// load reads candidates from their files and settles their order. outdated reports
// that a note's file no longer holds what was indexed.
func (p *Project) load(q *rank.Query, candidates []rank.Candidate) (matches []match, outdated bool, err error) {
	items, err := p.itemsOf(candidates)
	refiner := q.Refiner()
	for _, candidate := range candidates {
		item, exists := items[candidate.Doc] // a turn's neighbour may be past the conversation's end
		if !exists {
			continue
		}
		record, err := p.catalog.Load(item)
		if err != nil || !inUse(record) {
			outdated = outdated || item.Shelf != index.Turns
			continue
		}
		refiner.Refine(&candidate, record.Text, time.Unix(record.Time, 0))
		matches = append(matches, match{candidate, record})
	}
	slices.SortStableFunc(matches, func(a, b match) int { return cmp.Compare(b.Score, a.Score) })
	return matches, outdated, err
}

func (p *Project) itemsOf(candidates []rank.Candidate) (map[index.Doc]index.Item, error) {
	if len(candidates) == 0 {
		return nil, nil
	}
	docs := make([]index.Doc, len(candidates))
	for i, candidate := range candidates {
		docs[i] = candidate.Doc
	}
	items, err := p.catalog.Index().Items(docs)
	byDoc := make(map[index.Doc]index.Item, len(items))
	for _, item := range items {
		byDoc[item.Doc] = item
	}
	return byDoc, err
}
