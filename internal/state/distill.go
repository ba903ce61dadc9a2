package state

import (
	"os"
	"time"
)

// Batch is a live session's progress through distillation. Only the worker writes it.
type Batch struct {
	Project string `json:"project"`
	Session string `json:"session"`
	// Transcript is the session's own, as against those of its subagents.
	Transcript string `json:"transcript,omitempty"`
	// Heard is when it was last heard from, and Ended whether that was its end.
	Heard time.Time `json:"heard"`
	Ended bool      `json:"ended,omitempty"`
	// Pending says that it may have turns besides those that are Done.
	Pending bool     `json:"pending,omitempty"`
	Done    []string `json:"done,omitempty"`
	// Failures counts the useless replies to its next turns.
	Failures int `json:"failures,omitempty"`
}

// Batch returns a session's progress.
func (d Dir) Batch(project, session string) Batch {
	batch, _ := get[Batch](d.keyed("distill", project, session))
	batch.Project, batch.Session = project, session
	return batch
}

// PutBatch records a session's progress.
func (d Dir) PutBatch(batch Batch) error {
	return put(d.keyed("distill", batch.Project, batch.Session), batch)
}

// PendingBatches returns the sessions that wait, and forgets those too old to be resumed.
func (d Dir) PendingBatches() (pending []Batch) {
	const keep = 60 * 24 * time.Hour
	for _, path := range paths(d.Path("distill")) {
		switch batch, _ := get[Batch](path); {
		case time.Since(batch.Heard) > keep:
			_ = os.Remove(path) // tried again next time
		case batch.Pending:
			pending = append(pending, batch)
		}
	}
	return pending
}

type summaryFailures struct {
	Counts map[string]int `json:"counts"`
}

// SummaryFailures counts the useless replies for each text, by its hash.
func (d Dir) SummaryFailures() map[string]int {
	record, _ := get[summaryFailures](d.Path("summaries.json"))
	if record.Counts == nil {
		return map[string]int{}
	}
	return record.Counts
}

// PutSummaryFailures replaces those counts.
func (d Dir) PutSummaryFailures(counts map[string]int) error {
	return put(d.Path("summaries.json"), summaryFailures{counts})
}
