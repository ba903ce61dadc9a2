package code

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/remora/remora/internal/code/codebase"
	"github.com/remora/remora/internal/code/companion"
	"github.com/remora/remora/internal/code/ledger"
	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/store"
)

func ledgerOf(p store.Project) ledger.Ledger { return ledger.Ledger(p.Path("ledger")) }

func (r Reader) knowledge(ctx context.Context, p store.Project) companion.Knowledge {
	return companion.Knowledge{Ledger: ledgerOf(p), Window: r.Limits.LedgerTokens, Unrecorded: r.Store.Privacy.Excluded(p.Root), Now: r.FileUse.Now,
		Said: func(ids []string) (map[string]string, error) { return r.turnTexts(ctx, p, ids) }}
}

// Fact is something that a model or an agent has learned about the code.
type Fact struct {
	ID   string    `json:"id"`
	Time time.Time `json:"time"`
	// Question is empty in a summary of older facts.
	Question string   `json:"question"`
	Text     string   `json:"text"`
	Sources  []string `json:"sources"`
	// By is "model", or "agent" for what one concluded from files that it read.
	By string `json:"by"`
}

// Facts returns those of the ledger that hold for the code as it is now, oldest first.
func (r Reader) Facts(ctx context.Context, p store.Project) ([]Fact, error) {
	facts := []Fact{}
	if all, err := ledgerOf(p).Facts(); len(all) == 0 {
		return facts, err
	}
	err := r.withCode(p, nil, func(code *codebase.Codebase) error {
		if err := code.Refresh(ctx); err != nil {
			return err
		}
		current, err := r.knowledge(ctx, p).Current(ctx, code)
		for _, f := range current {
			fact := Fact{f.ID, f.Time, f.Question, f.Text, append([]string{}, slices.Sorted(maps.Keys(f.Sources))...), ByModel}
			if f.IsLesson() {
				fact.By = string(memory.Agent)
			}
			facts = append(facts, fact)
		}
		return err
	})
	return facts, err
}

// DeleteFact forgets one fact of the ledger.
func DeleteFact(ctx context.Context, p store.Project, id string) error {
	facts, err := ledgerOf(p).Facts()
	at := slices.IndexFunc(facts, func(f ledger.Fact) bool { return f.ID == id })
	if at < 0 {
		return cmp.Or(err, fmt.Errorf("the ledger has no fact %q; `remora ledger show` lists them", id))
	}
	return ledgerOf(p).Replace(ctx, facts[at:at+1])
}

// ResetLedger forgets all that was learned about a project's code, and returns how many facts that was.
func ResetLedger(ctx context.Context, p store.Project) (int, error) { return ledgerOf(p).Reset(ctx) }

// MoveLedger follows a project that has become part of another.
func MoveLedger(ctx context.Context, from, to store.Project) error {
	return ledgerOf(from).MoveTo(ctx, ledgerOf(to))
}
