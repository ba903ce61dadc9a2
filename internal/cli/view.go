package cli

import (
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/note"
)

func (a *app) viewCommand() *cobra.Command {
	var all, allProjects, documents bool
	var session string
	var around int
	cmd := &cobra.Command{
		Use:     "view [ID]",
		Aliases: []string{"list"},
		Short:   "List notes, or read one note or conversation",
		Long:    "List the project's notes and the global ones, newest first.\nGiven an id, which may be shortened, show that note, or the conversation around that turn.",
		Example: `  remora view
  remora view 7kq2                 one note, or a turn that a search found
  remora view --session 4c821ca1   a whole conversation`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: a.completeNotes,
		RunE: a.inProject(func(ctx context.Context, project *memory.Project, args []string) error {
			switch {
			case session != "":
				turns, err := project.Conversation(ctx, session)
				return a.showTurns(turns, "", err)
			case documents:
				return a.viewDocuments(ctx, scope(project, allProjects))
			case len(args) > 0:
				return a.viewOne(ctx, project, args[0], max(0, around))
			}
			return a.viewAll(scope(project, allProjects), all)
		}),
	}
	cmd.Flags().BoolVar(&all, "all", false, "include superseded notes and those held for review")
	cmd.Flags().BoolVar(&documents, "documents", false, "list the ingested files instead")
	cmd.Flags().BoolVar(&allProjects, "all-projects", false, "list every project's notes")
	cmd.Flags().StringVar(&session, "session", "", "show the conversation with this `id`")
	cmd.Flags().IntVar(&around, "around", 3, "how many `turns` to show on each side of a turn")
	return cmd
}

func (a *app) viewAll(projects []*memory.Project, everyStatus bool) error {
	notes, unreadable, err := memory.Notes(projects)
	if err != nil {
		return err
	}
	for _, problem := range unreadable {
		a.err.warn(problem.Error())
	}
	a.warnOfProblems(slices.DeleteFunc(slices.Clone(notes), func(n memory.Note) bool { return !n.Unmerged() }))
	notes = slices.DeleteFunc(notes, func(n memory.Note) bool { return n.Status != note.Active && !everyStatus })
	return a.report(map[string]any{"notes": notes}, func() {
		var rows [][]cell
		for _, n := range notes {
			marks := noteMarks(n)
			if len(projects) > 1 && n.Project != "" {
				marks = append([]string{n.Project}, marks...)
			}
			rows = append(rows, []cell{{cyan, n.ID}, {dim, day(n.Created)}, {yellow, strings.Join(marks, " ")}, {"", n.Text}})
		}
		if a.out.table(rows); len(rows) == 0 {
			a.err.linef("No notes in %s yet. Tell your agent \"Remember: …\", run `remora add \"…\"`, or look with --all-projects.", projects[0].Name)
		}
	})
}

func noteMarks(n memory.Note) (marks []string) {
	for _, mark := range []struct {
		holds bool
		word  string
	}{{n.Scope != memory.Personal, string(n.Scope)}, {n.Status != note.Active, string(n.Status)}, {n.Pinned, "pinned"}, {n.Stale, "stale"}} {
		if mark.holds {
			marks = append(marks, mark.word)
		}
	}
	return marks
}

func (a *app) viewOne(ctx context.Context, project *memory.Project, id string, around int) error {
	found, err := project.Find(ctx, id)
	if err != nil {
		return err
	}
	if found.Section != nil {
		return a.showSection(found.AsHit())
	}
	if found.Turn != nil {
		turns, err := found.Around(around)
		return a.showTurns(turns, found.ID, err)
	}
	n, err := found.AsNote()
	if err != nil {
		return err
	}
	return a.report(map[string]any{"notes": []memory.Note{n}}, func() {
		a.out.line(harmless(n.Text) + "\n")
		var rows [][]cell
		for _, field := range [][2]string{
			{"id", n.ID}, {"created", minute(n.Created)}, {"project", n.Project}, {"kind", n.Kind}, {"status", strings.Join(noteMarks(n), ", ")},
			{"tags", strings.Join(n.Tags, ", ")}, {"files", strings.Join(n.Files, ", ")}, {"supersedes", strings.Join(n.Supersedes, ", ")},
			{"conflicts with", strings.Join(n.ConflictsWith, ", ")}, {"source", n.Source}, {"problem", n.Problem}, {"path", n.Path},
		} {
			if field[1] != "" {
				rows = append(rows, []cell{{dim, field[0]}, {"", field[1]}, {}})
			}
		}
		a.out.table(rows)
	})
}

func (a *app) showTurns(turns []memory.Hit, focus string, err error) error {
	if err != nil {
		return err
	}
	return a.report(map[string]any{"notes": []memory.Note{}, "turns": turns}, func() {
		for i, turn := range turns {
			if i == 0 {
				a.out.linef("Session %s in %s", turn.Session, turn.Project)
			}
			marker := ""
			if turn.ID == focus {
				marker = a.out.paint(yellow, "◀")
			}
			a.out.line("\n"+a.out.paint(cyan, turn.ID), a.out.paint(dim, minute(turn.Time)), a.out.paint(bold, speakerOf(turn)), marker)
			for _, command := range turn.Commands {
				a.out.line("   ", a.out.paint(dim, a.out.fit("$ "+flat(command), 4)))
			}
			if len(turn.Files) > 0 {
				a.out.line("   ", a.out.paint(dim, a.out.fit("files: "+flat(strings.Join(turn.Files, ", ")), 4)))
			}
			if turn.Text != "" {
				a.out.indented(turn.Text)
			}
		}
	})
}
