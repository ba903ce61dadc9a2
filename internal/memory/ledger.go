package memory

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/remora/remora/internal/codebase"
	"github.com/remora/remora/internal/companion"
	"github.com/remora/remora/internal/ledger"
)

func (p *Project) ledger() ledger.Ledger { return ledger.Ledger(p.path("ledger")) }

func (p *Project) knowledge() companion.Knowledge {
	return companion.Knowledge{Ledger: p.ledger(), Window: p.store.Config.Ask.LedgerTokens, Unrecorded: p.store.Excluded(p.Root())}
}

// Fact is something that a model has learned about the code.
type Fact struct {
	ID   string    `json:"id"`
	Time time.Time `json:"time"`
	// Question is empty in a summary of older facts.
	Question string   `json:"question"`
	Text     string   `json:"text"`
	Sources  []string `json:"sources"`
}

// Facts returns those of the ledger that hold for the code as it is now, oldest first.
func (p *Project) Facts(ctx context.Context) ([]Fact, error) {
	facts := []Fact{}
	if all, err := p.ledger().Facts(); len(all) == 0 {
		return facts, err
	}
	err := p.withCode(nil, func(code *codebase.Codebase) error {
		if err := code.Refresh(ctx); err != nil {
			return err
		}
		current, err := p.knowledge().Current(ctx, code)
		for _, f := range current {
			facts = append(facts, Fact{f.ID, f.Time, f.Question, f.Text, append([]string{}, slices.Sorted(maps.Keys(f.Sources))...)})
		}
		return err
	})
	return facts, err
}

// ResetLedger forgets all that was learned about the code, and returns how many facts that was.
func (p *Project) ResetLedger(ctx context.Context) (int, error) { return p.ledger().Reset(ctx) }

// CodeStats is what a project knows of its code, as of the last question, and what its answers have cost and saved.
type CodeStats struct {
	Files        int `json:"files"`
	Chunks       int `json:"chunks"`
	Facts        int `json:"facts"`
	LedgerTokens int `json:"ledger_tokens"`
	Questions    int `json:"questions"`
	ByModel      int `json:"by_model"`
	ByLedger     int `json:"by_ledger"`
	SpentTokens  int `json:"spent_tokens"`
	// SavedTokens supposes that each answer spared the agent one reading of the first file that it cites.
	// The answers' own tokens are taken off, so it can be negative.
	SavedTokens int `json:"saved_tokens"`
}

// CodeStats reads no code.
func (p *Project) CodeStats() (CodeStats, error) {
	facts, err := p.ledger().Facts()
	if err != nil {
		return CodeStats{}, err
	}
	tallies, err := p.store.State.Tallies(p.Name)
	stats := CodeStats{Facts: len(facts), LedgerTokens: companion.Tokens(facts...), Questions: len(tallies)}
	stats.Files, stats.Chunks = codebase.Size(p.store.codeDir(p.Root()))
	for _, answered := range tallies {
		stats.ByModel += count(answered.By == ByModel)
		stats.ByLedger += count(answered.By == ByLedger)
		stats.SpentTokens += answered.Spent
		stats.SavedTokens += answered.File - answered.Given
	}
	return stats, err
}
