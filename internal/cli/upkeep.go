package cli

import (
	"context"
	"fmt"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/remora/remora/internal/memory"
)

func (a *app) indexCommand() *cobra.Command {
	var rebuild bool
	cmd := &cobra.Command{
		Use:     "index",
		Short:   "Finish all pending work now",
		Long:    "Finish all pending work of every project, the background worker's included, and then return.\nYou seldom need this: indexes keep themselves up to date.",
		Example: "  remora index\n  remora index --rebuild",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			store, err := a.openStore()
			if err != nil {
				return err
			}
			progress := a.newProgress()
			err = store.Settle(cmd.Context(), rebuild, progress.show)
			if progress.clear(); err != nil {
				return err
			}
			count := len(store.Projects())
			return a.report(map[string]int{"projects": count}, func() { a.done("Up to date: %s", plural(count, "project")) })
		},
	}
	cmd.Flags().BoolVar(&rebuild, "rebuild", false, "discard the indexes and read every file again")
	return cmd
}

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
