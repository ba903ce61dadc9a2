package eventlog

import (
	"os"
	"strings"
	"time"

	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/system/state"
	"github.com/remora/remora/internal/text/analyze"
	"github.com/remora/remora/internal/text/redact"
)

// Work names a kind of unattended work. It keys the record of a failure, so a
// name that is reworded leaves a warning that never clears.
type Work string

// The kinds of work.
const (
	StartingWorker     Work = "starting the worker"
	StoringTurns       Work = "storing conversations"
	ReadingTranscripts Work = "reading transcripts"
	Enriching          Work = "reading old transcripts again"
	ReadingGit         Work = "reading git"
	ReadingMemories    Work = "reading the agents' own memories"
	Judging            Work = "judging old notes"
	Practising         Work = "finding fixes and routines"
	PreparingBriefs    Work = "preparing briefs"
	Distilling         Work = "distilling"
	Summarising        Work = "summarising notes"
	Indexing           Work = "indexing"
	MendingModels      Work = "replacing a damaged model"
	Embedding          Work = "embedding"
	IndexingCode       Work = "indexing code"
	KeepingLedger      Work = "keeping the ledger"
	ProxyPrompts       Work = "proxy prompts"
	ProxyReplies       Work = "proxy replies"
)

// Uploading is the work of syncing one project.
func Uploading(project string) Work { return Work("uploading " + project) }

// Scribing is the work of writing one folder of daily files.
func Scribing(dir string) Work { return Work("scribe for " + dir) }

// Hook is the work of one of a host's hooks. A payload that cannot be read
// counts against the prompt hook, so that the next good prompt clears it.
func Hook(host string, moment memory.Moment) Work {
	var name string
	//exhaustive:enforce
	switch moment {
	case memory.SessionStart, memory.SessionResume, memory.AfterCompaction:
		name = "session start"
	case memory.SubagentStart:
		name = "subagent start"
	case memory.ToolUse, memory.FileChange, memory.BeforeCommand, memory.SubagentReturn:
		name = "tool"
	case memory.AgentStop, memory.BeforeCompaction, memory.Compaction, memory.SessionEnd:
		name = "stop"
	case memory.NoMoment, memory.Prompt, memory.FirstPrompt:
		name = "prompt"
	}
	return Work(host + " " + name + " hook")
}

// Trouble is a failure that has not yet been followed by a success of the same work.
type Trouble struct {
	Work  Work      `json:"work"`
	Cause string    `json:"cause"`
	Time  time.Time `json:"time"`
	Count int       `json:"count"`
}

// Report records how some work went, for doctor and the next session start: a failure
// adds to its Trouble, and a success ends it.
func (l Log) Report(work Work, err error) {
	path := l.Dir.Keyed("trouble", string(work))
	if err == nil {
		_ = os.Remove(path) // there seldom is one
		return
	}
	before, _ := state.Get[Trouble](path)
	_ = state.Put(path, Trouble{Work: work, Cause: causeOf(err), Time: l.Now().UTC(), Count: before.Count + 1}) // nowhere left to report to
	l.AddFailure(string(work), err)
}

// AddFailure logs an error that no later success could clear.
func (l Log) AddFailure(what string, err error) {
	l.Add(Event{Kind: Failed, Detail: what + ": " + causeOf(err)})
}

func causeOf(err error) string {
	return strings.ReplaceAll(analyze.Clip(redact.Text(err.Error()), 2000), "\n", "; ")
}

// Troubles returns the kinds of work that failed when last tried.
func (l Log) Troubles() []Trouble {
	var troubles []Trouble
	for _, path := range state.List(l.Dir.Path("trouble")) {
		if trouble, ok := state.Get[Trouble](path); ok {
			troubles = append(troubles, trouble)
		}
	}
	return troubles
}
