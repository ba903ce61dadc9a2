package web

import (
	"strings"
	"time"

	"github.com/remora/remora/internal/memory"
)

const (
	searchHits      = 30
	vocabularyWords = 20_000
)

// shown is a hit as a list shows it.
type shown struct {
	memory.Hit
	// Excerpt alternates between plain text and words of the query.
	Excerpt []string `json:"excerpt"`
}

func show(hits []memory.Hit, query string) []shown {
	all, marker := []shown{}, newMarker(query)
	for _, hit := range hits {
		excerpt := marker.split(hit.Excerpt())
		if hit.CodeHit == nil {
			hit.Text = "" // it is fetched when it is opened
		}
		all = append(all, shown{hit, excerpt})
	}
	return all
}

func search(c call) (any, error) {
	var asked struct {
		Query      string
		In         []string
		Everywhere bool
	}
	if err := c.decode(&asked); err != nil {
		return nil, err
	}
	shelves, err := memory.Shelves(asked.In)
	if err != nil {
		return nil, badRequest{err}
	}
	projects := []*memory.Project{c.project}
	if asked.Everywhere {
		projects = c.project.WithOthers()
	}
	results, err := memory.Search{Query: asked.Query, Shelves: shelves, Limit: searchHits, Now: time.Now()}.Run(c.Context(), projects)
	return map[string]any{"hits": show(results.Hits, results.Corrected+" "+asked.Query), "corrected": results.Corrected}, err
}

func listWords(c call) (any, error) {
	return c.project.Vocabulary(c.Context(), vocabularyWords)
}

func recall(c call) (any, error) {
	var asked struct{ Prompt string }
	if err := c.decode(&asked); err != nil {
		return nil, err
	}
	r, err := c.project.Recall(c.Context(), strings.TrimSpace(asked.Prompt), true)
	return map[string]any{"context": r.Context, "hits": show(r.Hits, asked.Prompt), "rejected": show(r.Rejected, asked.Prompt)}, err
}
