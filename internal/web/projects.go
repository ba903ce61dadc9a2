package web

import (
	"slices"

	"github.com/remora/remora/internal/code"
	"github.com/remora/remora/internal/report"
	"github.com/remora/remora/internal/store"
	"github.com/remora/remora/internal/system/config"
	"github.com/remora/remora/internal/system/project"
)

// projects has the server's own even before it has memory, unless that is some folder outside any repository.
func (c call) projects() []store.Project {
	all := c.Store.Projects()
	if !slices.ContainsFunc(all, func(p store.Project) bool { return p.Name == c.first.Name }) && (len(all) == 0 || code.IsWorktree(c.first.Root)) {
		all = append(all, c.first)
	}
	return all
}

func listProjects(c call) (any, error) {
	var list []object
	for _, p := range c.projects() {
		if paths := c.Config.Projects[p.Name].Paths; len(paths) > 0 {
			p.Root = config.Resolve(c.Home, paths[0])
		}
		list = append(list, object{"name": p.Name, "title": c.Store.Title(p.Name), "root": p.Root, "paused": c.Store.Pauses.Paused(p.Name)})
	}
	return object{"projects": list, "first": c.first.Name, "host_titles": hostTitles()}, nil
}

func countProjects(c call) (any, error) {
	type holding struct {
		report.Project
		// Users counts the projects of its end users, which are deleted with it.
		Users int `json:"users"`
	}
	all, page, holdings := c.projects(), c.paging(pageSize), []holding{}
	for _, p := range stretchOf(page, all) {
		counted, err := c.Reporter().Project(c.Context(), p)
		if err != nil {
			return nil, err
		}
		users := slices.DeleteFunc(slices.Clone(all), func(other store.Project) bool { return project.Parent(other.Name) != p.Name })
		holdings = append(holdings, holding{counted, len(users)})
	}
	return object{"holdings": holdings, "page": page}, nil
}

func pauseProject(c call) (any, error) {
	var asked struct{ Paused bool }
	if err := c.decode(&asked); err != nil {
		return nil, err
	}
	return asked, c.Store.Pauses.Set(c.project.Name, asked.Paused)
}

func mergeProject(c call) (any, error) {
	into, err := c.listed(c.param("into"))
	if err != nil {
		return nil, err
	}
	return nil, c.Store.Merge(c.Context(), c.project, into)
}

func deleteProject(c call) (any, error) {
	_, err := c.Store.EraseProject(c.Context(), c.project, c.Remotes().Links.Remove)
	return nil, err
}
