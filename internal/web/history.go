package web

import (
	"slices"
	"strconv"

	"github.com/remora/remora/internal/inject"
	"github.com/remora/remora/internal/memory"
)

func listProjects(c call) (any, error) {
	type listed struct {
		Name string `json:"name"`
		Root string `json:"root"`
	}
	projects := c.store.Projects()
	if len(projects) == 0 {
		projects = append(projects, c.project)
	}
	var list []listed
	for _, p := range projects {
		p, err := c.store.Listed(p.Name)
		if err != nil {
			return nil, err
		}
		list = append(list, listed{p.Name, p.Root()})
	}
	return map[string]any{"projects": list, "first": c.project.Name}, nil
}

func listSessions(c call) (any, error) {
	sessions, err := c.project.Sessions(c.Context(), "", c.offset()+pageSize+1)
	return sliceOf(sessions, c.offset()), err
}

func readSession(c call) (any, error) {
	passage, err := c.project.Passage(c.Context(), c.param("session"), c.param("turn"), c.offset(), pageSize)
	turns := slice[memory.Hit]{Items: passage.Turns, Offset: passage.Offset, Size: pageSize, More: passage.Offset+pageSize < passage.Total}
	return map[string]any{"turns": turns, "total": passage.Total}, err
}

func deleteSession(c call) (any, error) {
	// Delete would take the id of a session that has gone as the start of another's.
	if _, err := c.project.Passage(c.Context(), c.param("session"), "", 0, 1); err != nil {
		return nil, err
	}
	return c.project.Delete(c.Context(), nil, []string{c.param("session")})
}

func readLog(c call) (any, error) {
	const mentionChars = 240
	entries, err := c.project.Log(c.Context(), c.offset()+pageSize+1, c.param("show") == "all")
	slices.Reverse(entries)
	page := sliceOf(entries, c.offset())
	for _, entry := range page.Items {
		for i, item := range entry.Items {
			entry.Items[i].Text = inject.Cut(item.Text, mentionChars, nil)
		}
	}
	return page, err
}

func readTrend(c call) (any, error) {
	const shortest, longest = 30, 365
	length, _ := strconv.Atoi(c.param("days")) // anything else means the shortest
	days, err := c.project.Trend(c.Context(), min(max(length, shortest), longest))
	if err != nil {
		return nil, err
	}
	stats, err := c.project.Stats(c.Context())
	return map[string]any{"days": days, "stats": stats}, err
}
