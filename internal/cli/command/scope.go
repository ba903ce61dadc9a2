package command

import (
	"fmt"
	"slices"
	"strings"

	"github.com/remora/remora/internal/cli/term"
	"github.com/remora/remora/internal/store"
	"github.com/remora/remora/internal/system/git"
)

// Title returns what people are shown for a project's name.
func (a *Env) Title(name string) string {
	if a.titles == nil {
		a.titles = map[string]string{"": ""}
	}
	if _, known := a.titles[name]; !known {
		a.titles[name] = a.App.Store.Title(name)
	}
	return a.titles[name]
}

// Scope returns a project and, with all, the others after it.
func (a *Env) Scope(project store.Project, all bool) []store.Project {
	if all {
		return a.App.Store.WithOthers(project)
	}
	return []store.Project{project}
}

// Shown is Scope for a command that only shows things. A person who stands in no project at all is shown every one.
// JSON keeps to the folder, so that a program is never handed another project's memory unasked.
func (a *Env) Shown(project store.Project, all bool) []store.Project {
	_, configured := a.App.Config.Projects[project.Name]
	if all || a.ProjectName != "" || configured || project.Exists() || git.Locate(".").Birth != 0 || len(a.App.Store.Projects()) == 0 {
		return a.Scope(project, all)
	}
	if a.JSON {
		a.Err.Linef("This folder is no repository and has no memory. %s", a.elsewhere(project))
		return a.Scope(project, false)
	}
	a.Err.Line(a.Err.Paint(term.Dim, "This folder is no repository and has no memory, so this is from all projects."))
	return a.Scope(project, true)
}

// Nothing says that projects hold none of something, what to do about that, and where else there is memory.
func (a *Env) Nothing(what string, projects []store.Project, advice string) {
	where := "any project"
	if len(projects) == 1 {
		where = a.Title(projects[0].Name)
	}
	a.Err.Linef("%s", strings.TrimSpace(fmt.Sprintf("%s in %s. %s", what, where, advice)))
	a.PointElsewhere(projects[0])
}

// PointElsewhere names the other projects that have memory, if this one has none.
func (a *Env) PointElsewhere(project store.Project) {
	if others := a.elsewhere(project); others != "" {
		a.Err.Linef("%s", others)
	}
}

func (a *Env) elsewhere(project store.Project) string {
	others := a.App.Store.WithOthers(project)[1:]
	if len(others) == 0 || project.Exists() {
		return ""
	}
	var names []string
	for _, other := range others {
		names = append(names, other.Name)
	}
	return fmt.Sprintf("There is memory in %s; go to a project's folder, or add --project NAME.", a.Titles(names))
}

// Titles names a few projects, and counts the rest.
func (a *Env) Titles(names []string) string {
	const most = 5
	var titles []string
	for _, name := range names[:min(most, len(names))] {
		titles = append(titles, a.Title(name))
	}
	slices.Sort(titles)
	if len(names) > most {
		return fmt.Sprintf("%s and %d more (`remora projects`)", strings.Join(titles, ", "), len(names)-most)
	}
	return strings.Join(titles, ", ")
}
