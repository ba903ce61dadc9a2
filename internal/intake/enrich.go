package intake

import (
	"cmp"
	"context"
	"slices"

	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/store"
	"github.com/remora/remora/internal/system/disk"
)

// Enrich is the job that gives turns of format 1 their authors, branches and calls, from the transcripts that agents still have.
// It adds no session and no exchange that the store lacks.
func (in Intake) Enrich() memory.Job {
	var holders map[string]store.Project
	files := memory.Each(func() [][]string {
		files, _ := listImports(in.AgentTranscripts()) // they were there a moment ago, and are not needed
		return inSteps(files)
	}, func(paths []string) memory.Job {
		return memory.Once(func(ctx context.Context) error {
			_, err := in.Import(ctx, Import{Lenient: true, enrich: holders}, slices.DeleteFunc(paths, func(path string) bool { return !disk.Exists(path) }))
			return err
		})
	})
	var failure error
	return func(ctx context.Context) (more bool, err error) {
		if holders == nil {
			if !in.Store.EnrichmentDue() {
				return false, nil
			}
			if holders, err = in.sessionHolders(ctx); err != nil {
				return false, err
			}
		}
		more, err = files(ctx)
		failure = cmp.Or(failure, err)
		if !more && failure == nil {
			err = in.Store.Enriched()
		}
		return more, err
	}
}

// inSteps groups transcripts, because each step rewrites and indexes again the files of history that it touches.
func inSteps(files []*importFile) (steps [][]string) {
	const stepBytes = 128 << 20
	size := int64(stepBytes)
	for _, file := range files {
		if size >= stepBytes {
			steps, size = append(steps, nil), 0
		}
		steps[len(steps)-1], size = append(steps[len(steps)-1], file.path), size+file.info.Size()
	}
	return steps
}

// onlyKnownExchanges keeps the turns that history has, and those that follow one of its prompts.
func onlyKnownExchanges(v *store.View, turns []store.Admitted) ([]store.Admitted, error) {
	var keys []string
	for _, a := range turns {
		keys = append(keys, a.Turn().Key, a.Turn().Prompt)
	}
	known, err := v.Index().Known(keys)
	// A session that opens with a bare command has no prompt for its first exchange.
	opened := map[string]bool{}
	for _, a := range turns {
		if turn := a.Turn(); known[turn.Key] && turn.Role == memory.Assistant && turn.Prompt == "" {
			opened[turn.Session] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(turns), func(a store.Admitted) bool {
		turn := a.Turn()
		inOpening := opened[turn.Session] && turn.Prompt == "" && (turn.Text == "" || turn.Interjected() || turn.Role == memory.Assistant && turn.Via == memory.Plan)
		return !known[turn.Key] && !known[turn.Prompt] && !inOpening
	}), err
}
