package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/remora/remora/internal/memory"
)

func (a *app) sessionsCommand() *cobra.Command {
	var file string
	var limit int
	cmd := &cobra.Command{
		Use:     "sessions",
		Short:   "List recent conversations, or those that touched a file",
		Example: "  remora sessions\n  remora sessions --file db/schema.sql",
		Args:    cobra.NoArgs,
		RunE: a.inProject(func(ctx context.Context, project *memory.Project, _ []string) error {
			sessions, err := project.Sessions(ctx, file, limit)
			if err != nil {
				return err
			}
			return a.report(map[string]any{"sessions": sessions}, func() {
				var rows [][]cell
				for _, s := range sessions {
					const uuidLength, shortLength = 36, 13
					if a.out.width > 0 && len(s.ID) == uuidLength {
						s.ID = s.ID[:shortLength]
					}
					rows = append(rows, []cell{{cyan, s.ID}, {dim, minute(s.Ended)}, {dim, s.Host}, {dim, plural(s.Turns, "turn")}, {"", s.Title}})
				}
				switch a.out.table(rows); {
				case len(rows) == 0 && file != "":
					a.err.linef("No conversation touched %s. Try its bare name, or `remora search`.", file)
				case len(rows) == 0:
					a.err.linef("No conversations in %s yet. `remora init` imports those that your agents have kept.", project.Name)
				}
			})
		}),
	}
	cmd.Flags().StringVar(&file, "file", "", "only those that read or changed this `path`, or a file of this name")
	cmd.Flags().IntVar(&limit, "limit", 20, "the most to list")
	return cmd
}
