package command

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/remora/remora/internal/cli/term"
	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/recall"
	"github.com/remora/remora/internal/recall/search"
	"github.com/remora/remora/internal/store"
)

// ShowResults prints what a search found.
func (a *Env) ShowResults(results search.Results, projects []store.Project) {
	switch {
	case len(results.Hits) == 0 && len(projects) > 1:
		a.Nothing("Nothing found", projects, "Try other words.")
	case len(results.Hits) == 0:
		a.Nothing("Nothing found", projects, "Try other words, or --all-projects.")
	case results.Corrected != "":
		a.Err.Linef("Nothing matched as typed; showing %q.", results.Corrected)
	}
	for _, hit := range results.Hits {
		a.ShowHit(hit, len(projects) > 1)
	}
}

// ShowHit prints one hit, with any explanation.
func (a *Env) ShowHit(hit recall.Hit, withProject bool) {
	a.showFound(hit, withProject)
	if hit.CodeHit != nil && hit.Parts != nil {
		a.Out.Line("   ", a.Out.Paint(term.Dim, fmt.Sprintf("score %.2f, of a file with %s", hit.Score, hit.Parts)))
	}
	if hit.Explain != nil {
		a.Out.Line("   ", a.Out.Paint(term.Dim, fmt.Sprintf("score %.2f = %s%s", hit.Score, hit.Explain.Score, hit.Explain.Reading)))
		a.showExplanation(*hit.Explain)
	}
}

// ShowReasons is ShowHit for one that has an explanation, less the arithmetic of its score.
func (a *Env) ShowReasons(hit recall.Hit) {
	a.showFound(hit, false)
	a.showExplanation(*hit.Explain)
}

func (a *Env) showExplanation(e recall.Explanation) {
	a.Out.Line("   ", a.Out.Paint(term.Dim, e.Evidence.String()))
	if e.Rejected != "" {
		a.Out.Line("   ", a.Out.Paint(term.Yellow, "left out: "+e.Rejected))
	}
}

func (a *Env) showFound(hit recall.Hit, withProject bool) {
	about := []string{term.Day(hit.Time), hit.Type}
	switch {
	case hit.CodeHit != nil:
		about = []string{hit.Type}
	case hit.Fix != nil:
	case hit.TaskHit != nil:
		about = append(about, hit.Branch)
	case hit.TurnHit != nil:
		if about = []string{term.Day(hit.Time), SpeakerOf(hit), hit.Host}; hit.Type == "remote" {
			about = append(about, hit.Type)
		}
	case hit.CommitHit != nil && hit.Reverted:
		about = append(about, "reverted")
	case hit.DocumentHit != nil:
		about = append(about, hit.Path)
	case hit.NoteHit != nil && hit.Stale:
		about = append(about, "stale")
	case hit.NoteHit != nil && hit.Scope != memory.Personal:
		about = append(about, string(hit.Scope))
	}
	if hit.TurnHit != nil {
		about = append(about, string(hit.Outcome))
	}
	if hit.TurnHit != nil && hit.Session != "" {
		about = append(about, "session "+term.Session(hit.Session))
	}
	if hit.Repeats > 0 {
		about = append(about, fmt.Sprintf("(said %d times)", hit.Repeats+1))
	}
	if withProject {
		about = append(about, a.Title(hit.Project))
	}
	a.Out.Line(a.Out.Paint(term.Cyan, term.Flat(hit.ID)), a.Out.Paint(term.Dim, term.Flat(strings.Join(about, " "))))
	if hit.TaskHit != nil {
		a.Out.Indented(hit.TaskLine())
	} else {
		a.Out.Indented(hit.Quoted())
	}
}

// SpeakerOf names who said a turn.
func SpeakerOf(turn recall.Hit) string { return term.Flat(cmp.Or(turn.Speaker, turn.Role)) }
