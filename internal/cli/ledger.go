package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/remora/remora/internal/memory"
)

func (a *app) ledgerCommand() *cobra.Command {
	show := a.inProject(func(ctx context.Context, project *memory.Project, _ []string) error {
		facts, err := project.Facts(ctx)
		if err != nil {
			return err
		}
		return a.report(map[string]any{"facts": facts}, func() { a.showFacts(facts) })
	})
	reset := a.inProject(func(ctx context.Context, project *memory.Project, _ []string) error {
		count, err := project.ResetLedger(ctx)
		if err != nil {
			return err
		}
		return a.report(map[string]int{"forgotten": count}, func() { a.done("Forgot %s about the code", plural(count, "fact")) })
	})
	cmd := &cobra.Command{
		Use:     "ledger",
		Short:   "Show or forget what a model has learned about the code",
		Example: "  remora ledger show\n  remora ledger reset",
		Args:    cobra.NoArgs,
		RunE:    show,
	}
	cmd.AddCommand(
		&cobra.Command{Use: "show", Short: "List the facts that still hold", Example: "  remora ledger show", Args: cobra.NoArgs, RunE: show},
		&cobra.Command{Use: "reset", Short: "Forget them all", Example: "  remora ledger reset", Args: cobra.NoArgs, RunE: reset})
	return cmd
}

func (a *app) showFacts(facts []memory.Fact) {
	if len(facts) == 0 {
		a.err.line("The ledger is empty. It holds a model's answers to `remora ask`, until the files behind them change.")
	}
	for _, fact := range facts {
		a.out.line(a.out.paint(cyan, flat(fact.ID)), a.out.paint(dim, day(fact.Time)), a.out.paint(bold, flat(fact.Question)))
		a.out.indented(fact.Text)
	}
}
