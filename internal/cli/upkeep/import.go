package upkeep

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/remora/remora/internal/cli/command"
	"github.com/remora/remora/internal/intake"
	"github.com/remora/remora/internal/store"
)

func (a commands) importCommand() *cobra.Command {
	var restore bool
	cmd := &cobra.Command{
		Use:   "import PATH...",
		Short: "Read transcripts, exports or a claude-mem database",
		Long: `Read files or folders. Each file is recognised by its content: an export, a transcript of any agent that
Remora attaches to, a plain transcript, or a claude-mem database. Importing again adds only what is new.
Turns go to --project, else to the project of the folder that the conversation was held in.
A plain transcript goes to this one, and so does a named file that tells of no folder.`,
		Example: "  remora import ~/.claude/projects\n  remora import --restore backup.json\n  remora import --project shop chat.jsonl",
		Args:    command.Needs("a file or folder to import"),
		RunE: a.InProject(func(ctx context.Context, project store.Project, paths []string) error {
			tally, err := a.RunImport(ctx, intake.Import{Into: project, Only: a.ProjectName != "", Restore: restore}, paths, "Importing")
			if err != nil && tally.Files == 0 {
				return err
			}
			return errors.Join(err, a.Report(tally, func() { a.Done("%s", a.DescribeImport(tally)) }))
		}),
	}
	cmd.Flags().BoolVar(&restore, "restore", false, "bring back all that an export holds, even what was deleted since")
	return cmd
}
