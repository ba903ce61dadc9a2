package notes

import (
	"context"
	"slices"
	"strings"

	"github.com/remora/remora/internal/cli/command"
	"github.com/remora/remora/internal/cli/term"
	"github.com/remora/remora/internal/recall"
	"github.com/remora/remora/internal/recall/action"
	"github.com/remora/remora/internal/recall/browse"
	"github.com/remora/remora/internal/store"
)

// viewTurn shows the conversation around a turn. A task has the id of its goal, and for that the rest of the task follows.
func (a commands) viewTurn(ctx context.Context, found store.Found, around int) error {
	task, err := browse.TaskHolding(ctx, a.App.Store, found)
	if err != nil {
		return err
	}
	if task != nil && task.ID != found.ID {
		task = nil
	}
	fixes, err := action.FixesIn(ctx, a.App.Store, found.Project, found.Record)
	if err != nil {
		return err
	}
	turns, err := browse.Around(ctx, a.App.Store, found, around)
	if err != nil {
		return err
	}
	return a.showTurns(turns, found.ID, task, fixes)
}

func (a commands) showTurns(turns []recall.Hit, focus string, task *browse.Task, fixes []recall.Hit) error {
	report := map[string]any{"notes": []store.Note{}, "turns": turns}
	if task != nil {
		report["task"] = task
	}
	if len(fixes) > 0 {
		report["fixes"] = fixes
	}
	return a.Report(report, func() {
		for _, hit := range fixes {
			a.Out.Line(term.Harmless(hit.Text) + "\n")
		}
		for i, turn := range turns {
			if i == 0 {
				a.Out.Linef("Session %s in %s", turn.Session, a.Title(turn.Project))
			}
			a.showTurn(turn, turn.ID == focus)
		}
		if task != nil {
			a.showRestOfTask(*task, turns)
		}
	})
}

func (a commands) showTurn(turn recall.Hit, inFocus bool) {
	marker := ""
	if inFocus {
		marker = a.Out.Paint(term.Yellow, "◀")
	}
	a.Out.Line("\n"+a.Out.Paint(term.Cyan, turn.ID), a.Out.Paint(term.Dim, term.Minute(turn.Time)), a.Out.Paint(term.Bold, command.SpeakerOf(turn)), marker)
	for _, command := range turn.Commands {
		a.Out.Line("   ", a.Out.Paint(term.Dim, a.Out.Fit("$ "+term.Flat(command), 4)))
	}
	if len(turn.Files) > 0 {
		a.Out.Line("   ", a.Out.Paint(term.Dim, a.Out.Fit("files: "+term.Flat(strings.Join(turn.Files, ", ")), 4)))
	}
	if turn.Text != "" {
		a.Out.Indented(turn.Text)
	}
}

func (a commands) showRestOfTask(task browse.Task, shown []recall.Hit) {
	if task.Host == "" { // a plain transcript may be one task from end to end, and it changed nothing
		return
	}
	rest := slices.DeleteFunc(slices.Clone(task.Turns), func(turn recall.Hit) bool {
		return slices.ContainsFunc(shown, func(other recall.Hit) bool { return other.ID == turn.ID })
	})
	if len(rest) > 0 {
		a.Out.Line("\nThe task's other prompts and conclusions:")
	}
	for _, turn := range rest {
		a.showTurn(turn, false)
	}
	changes := [][2]string{
		{"branch", task.Branch}, {"changed", strings.Join(task.Files, ", ")}, {"commits", strings.Join(task.Commits, ", ")}, {"pull request", task.PullRequest},
		{"outcome", string(task.Outcome)},
	}
	if slices.ContainsFunc(changes, func(field [2]string) bool { return field[1] != "" }) {
		a.Out.Line()
		a.Out.Fields(changes)
	}
}
