package notes

import (
	"context"
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/remora/remora/internal/cli/command"
	"github.com/remora/remora/internal/cli/term"
	"github.com/remora/remora/internal/recall"
	"github.com/remora/remora/internal/store"
	"github.com/remora/remora/internal/text/excerpt"
)

func (a commands) viewCommand() *cobra.Command {
	var all, allProjects, documents bool
	var session string
	var tags []string
	var around int
	cmd := &cobra.Command{
		Use:     "view [ID]",
		Aliases: []string{"list"},
		Short:   "List notes, or read one note, task or conversation",
		Long:    "List the project's notes and the global ones, newest first.\nGiven an id, which may be shortened, show whatever a command has printed it for.",
		Example: `  remora view
  remora view --tag database
  remora view 7kq2         one note, or a task or turn that a search found
  remora view 4c821ca1     a whole conversation`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: a.CompleteNotes,
		RunE: a.InProject(func(ctx context.Context, project store.Project, args []string) error {
			switch {
			case session != "":
				return a.viewSession(ctx, project, session)
			case documents:
				return a.viewDocuments(ctx, a.Shown(project, allProjects))
			case len(args) > 0:
				return a.viewOne(ctx, project, args[0], max(0, around))
			}
			// This gives a copied file an id of its own. The files can be listed even if it fails.
			_, _ = store.Read(ctx, a.App.Store, project, func(*store.View) (bool, error) { return true, nil })
			if missing := a.App.Store.Missing(project); len(missing) > 0 {
				a.Err.Warn(store.MissingError(len(missing)).Error())
			}
			return a.ViewAll(a.Shown(project, allProjects), all, tags...)
		}),
	}
	cmd.Flags().BoolVar(&all, "all", false, "include superseded notes and those held for review")
	cmd.Flags().StringSliceVar(&tags, "tag", nil, "list only the notes with this `tag`; may be repeated")
	cmd.Flags().BoolVar(&documents, "documents", false, "list the ingested files instead")
	cmd.Flags().BoolVar(&allProjects, "all-projects", false, "list every project's notes")
	cmd.Flags().StringVar(&session, "session", "", "show the conversation with this `id`")
	cmd.Flags().IntVar(&around, "around", 3, "how many `turns` to show on each side of a turn")
	return cmd
}

func (a commands) viewOne(ctx context.Context, project store.Project, id string, around int) error {
	found, err := a.App.Store.Find(ctx, project, id)
	if errors.Is(err, store.ErrNotFound) {
		for _, view := range []func(context.Context, store.Project, string) error{a.viewSession, a.viewTeamNote, a.viewFact, a.viewCode} {
			if err := view(ctx, project, id); !errors.Is(err, store.ErrNotFound) {
				return err
			}
		}
	}
	if err != nil {
		return err
	}
	if found.Section != nil {
		return a.showSection(recall.HitOf(found.Project, found.Record))
	}
	if found.Commit != nil {
		return a.showCommit(recall.HitOf(found.Project, found.Record))
	}
	if found.Turn != nil {
		return a.viewTurn(ctx, found, around)
	}
	n, err := found.AsNote()
	if err != nil {
		return err
	}
	return a.viewNote(found.Project, n)
}

func (a commands) viewNote(project store.Project, n store.Note) error {
	successors, err := a.App.Store.Successors(project, n)
	if err != nil {
		return err
	}
	var newer []string
	for _, successor := range successors[n.ID] {
		newer = append(newer, successor.ID+" “"+excerpt.Cut(successor.Text, 80, nil)+"”")
	}
	return a.Report(map[string]any{"notes": []store.Note{n}}, func() {
		a.Out.Line(term.Harmless(n.Text) + "\n")
		commandsLabel := "commands"
		if n.Enforce {
			commandsLabel = "refuses"
		}
		a.Out.Fields([][2]string{
			{"id", n.ID}, {"created", term.Minute(n.Created)}, {"project", a.Title(n.Project)}, {"kind", n.Kind}, {"status", strings.Join(command.NoteMarks(n), ", ")},
			{"tags", strings.Join(n.Tags, ", ")}, {"files", strings.Join(n.Files, ", ")}, {commandsLabel, strings.Join(n.Commands, "; ")}, {"supersedes", strings.Join(n.Supersedes, ", ")},
			{"replaced by", strings.Join(newer, ", ")}, {"conflicts with", strings.Join(n.ConflictsWith, ", ")}, {"source", n.Source}, {"worded by", string(n.By)}, {"quote", n.Quote}, {"problem", n.Problem}, {"path", n.Path},
		})
	})
}

func (a commands) showCommit(hit recall.Hit) error {
	return a.Report(map[string]any{"notes": []store.Note{}, "commits": []recall.Hit{hit}}, func() {
		a.Out.Line(term.Harmless(hit.Text) + "\n")
		fields := [][2]string{{"commit", hit.ID}, {"date", term.Day(hit.Time)}, {"project", a.Title(hit.Project)}}
		if hit.Reverted {
			fields = append(fields, [2]string{"status", "reverted"})
		}
		a.Out.Fields(fields)
	})
}
