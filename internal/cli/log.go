package cli

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"github.com/remora/remora/internal/analyze"
	"github.com/remora/remora/internal/inject"
	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/state"
)

func (a *app) logCommand() *cobra.Command {
	var limit int
	var all bool
	cmd := &cobra.Command{
		Use:     "log",
		Short:   "Show what was kept and injected, and why",
		Example: "  remora log\n  remora log --all --limit 100",
		Args:    cobra.NoArgs,
		RunE: a.inProject(func(ctx context.Context, project *memory.Project, _ []string) error {
			entries, err := project.Log(ctx, limit, all)
			if err != nil {
				return err
			}
			return a.report(map[string]any{"events": entries}, func() {
				if len(entries) == 0 {
					a.err.linef("Nothing has been kept or injected in %s yet. `remora doctor` checks that an agent is attached.", project.Name)
				}
				for _, entry := range entries {
					a.showEntry(entry)
				}
			})
		}),
	}
	cmd.Flags().IntVar(&limit, "limit", 20, "the most events to show")
	cmd.Flags().BoolVar(&all, "all", false, "include the prompts for which nothing was recalled")
	return cmd
}

func (a *app) showEntry(entry memory.Entry) {
	tone := bold
	if entry.Kind == state.Failed {
		tone = red
	}
	a.out.line(a.out.paint(dim, minute(entry.Time)), a.out.paint(tone, entry.Kind), a.out.paint(dim, flat(entry.Host+" "+analyze.Clip(entry.Session, 8))))
	if entry.Detail != "" {
		a.out.indented(entry.Detail)
	}
	for _, item := range entry.Items {
		text := flat(inject.Cut(cmp.Or(item.Text, "(deleted since)"), 200, nil))
		a.out.line("   ", a.out.paint(cyan, flat(item.ID)), a.out.fit(text, len(item.ID)+5))
		a.out.line("     ", a.out.paint(dim, flat(item.Why)))
	}
}
