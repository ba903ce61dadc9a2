package memory

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/remora/remora/internal/capture"
	"github.com/remora/remora/internal/config"
	"github.com/remora/remora/internal/disk"
	"github.com/remora/remora/internal/history"
	"github.com/remora/remora/internal/llm"
	"github.com/remora/remora/internal/scribe"
	"github.com/remora/remora/internal/state"
	"github.com/remora/remora/internal/transcript"
)

// Scribed is what a run of scribe did.
type Scribed struct {
	scribe.Report
	// Model is empty if the entries were extracted.
	Model string `json:"model"`
	// Containers are the projects that follow the daily files.
	Containers []string `json:"containers"`
}

// Scribe writes sessions into daily files, which are the entries' only copy. It then ingests their
// folder into container or, if that is empty, into the container of each agent that has written there.
func (s *Store) Scribe(ctx context.Context, job scribe.Job, flags config.Model, container string) (result Scribed, err error) {
	result.Containers = []string{}
	job.State = s.State
	job.Admit = func(entry transcript.Entry) (history.Turn, bool) {
		turn, ok := s.storable(entry.Turn)
		return turn, ok && !s.Excluded(entry.Dir) && !s.marks.Buried(turn.Key)
	}
	model, unusable := s.Model("scribe", flags)
	switch {
	case errors.Is(unusable, llm.ErrNoModel):
		unusable = nil
		job.Summarise = scribe.Extract(capture.Options{Auto: true, Triggers: s.Config.Capture.Triggers})
	case unusable != nil:
		job.Agents = nil // the run still marks where its work begins
	default:
		result.Model = model.Name
		job.Summarise = scribe.Ask(model, func(text string) string { return s.mask(scrub(text)) })
	}
	if err := s.marks.Load(); err != nil {
		return result, err
	}
	result.Report, err = job.Run(ctx)
	if err = errors.Join(unusable, err); job.DryRun {
		return result, err
	}
	if s.Report("scribe for "+job.Dir, err); !disk.Exists(job.Dir) {
		return result, err
	}
	for _, agent := range job.Agents {
		name := cmp.Or(container, agent.Name)
		if slices.Contains(result.Containers, name) {
			continue
		}
		p, failure := s.Project(ctx, name, "")
		if failure == nil && (container != "" || s.State.Scribe(disk.RealPath(job.Dir)).Wrote(agent.Name)) {
			result.Containers = append(result.Containers, name)
			_, failure = p.Ingest(ctx, state.Followed{Path: job.Dir}, false, nil)
		}
		err = errors.Join(err, failure)
	}
	return result, err
}
