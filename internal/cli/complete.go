package cli

import (
	"github.com/spf13/cobra"

	"github.com/remora/remora/internal/memory"
)

func (a *app) completeNotes(cmd *cobra.Command, _ []string, _ string) (ids []string, _ cobra.ShellCompDirective) {
	if project, err := a.openProject(cmd.Context()); err == nil {
		notes, _, _ := memory.Notes([]*memory.Project{project})
		for _, n := range notes {
			ids = append(ids, cobra.CompletionWithDesc(flat(n.ID), flat(n.Text)))
		}
	}
	return ids, cobra.ShellCompDirectiveNoFileComp
}

func (a *app) completeProjects(*cobra.Command, []string, string) (names []string, _ cobra.ShellCompDirective) {
	if store, err := a.openStore(); err == nil {
		for _, project := range store.Projects() {
			names = append(names, project.Name)
		}
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}
