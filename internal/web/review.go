package web

import (
	"slices"

	"github.com/remora/remora/internal/memory"
)

func listConcerns(c call) (any, error) {
	concerns, err := memory.Review([]*memory.Project{c.project})
	return sliceOf(concerns, c.offset()), err
}

// resolveConcern needs no revision: a concern's id changes with what its notes say.
func resolveConcern(c call) (any, error) {
	var choice struct{ Keep []string }
	if err := c.decode(&choice); err != nil {
		return nil, err
	}
	concerns, err := memory.Review([]*memory.Project{c.project})
	if err != nil {
		return nil, err
	}
	at := slices.IndexFunc(concerns, func(concern memory.Concern) bool { return concern.ID == c.param("id") })
	if at < 0 {
		return nil, memory.ErrConflict
	}
	keep := slices.DeleteFunc(slices.Clone(concerns[at].Notes), func(n memory.Note) bool { return !slices.Contains(choice.Keep, n.ID) })
	return choice.Keep, c.project.Resolve(c.Context(), concerns[at], keep...)
}
