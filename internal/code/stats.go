package code

import (
	"os"
	"path/filepath"

	"github.com/remora/remora/internal/code/codebase"
	"github.com/remora/remora/internal/code/companion"
	"github.com/remora/remora/internal/model/llm"
	"github.com/remora/remora/internal/store"
	"github.com/remora/remora/internal/system/disk"
	"github.com/remora/remora/internal/system/state"
)

// Stats is what a project knows of its code, as of the last question, and what its answers have cost and saved.
type Stats struct {
	Files        int `json:"files"`
	Chunks       int `json:"chunks"`
	Facts        int `json:"facts"`
	LedgerTokens int `json:"ledger_tokens"`
	Questions    int `json:"questions"`
	Unsure       int `json:"unsure"`
	ByModel      int `json:"by_model"`
	ByLedger     int `json:"by_ledger"`
	SpentTokens  int `json:"spent_tokens"`
	// SavedTokens is an estimate. It supposes that each sure answer spared the agent one reading of the first file that it cites.
	// The tokens of those answers are taken off, so it can be negative.
	SavedTokens int `json:"saved_tokens"`
}

// tally is the account of one question about code. It holds no text.
type tally struct {
	By string `json:"by"`
	// Sure and Unsure are both false for an answer of the first release, which could not tell.
	Sure   bool `json:"sure,omitempty"`
	Unsure bool `json:"unsure,omitempty"`
	// Spent is the model's tokens, Given the answer's, and File those of the first file that it cites.
	Spent int `json:"spent"`
	Given int `json:"given"`
	File  int `json:"file"`
}

// Count adds an answer, as it was given, to the project's Stats.
func (r Reader) Count(p store.Project, answer Answer) {
	answered := tally{By: answer.By, Sure: answer.Sure, Unsure: !answer.Sure, Spent: answer.spent.Charged(), Given: llm.Tokens(answer.Text)}
	if len(answer.Citations) > 0 {
		if info, err := os.Stat(filepath.Join(p.Root, answer.Citations[0].Path)); err == nil {
			// An agent's own tool reads no more than this at once.
			const longestRead = 25_000
			answered.File = min(longestRead, int(info.Size())/charsPerToken)
		}
	}
	_ = disk.AppendUnsynced(r.talliesPath(p), state.Lines(answered)) // the count is a courtesy, and the answer is ready
}

func (r Reader) talliesPath(p store.Project) string { return r.Store.State.Keyed("answered", p.Name) }

// Stats reads no code.
func (r Reader) Stats(p store.Project) (Stats, error) {
	facts, err := ledgerOf(p).Facts()
	if err != nil {
		return Stats{}, err
	}
	tallies, err := state.Read[tally](r.talliesPath(p))
	stats := Stats{Facts: len(facts), LedgerTokens: companion.Tokens(facts...), Questions: len(tallies)}
	stats.Files, stats.Chunks = codebase.Size(r.indexDir(p.Root))
	for _, answered := range tallies {
		switch answered.By {
		case ByModel:
			stats.ByModel++
		case ByLedger:
			stats.ByLedger++
		}
		stats.SpentTokens += answered.Spent
		if answered.Sure {
			stats.SavedTokens += answered.File - answered.Given
		} else if answered.Unsure {
			stats.Unsure++
		}
	}
	return stats, err
}
