package cli

import (
	"context"
	"fmt"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/state"
)

func (a *app) statsCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "stats",
		Short:   "Count what is remembered, and how often it was used",
		Example: "  remora stats\n  remora stats --project shop --json",
		Args:    cobra.NoArgs,
		RunE: a.inProject(func(ctx context.Context, project *memory.Project, _ []string) error {
			s, err := project.Stats(ctx)
			if err != nil {
				return err
			}
			return a.report(s, func() {
				row := func(name, format string, args ...any) []cell {
					return []cell{{dim, name}, {"", fmt.Sprintf(format, args...)}}
				}
				a.out.table(append([][]cell{
					row("project", "%s", s.Project),
					row("notes", "%d, and %d global (%d pinned); %d superseded, %d to review", s.Notes, s.Global, s.Pinned, s.Superseded, s.Review),
					row("history", "%s in %s", plural(s.Turns, "turn"), plural(s.Sessions, "session")),
					row("documents", "%s in %s", plural(s.Sections, "section"), plural(s.Documents, "file")),
					row("lately", "%s, %s left alone, %s captured", plural(s.Recalls, "recall"), plural(s.Silences, "prompt"), plural(s.Captures, "note")),
					row("code", "%s", codeKnowledge(s.Code)),
					row("answered", "%s", codeAnswers(s.Code)),
					row("saved", "%s", codeSavings(s.Code)),
					row("store", "%s, %s (%s of it cache), in %s", plural(s.Projects, "project"),
						humanize.IBytes(uint64(s.StoreBytes)), humanize.IBytes(uint64(s.CacheBytes)), a.store.Home),
				}, spendingRows(s.Spending)...))
			})
		}),
	}
}

func codeKnowledge(s memory.CodeStats) string {
	return fmt.Sprintf("%s in %s; %s in the ledger (%s tokens)", plural(s.Chunks, "chunk"), plural(s.Files, "file"), plural(s.Facts, "fact"), humanize.Comma(int64(s.LedgerTokens)))
}

func codeAnswers(s memory.CodeStats) string {
	return fmt.Sprintf("%s (%d by a model, for %s tokens; %d from the ledger)", plural(s.Questions, "question"), s.ByModel, humanize.Comma(int64(s.SpentTokens)), s.ByLedger)
}

func codeSavings(s memory.CodeStats) string {
	return fmt.Sprintf("about %s tokens of reading, if each answer spared the first file that it cites", humanize.Comma(int64(s.SavedTokens)))
}

// spendingRows are those of stats, and none if no model has been called.
func spendingRows(s memory.Spending) (rows [][]cell) {
	tokens := func(count int) string { return humanize.Comma(int64(count)) }
	for _, use := range s.Uses {
		rows = append(rows, []cell{{dim, "spent"}, {"", fmt.Sprintf("%s: %s of %s in %d days; tokens: %s in, %s cached, %s out",
			use.Purpose, plural(use.Calls, "call"), use.Model, state.SpendDays, tokens(use.Input), tokens(use.Cached), tokens(use.Output))}})
	}
	if rows != nil {
		rows = append(rows, []cell{{dim, "today"}, {"", tokens(s.Today) + " of " + tokens(s.DailyTokens) + " background tokens"}})
	}
	return rows
}
