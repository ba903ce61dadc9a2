package upkeep

import (
	"context"
	"fmt"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/remora/remora/internal/cli/term"
	"github.com/remora/remora/internal/code"
	"github.com/remora/remora/internal/model"
	"github.com/remora/remora/internal/store"
)

func (a commands) statsCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "stats",
		Short:   "Count what is remembered, and how often it was used",
		Example: "  remora stats\n  remora stats --project shop --json",
		Args:    cobra.NoArgs,
		RunE: a.InProject(func(ctx context.Context, project store.Project, _ []string) error {
			if len(a.Shown(project, false)) > 1 {
				defer a.Err.Line("`remora stats --project NAME` tells more of one.")
				return a.listProjects(ctx)
			}
			s, err := a.App.Reporter().Stats(ctx, project)
			if err != nil {
				return err
			}
			return a.Report(s, func() {
				row := func(name, format string, args ...any) []term.Cell {
					return []term.Cell{term.Dim.Cell(name), term.Plain(fmt.Sprintf(format, args...))}
				}
				a.Out.Table(append([][]term.Cell{
					row("project", "%s", a.Title(s.Project)),
					row("notes", "%d, and %d global (%d pinned); %d superseded, %d to review", s.Notes, s.Global, s.Pinned, s.Superseded, s.Review),
					row("history", "%s in %s", term.Plural(s.Turns, "turn"), term.Plural(s.Sessions, "session")),
					row("documents", "%s in %s", term.Plural(s.Sections, "section"), term.Plural(s.Documents, "file")),
					row("lately", "%s, %s left alone, %s captured", term.Plural(s.Recalls, "recall"), term.Plural(s.Silences, "prompt"), term.Plural(s.Captures, "note")),
					row("traps", "%d with a known way round, met again %s; %s", s.Effect.Traps, term.Plural(s.Effect.MetAgain, "time"), term.Plural(s.Effect.Routines, "routine")),
					row("fixes", "%d offered; the next try worked after %d, and failed after %d", s.Effect.Offered, s.Effect.NextWorked, s.Effect.NextFailed),
					row("rules", "%s refused; %d had to be said again", term.Plural(s.Effect.Refused, "command"), s.Effect.SaidAgain),
					row("code", "%s", codeKnowledge(s.Code)),
					row("answered", "%s", codeAnswers(s.Code)),
					row("saved", "%s", codeSavings(s.Code)),
					row("store", "%s, %s (%s of it cache), in %s", term.Plural(s.Projects, "project"),
						humanize.IBytes(uint64(s.StoreBytes)), humanize.IBytes(uint64(s.CacheBytes)), a.App.Home),
				}, spendingRows(s.Spending)...))
				a.PointElsewhere(project)
			})
		}),
	}
}

func codeKnowledge(s code.Stats) string {
	return fmt.Sprintf("%s in %s; %s in the ledger (%s tokens)", term.Plural(s.Chunks, "chunk"), term.Plural(s.Files, "file"), term.Plural(s.Facts, "fact"), humanize.Comma(int64(s.LedgerTokens)))
}

func codeAnswers(s code.Stats) string {
	return fmt.Sprintf("%s (%d unsure; %d by a model, for %s tokens; %d from the ledger)", term.Plural(s.Questions, "question"), s.Unsure, s.ByModel, humanize.Comma(int64(s.SpentTokens)), s.ByLedger)
}

func codeSavings(s code.Stats) string {
	if s.SavedTokens <= 0 {
		return "no reading yet"
	}
	return fmt.Sprintf("an estimated %s tokens of reading, if each sure answer spared the first file that it cites", humanize.Comma(int64(s.SavedTokens)))
}

// spendingRows are those of stats, and none if no model has been called.
func spendingRows(s model.Spending) (rows [][]term.Cell) {
	tokens := func(count int) string { return humanize.Comma(int64(count)) }
	for _, use := range s.Uses {
		rows = append(rows, []term.Cell{term.Dim.Cell("spent"), term.Plain(fmt.Sprintf("%s: %s of %s in %d days; tokens: %s in, %s cached, %s out",
			use.Purpose, term.Plural(use.Calls, "call"), use.Model, model.SpendingDays, tokens(use.Input), tokens(use.Cached), tokens(use.Output)))})
	}
	if rows != nil {
		rows = append(rows, []term.Cell{term.Dim.Cell("today"), term.Plain(tokens(s.Today) + " of " + tokens(s.DailyTokens) + " background tokens")})
	}
	return rows
}
