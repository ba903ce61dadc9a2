package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/note"
)

func (a *app) teamCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "team",
		Short: "Share notes with a team, through git",
		Long:  "Team notes are files in the repository's " + note.TeamFolder + " folder, committed and reviewed like code.\nBy itself, this lists them, trusted or not.",
		Example: `  remora team init
  remora add --team "The auth header is X-Token"
  remora team share 7kq2           give the team one of your own notes
  remora team trust                in a fresh clone`,
		Args: cobra.NoArgs,
		RunE: a.inProject(func(_ context.Context, project *memory.Project, _ []string) error {
			return a.showTeam(project, func(status memory.TeamStatus) {
				switch a.listTeam(status); {
				case status.Folder == "":
					a.err.line("This repository has no team notes. `remora team init` makes a folder for them.")
				case !status.Trusted:
					a.err.line("These are ignored until you run `remora team trust`.")
				case len(status.Notes) == 0:
					a.err.line("No team notes yet. Run `remora add --team \"…\"`, or `remora team share ID`.")
				}
			})
		}),
	}
	cmd.AddCommand(a.teamInitCommand(), a.teamTrustCommand(), a.teamShareCommand())
	return cmd
}

func (a *app) showTeam(project *memory.Project, render func(memory.TeamStatus)) error {
	status, err := project.Team()
	if err != nil {
		return err
	}
	for _, problem := range status.Unreadable {
		a.err.warn(problem.Error())
	}
	a.warnOfProblems(status.Notes)
	return a.report(status, func() { render(status) })
}

// listTeam cuts nothing, since this is what the user is asked to trust.
func (a *app) listTeam(status memory.TeamStatus) {
	for _, n := range status.Notes {
		if n.Status != note.Superseded {
			a.showNote("", n)
		}
	}
}

func (a *app) teamInitCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "init",
		Short: "Give this repository a folder for team notes",
		Args:  cobra.NoArgs,
		RunE: a.inProject(func(ctx context.Context, project *memory.Project, _ []string) error {
			if err := project.InitTeam(ctx); err != nil {
				return err
			}
			return a.showTeam(project, func(status memory.TeamStatus) {
				a.done("Team notes go in %s. Add one with `remora add --team \"…\"`, and commit the folder.", status.Folder)
			})
		}),
	}
}

func (a *app) teamTrustCommand() *cobra.Command {
	var revoke bool
	cmd := &cobra.Command{
		Use:   "trust",
		Short: "Let agents be given this repository's team notes",
		Long:  "Let agents be given this repository's team notes, as they are now and as they change.\nAnyone who can commit to it can then put words before your agent. Changes are announced.",
		Args:  cobra.NoArgs,
		RunE: a.inProject(func(ctx context.Context, project *memory.Project, _ []string) error {
			if err := project.TrustTeam(ctx, !revoke); err != nil {
				return err
			}
			return a.showTeam(project, func(status memory.TeamStatus) {
				if revoke {
					a.done("This repository's team notes are ignored")
					return
				}
				a.listTeam(status)
				a.done("Trusted %s; later changes are announced", status.Folder)
			})
		}),
	}
	cmd.Flags().BoolVar(&revoke, "revoke", false, "ignore them instead, and stop asking")
	return cmd
}

func (a *app) teamShareCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "share ID",
		Short:             "Move one of your own notes to the team",
		Args:              cobra.MatchAll(needs("the note to share"), cobra.MaximumNArgs(1)),
		ValidArgsFunction: a.completeNotes,
		RunE: a.thenUpload(func(ctx context.Context, project *memory.Project, args []string) error {
			shared, err := project.Share(ctx, args[0])
			if err != nil {
				return err
			}
			return a.report(shared, func() { a.done("Shared as %s; commit %s", shared.ID, project.Relative(".", shared.Path)) })
		}),
	}
}
