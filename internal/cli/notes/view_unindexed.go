package notes

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/remora/remora/internal/cli/term"
	"github.com/remora/remora/internal/code"
	"github.com/remora/remora/internal/recall/browse"
	"github.com/remora/remora/internal/store"
)

// These open the ids that are no item of an index. Each gives store.ErrNotFound for an id that is not of its kind.

func (a commands) viewSession(ctx context.Context, project store.Project, id string) error {
	turns, err := browse.Conversation(ctx, a.App.Store, project, id)
	if errors.Is(err, store.ErrNotFound) && !a.App.Store.Inbox.Empty() { // the log names a session before its first turn is stored
		if err := a.App.Intake().ReceiveAll(ctx); err != nil {
			return err
		}
		turns, err = browse.Conversation(ctx, a.App.Store, project, id)
	}
	if err != nil {
		return err
	}
	return a.showTurns(turns, "", nil, nil)
}

// viewTeamNote is for one that is not trusted yet.
func (a commands) viewTeamNote(_ context.Context, project store.Project, id string) error {
	notes, _, err := project.TeamNotes()
	if err != nil {
		return err
	}
	n, err := onlyOne(notes, id, func(n store.Note) string { return n.ID })
	if err != nil {
		return err
	}
	return a.viewNote(project, n)
}

func (a commands) viewFact(ctx context.Context, project store.Project, id string) error {
	facts, err := a.App.Code().Facts(ctx, project)
	if err != nil {
		return err
	}
	fact, err := onlyOne(facts, id, func(f code.Fact) string { return f.ID })
	if err != nil {
		return err
	}
	return a.Report(map[string]any{"notes": []store.Note{}, "facts": []code.Fact{fact}}, func() {
		a.Out.Line(a.Out.Paint(term.Bold, term.Flat(fact.Question)), a.Out.Paint(term.Dim, term.Day(fact.Time)+" by the "+fact.By))
		a.Out.Indented(fact.Text)
	})
}

func (a commands) viewCode(ctx context.Context, project store.Project, id string) error {
	lines, err := a.App.Code().Lines(ctx, project, id)
	if err != nil {
		return err
	}
	return a.Report(map[string]any{"notes": []store.Note{}, "code": lines}, func() { a.Out.Line(term.Harmless(lines.Text)) })
}

func onlyOne[T any](all []T, id string, idOf func(T) string) (found T, err error) {
	const shortest = 3
	all = slices.DeleteFunc(all, func(item T) bool { return len(id) < shortest || !strings.HasPrefix(idOf(item), id) })
	switch len(all) {
	case 0:
		return found, store.ErrNotFound
	case 1:
		return all[0], nil
	}
	return found, fmt.Errorf("id %q could be %s or %s; give more of it", id, idOf(all[0]), idOf(all[1]))
}
