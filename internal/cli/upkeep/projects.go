package upkeep

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/remora/remora/internal/cli/command"
	"github.com/remora/remora/internal/cli/term"
	"github.com/remora/remora/internal/report"
	"github.com/remora/remora/internal/store"
)

func (a commands) projectsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "projects",
		Short: "List, merge or erase projects",
		Long:  "List the projects with their folders and counts. Wherever a project is named, its folder's or repository's name will do.",
		Example: `  remora projects
  remora projects merge scratchpad shop
  remora projects delete old-prototype`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return a.listProjects(cmd.Context()) },
	}
	var yes bool
	erase := &cobra.Command{
		Use: "delete NAME", Short: "Erase a project's notes and history, for good", Example: "  remora projects delete old-prototype",
		Args: cobra.MatchAll(command.Needs("the project to erase"), cobra.MaximumNArgs(1)), ValidArgsFunction: a.CompleteProjects,
		RunE: func(cmd *cobra.Command, args []string) error { return a.deleteProject(cmd.Context(), args[0], yes) },
	}
	erase.Flags().BoolVar(&yes, "yes", false, "do not ask first")
	cmd.AddCommand(erase, &cobra.Command{
		Use: "merge FROM TO", Short: "Make one project part of another", Example: "  remora projects merge scratchpad shop",
		Args: needsTwoProjects, ValidArgsFunction: a.CompleteProjects,
		RunE: func(cmd *cobra.Command, args []string) error { return a.mergeProjects(cmd.Context(), args[0], args[1]) },
	})
	return cmd
}

func needsTwoProjects(cmd *cobra.Command, args []string) error {
	if len(args) != 2 {
		return fmt.Errorf("name the project to merge, and the one that it joins; see `%s --help`", cmd.CommandPath())
	}
	return nil
}

func (a commands) listProjects(ctx context.Context) error {
	remora, err := a.Open()
	if err != nil {
		return err
	}
	listed := []report.Project{}
	for _, p := range remora.Store.Projects() {
		counted, err := remora.Reporter().Project(ctx, p)
		if err != nil {
			return err
		}
		listed = append(listed, counted)
	}
	slices.SortStableFunc(listed, func(a, b report.Project) int {
		return strings.Compare(strings.ToLower(a.Title), strings.ToLower(b.Title))
	})
	return a.Report(map[string]any{"projects": listed}, func() {
		var rows [][]term.Cell
		for _, p := range listed {
			rows = append(rows, []term.Cell{term.Cyan.Cell(p.Title), term.Yellow.Cell(map[bool]string{true: "paused"}[p.Paused]),
				term.Dim.Cell(term.Plural(p.Notes, "note")), term.Dim.Cell(term.Plural(p.Sessions, "session")), term.Plain(strings.Join(p.Folders, ", "))})
		}
		a.Out.Table(rows)
		if len(rows) == 0 {
			a.Err.Line("No project has any memory yet. `remora init` imports what your agents have kept.")
		}
	})
}

// existing finds a project that has memory or a folder, so that a slip of the keys makes no new one.
func (a commands) existing(name string) (store.Project, error) {
	remora, err := a.Open()
	if err != nil {
		return store.Project{}, err
	}
	p, err := remora.Store.Called(name)
	if err == nil && !p.Exists() && len(remora.Store.Folders(p)) == 0 {
		err = fmt.Errorf("there is no project %q; `remora projects` lists them", name)
	}
	return p, err
}

func (a commands) mergeProjects(ctx context.Context, fromName, toName string) error {
	from, err := a.existing(fromName)
	if err != nil {
		return err
	}
	to, err := a.existing(toName)
	if err != nil {
		return err
	}
	fromTitle := a.Title(from.Name)
	if err := a.App.Store.Merge(ctx, from, to); err != nil {
		return err
	}
	merged, err := a.App.Reporter().Project(ctx, to)
	return errors.Join(err, a.Report(merged, func() {
		a.Done("%s is now part of %s, which has %s and %s", fromTitle, merged.Title, term.Plural(merged.Notes, "note"), term.Plural(merged.Sessions, "session"))
	}))
}

func (a commands) deleteProject(ctx context.Context, name string, yes bool) error {
	p, err := a.existing(name)
	if err != nil {
		return err
	}
	counted, err := a.App.Reporter().Project(ctx, p)
	if err != nil {
		return err
	}
	if !yes && !a.Confirm(ctx, fmt.Sprintf("Erase %s, with its %s and %s, for good?", counted.Title, term.Plural(counted.Notes, "note"), term.Plural(counted.Sessions, "session"))) {
		return errors.New("nothing was erased")
	}
	erased, err := a.App.Store.EraseProject(ctx, p, a.App.Remotes().Links.Remove)
	if err != nil {
		return err
	}
	return a.Report(erased, func() {
		a.Done("Erased %s: %s and %s", counted.Title, term.Plural(len(erased.Notes), "note"), term.Plural(len(erased.Turns), "turn"))
	})
}
