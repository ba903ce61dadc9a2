package memory

import (
	"context"
	"errors"

	"github.com/remora/remora/internal/index"
	"github.com/remora/remora/internal/note"
	"github.com/remora/remora/internal/state"
)

// Stats counts what a project holds, and how it has been used for as long as the log reaches back.
type Stats struct {
	Project    string    `json:"project"`
	Notes      int       `json:"notes"`
	Global     int       `json:"global_notes"`
	Pinned     int       `json:"pinned"`
	Superseded int       `json:"superseded"`
	Review     int       `json:"review"`
	Sessions   int       `json:"sessions"`
	Turns      int       `json:"turns"`
	Documents  int       `json:"documents"`
	Sections   int       `json:"sections"`
	Recalls    int       `json:"recalls"`
	Silences   int       `json:"silences"`
	Captures   int       `json:"captures"`
	Code       CodeStats `json:"code"`
	// Projects and the sizes are of the whole store.
	Projects   int   `json:"projects"`
	StoreBytes int64 `json:"store_bytes"`
	CacheBytes int64 `json:"cache_bytes"`

	Spending Spending `json:"spending"`
}

// Stats counts the project's memory.
func (p *Project) Stats(ctx context.Context) (Stats, error) {
	stats := Stats{Project: p.Name, Projects: len(p.store.Projects())}
	err := p.read(ctx, func() error {
		groups, err := p.catalog.Index().LatestGroups(index.Turns, -1)
		sessions := map[string]bool{}
		stats.Turns = 0
		for _, group := range groups {
			sessions[group.Name], stats.Turns = true, stats.Turns+group.Items
		}
		stats.Sessions = len(sessions)
		return errors.Join(err, p.countDocuments(&stats))
	})
	if err != nil {
		return stats, err
	}
	notes, _, err := Notes([]*Project{p})
	if err != nil {
		return stats, err
	}
	for _, n := range notes {
		active := n.Status == note.Active
		stats.Notes += count(active && n.Scope != Global)
		stats.Global += count(active && n.Scope == Global)
		stats.Pinned += count(active && n.Pinned)
		stats.Superseded += count(n.Status == note.Superseded)
		stats.Review += count(n.Status == note.Review)
	}
	if stats.Spending, err = p.store.Spending(); err != nil {
		return stats, err
	}
	if stats.Code, err = p.CodeStats(); err != nil {
		return stats, err
	}
	events, err := p.store.State.Events()
	for _, event := range events {
		if event.Project == p.Name {
			stats.Recalls += count(event.Kind == state.Recalled)
			stats.Silences += count(event.Kind == state.Silent)
			stats.Captures += count(event.Kind == state.Kept && event.Host != "")
		}
	}
	stats.StoreBytes, stats.CacheBytes = p.store.Size(""), p.store.Size("cache")
	return stats, err
}

func count(holds bool) int {
	if holds {
		return 1
	}
	return 0
}
