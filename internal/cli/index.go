package cli

import (
	"github.com/spf13/cobra"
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
