package report

import (
	"context"
	"path/filepath"

	"github.com/remora/remora/internal/code"
	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/model"
	"github.com/remora/remora/internal/store"
	"github.com/remora/remora/internal/store/eventlog"
	"github.com/remora/remora/internal/store/index"
	"github.com/remora/remora/internal/system/disk"
)

// Stats counts what a project holds, and how it has been used for as long as the log reaches back.
type Stats struct {
	Project    string     `json:"project"`
	Notes      int        `json:"notes"`
	Global     int        `json:"global_notes"`
	Pinned     int        `json:"pinned"`
	Superseded int        `json:"superseded"`
	Review     int        `json:"review"`
	Sessions   int        `json:"sessions"`
	Turns      int        `json:"turns"`
	Documents  int        `json:"documents"`
	Sections   int        `json:"sections"`
	Recalls    int        `json:"recalls"`
	Silences   int        `json:"silences"`
	Captures   int        `json:"captures"`
	Code       code.Stats `json:"code"`
	Effect     Effect     `json:"effect"`
	// Projects and the sizes are of the whole store.
	Projects   int   `json:"projects"`
	StoreBytes int64 `json:"store_bytes"`
	CacheBytes int64 `json:"cache_bytes"`

	Spending model.Spending `json:"spending"`
}

// Stats counts the project's memory, and measures the store.
func (r Reporter) Stats(ctx context.Context, p store.Project) (Stats, error) {
	stats, err := r.Counts(ctx, p)
	stats.StoreBytes, stats.CacheBytes = disk.Size(r.Home), disk.Size(filepath.Join(r.Home, "cache"))
	return stats, err
}

// Counts is Stats without the sizes, which take a look at every file.
func (r Reporter) Counts(ctx context.Context, p store.Project) (Stats, error) {
	stats, err := store.Read(ctx, r.Store, p, countIndexed)
	stats.Project, stats.Projects = p.Name, len(r.Store.Projects())
	if err != nil {
		return stats, err
	}
	notes, _, err := store.Notes(p)
	if err != nil {
		return stats, err
	}
	for _, n := range notes {
		active := n.Status == memory.Active
		stats.Notes += count(active && n.Scope != memory.Global)
		stats.Global += count(active && n.Scope == memory.Global)
		stats.Pinned += count(active && n.Pinned)
		stats.Superseded += count(n.Status == memory.Superseded)
		stats.Review += count(n.Status == memory.Review)
	}
	if stats.Spending, err = r.Meter.Spending(); err != nil {
		return stats, err
	}
	if stats.Code, err = r.Code.Stats(p); err != nil {
		return stats, err
	}
	events, err := r.Store.Log.Events()
	if err != nil {
		return stats, err
	}
	stats.Effect, err = r.effect(ctx, p, notes, events)
	for _, event := range events {
		if event.Project == p.Name {
			stats.Recalls += count(event.Kind == eventlog.Recalled)
			stats.Silences += count(event.Kind == eventlog.Silent)
			stats.Captures += count(event.Kind == eventlog.Kept && event.Host != "")
		}
	}
	return stats, err
}

func countIndexed(v *store.View) (stats Stats, err error) {
	totals, err := v.Index().Totals()
	if err != nil {
		return stats, err
	}
	stats.Turns, stats.Sections = totals[index.Turns].Items, totals[index.Documents].Items
	if stats.Sessions, err = v.Index().CountNames(index.Turns); err != nil {
		return stats, err
	}
	stats.Documents, err = v.Documents().Count("")
	return stats, err
}
