package intake

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/remora/remora/internal/intake/scribe"
	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/model/llm"
	"github.com/remora/remora/internal/statement"
	"github.com/remora/remora/internal/store"
	"github.com/remora/remora/internal/store/eventlog"
	"github.com/remora/remora/internal/store/privacy"
	"github.com/remora/remora/internal/system/config"
	"github.com/remora/remora/internal/system/disk"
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
func (in Intake) Scribe(ctx context.Context, job scribe.Job, flags config.Model, container string) (result Scribed, err error) {
	result.Containers = []string{}
	job.State, job.Now = in.Store.State, in.Now
	rules, screens := in.Store.Privacy, map[string]func(memory.Turn) (memory.Turn, bool){}
	for _, agent := range job.Agents {
		p, _ := in.Store.Named(cmp.Or(container, agent.Name)) // a name that no project can have is reported below
		if screens[agent.Name], err = in.Store.Screen(p); err != nil {
			return result, err
		}
	}
	job.Admit = func(agent string, entry transcript.Entry) (memory.Turn, bool) {
		turn, ok := screens[agent](entry.Turn)
		return turn, ok && !rules.Excluded(entry.Dir) && !rules.Excluded(entry.Cwd)
	}
	client, unusable := in.Models.ForRemora("scribe", flags)
	switch {
	case errors.Is(unusable, llm.ErrNoModel):
		unusable = nil
		job.Summarise = scribe.Extract(statement.Options{Auto: true, Triggers: in.Settings.Triggers})
	case unusable != nil:
		job.Agents = nil // the run still marks where its work begins
	default:
		result.Model = client.Name
		job.Summarise = scribe.Ask(client, func(text string) string { return rules.Mask(privacy.Scrub(text)) })
	}
	result.Report, err = job.Run(ctx)
	err = errors.Join(unusable, err)
	if job.DryRun {
		return result, err
	}
	in.Store.Log.Report(eventlog.Scribing(job.Dir), err)
	if !disk.Exists(job.Dir) {
		return result, err
	}
	for _, agent := range job.Agents {
		name := cmp.Or(container, agent.Name)
		if slices.Contains(result.Containers, name) {
			continue
		}
		p, failure := in.Store.Named(name)
		if failure == nil && (container != "" || job.Wrote(agent.Name)) {
			result.Containers = append(result.Containers, name)
			_, failure = in.Ingest(ctx, p, store.Followed{Path: job.Dir}, false, nil)
		}
		err = errors.Join(err, failure)
	}
	return result, err
}
