package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/remora/remora/internal/memory"
)

// answer is one thing that the user may type.
type answer struct {
	key, meaning string
	do           func() error
}

var errQuit = errors.New("quit")

// tidyByAsking reviews again after each round, since resolving one concern may uncover another.
func (a *app) tidyByAsking(ctx context.Context, project *memory.Project, projects []*memory.Project) error {
	asked, typed := map[string]bool{}, bufio.NewReader(a.in)
	for quit := false; ; {
		concerns, err := memory.Review(projects)
		if err != nil {
			return err
		}
		left := len(concerns)
		if concerns = slices.DeleteFunc(concerns, func(c memory.Concern) bool { return asked[c.ID] }); left == 0 {
			a.done("Nothing left to tidy")
			return nil
		} else if quit || len(concerns) == 0 {
			a.out.linef("%d left for another time.", left)
			return nil
		}
		for i, c := range concerns {
			asked[c.ID] = true
			fmt.Fprint(a.out, a.out.paint(dim, fmt.Sprintf("%d/%d ", i+1, len(concerns))))
			a.showConcern(c, func(i int) string { return numberOf(c, i) })
			err := a.pick(ctx, typed, a.answersTo(ctx, project, c))
			if quit = errors.Is(err, errQuit); quit {
				break
			}
			if err != nil {
				a.err.warn(err.Error())
			}
			fmt.Fprintln(a.out)
		}
	}
}

func numberOf(c memory.Concern, i int) string {
	if len(c.Notes) == 1 {
		return ""
	}
	return strconv.Itoa(i + 1)
}

func (a *app) answersTo(ctx context.Context, project *memory.Project, c memory.Concern) (answers []answer) {
	keep := func(notes ...memory.Note) func() error {
		return func() error { return project.Resolve(ctx, c, notes...) }
	}
	edit := answer{"e", "edit", func() error {
		_, err := a.editNote(ctx, project, c.Notes[0].ID)
		return err
	}}
	erase := answer{"d", "delete for good", func() error {
		_, err := project.Delete(ctx, []string{c.Notes[0].ID}, nil)
		return err
	}}
	switch {
	case len(c.Notes) > 1:
		for i, n := range c.Notes {
			answers = append(answers, answer{numberOf(c, i), "keep only " + flat(n.ID), keep(n)})
		}
		answers = append(answers, answer{"k", "keep all", keep(c.Notes...)})
	case c.Kind == memory.Broken:
		answers = []answer{edit, erase}
	case c.Kind == memory.Held:
		answers = []answer{{"k", "keep", keep(c.Notes...)}, edit, erase}
	default:
		answers = []answer{{"k", "keep", keep(c.Notes...)}, {"r", "retire", keep()}, edit, erase}
	}
	return append(answers, answer{"s", "skip", func() error { return nil }}, answer{"q", "quit", func() error { return errQuit }})
}

// pick asks until it gets one of answers. An empty line skips, so that nothing changes by a slip.
func (a *app) pick(ctx context.Context, typed *bufio.Reader, answers []answer) error {
	var menu []string
	for _, answer := range answers {
		menu = append(menu, a.out.paint(bold, answer.key)+" "+answer.meaning)
	}
	for {
		fmt.Fprint(a.out, strings.Join(menu, ", ")+"? ")
		line, err := await(ctx, func() (string, error) { return typed.ReadString('\n') })
		if err != nil {
			fmt.Fprintln(a.out)
			return errQuit
		}
		if line = strings.ToLower(strings.TrimSpace(line)); line == "" {
			return nil
		}
		if at := slices.IndexFunc(answers, func(answer answer) bool { return answer.key == line }); at >= 0 {
			return answers[at].do()
		}
	}
}
