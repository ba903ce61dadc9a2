// Package tidy finds the notes that need the user's decision, such as those that repeat or contradict one another, and settles them. It calls no model.
package tidy

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"context"

	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/statement"
	"github.com/remora/remora/internal/store"
	"github.com/remora/remora/internal/store/eventlog"
	"github.com/remora/remora/internal/store/note"
	"github.com/remora/remora/internal/system/ident"
	"github.com/remora/remora/internal/system/state"
	"github.com/remora/remora/internal/text/reason"
)

// The kinds of Concern, most pressing first.
const (
	// Broken is a file that must be mended by hand.
	Broken    = "broken"
	Conflict  = "conflict"
	Held      = "held"
	Outdated  = "outdated"
	Duplicate = "duplicate"
	Stale     = "stale"
	Unused    = "unused"
)

var concernKinds = [...]string{Broken, Conflict, Held, Outdated, Duplicate, Stale, Unused}

// Concern is something about one or several notes that only the user can decide.
type Concern struct {
	// ID stays the same for as long as the notes say the same.
	ID   string `json:"id"`
	Kind string `json:"kind"`
	Why  string `json:"why"`
	// Notes opens with the one that is likeliest to be kept.
	Notes []store.Note `json:"notes"`
	// Fixable says that Usual may be applied unseen.
	Fixable bool `json:"fixable"`
}

// Usual returns the notes that are usually kept: the first of several, and none of one.
func (c Concern) Usual() []store.Note { return c.Notes[:min(1, len(c.Notes)-1)] }

// unusedAfter is how long a project must have been worked on since a note was written.
const unusedAfter = 60 * 24 * time.Hour

// Tidier finds and settles concerns.
type Tidier struct {
	Store *store.Store
}

// dismissed holds the concerns that the user has let stand.
func (t Tidier) dismissed() state.Set { return state.Set(t.Store.State.Path("dismissed.jsonl")) }

// Review lists the concerns about the notes of projects, most pressing first. A note is in
// at most one, so they can be resolved in any order, and resolving one may uncover another.
func (t Tidier) Review(ctx context.Context, projects []store.Project) ([]Concern, error) {
	r := reviewer{concerns: []Concern{}, taken: map[string]bool{}}
	if err := r.load(t); err != nil {
		return nil, err
	}
	for _, p := range projects {
		// What a hand edit or a killed command has left to be done comes first.
		if _, err := t.Store.CatchUp(ctx, p, nil); err != nil {
			return nil, err
		}
		notes, _, err := store.Notes(p)
		if err != nil {
			return nil, err
		}
		r.review(slices.DeleteFunc(notes, func(n store.Note) bool { return n.Status == memory.Superseded }))
	}
	slices.SortStableFunc(r.concerns, func(a, b Concern) int {
		return slices.Index(concernKinds[:], a.Kind) - slices.Index(concernKinds[:], b.Kind)
	})
	return r.concerns, nil
}

type reviewer struct {
	concerns []Concern
	// taken holds the paths of the notes that are in a concern.
	taken               map[string]bool
	dismissed, recalled map[string]bool
	// prompted is when each project was last worked on, and under "" when any was.
	prompted map[string]time.Time
}

func (r *reviewer) load(t Tidier) (err error) {
	if r.dismissed, err = t.dismissed().Load(); err != nil {
		return err
	}
	if r.recalled, err = t.Store.Log.EverRecalled().Load(); err != nil {
		return err
	}
	events, err := t.Store.Log.Events()
	r.prompted = map[string]time.Time{}
	for _, event := range events {
		if event.Kind == eventlog.Recalled || event.Kind == eventlog.Silent {
			r.prompted[event.Project], r.prompted[""] = event.Time, event.Time
		}
	}
	return err
}

// review takes one project's notes, newest first.
func (r *reviewer) review(notes []store.Note) {
	for _, n := range notes {
		if n.Problem != "" {
			r.raise(Broken, n.Problem, false, n)
		}
	}
	r.flagged(notes)
	var active []store.Note
	var texts []string
	for _, n := range notes {
		if n.Status == memory.Review {
			r.raise(Held, reason.Held, false, n)
		} else {
			if why := note.Objection(n.Note); why != "" {
				r.raise(Outdated, why, false, n)
			}
			active, texts = append(active, n), append(texts, n.Text)
		}
	}
	links := Links(texts)
	r.contradicting(active, links)
	r.repeating(active, links)
	for _, n := range active {
		if n.Stale {
			r.raise(Stale, reason.With(reason.FileGone, strings.Join(n.Gone, ", ")), n.Scope != memory.Team, n)
		}
		if n.Scope != memory.Team && !n.Pinned && !r.recalled[n.ID] && r.prompted[n.Project].Sub(n.Modified) > unusedAfter {
			r.raise(Unused, reason.NeverGiven, false, n)
		}
	}
}

// flagged raises the conflicts that the notes themselves tell of.
func (r *reviewer) flagged(notes []store.Note) {
	byID := map[string]store.Note{}
	for _, n := range notes {
		byID[n.ID] = n
	}
	named := func(n store.Note, ids []string) []store.Note {
		sides := []store.Note{n}
		for _, id := range memory.Union(ids) {
			if other, ok := byID[id]; ok && id != n.ID && other.Scope == n.Scope {
				sides = append(sides, other)
			}
		}
		return sides
	}
	for _, n := range notes {
		r.raiseGroup(Conflict, reason.EditedTwice, false, named(n, n.ConflictsWith))
		if n.Scope == memory.Team && n.Status == memory.Active {
			r.raiseGroup(Conflict, reason.PredecessorInUse, false, named(n, n.Supersedes))
		}
	}
}

func (r *reviewer) contradicting(notes []store.Note, links []Link) {
	for _, group := range grouped(notes, links, func(link Link) bool { return link.Relation == statement.Replaces }) {
		// A project may well differ from the global rule, and a person from the team.
		alike := !slices.ContainsFunc(group, func(n store.Note) bool { return n.Scope != group[0].Scope || n.Scope == memory.Team })
		r.raiseGroup(Conflict, reason.Contradicts, alike, group)
	}
}

// repeating never has a note give way to one that fewer people or projects see.
func (r *reviewer) repeating(notes []store.Note, links []Link) {
	groups := grouped(notes, links, func(link Link) bool {
		drop := notes[link.Drop].Scope
		return link.Relation == statement.Same && (drop == memory.Personal || drop == notes[link.Keep].Scope)
	})
	slices.SortStableFunc(groups, func(a, b []store.Note) int {
		return cmp.Or(narrowness(a[0])-narrowness(b[0]), len(b)-len(a), len(b[0].Text)-len(a[0].Text))
	})
	for _, group := range groups {
		r.raiseGroup(Duplicate, reason.SaysItAll, !slices.ContainsFunc(group[1:], func(n store.Note) bool { return n.Scope == memory.Team }), group)
	}
}

func narrowness(n store.Note) int {
	if n.Scope == memory.Personal {
		return 1
	}
	return 0
}

// grouped returns each note that makes others needless, followed by those.
func grouped(notes []store.Note, links []Link, wanted func(Link) bool) [][]store.Note {
	groups := make([][]store.Note, len(notes))
	for _, link := range links {
		if wanted(link) {
			if groups[link.Keep] == nil {
				groups[link.Keep] = []store.Note{notes[link.Keep]}
			}
			groups[link.Keep] = append(groups[link.Keep], notes[link.Drop])
		}
	}
	return slices.DeleteFunc(groups, func(group []store.Note) bool { return group == nil })
}

func (r *reviewer) raiseGroup(kind, why string, fixable bool, group []store.Note) {
	first := group[0]
	others := slices.DeleteFunc(group[1:], func(n store.Note) bool { return r.taken[n.Path] || r.dismissed[dismissal(kind, first, n)] })
	if len(others) > 0 {
		r.raise(kind, why, fixable, append([]store.Note{first}, others...)...)
	}
}

func (r *reviewer) raise(kind, why string, fixable bool, notes ...store.Note) {
	id := dismissal(kind, notes...)
	if r.taken[notes[0].Path] || r.dismissed[id] {
		return
	}
	for _, n := range notes {
		r.taken[n.Path] = true
	}
	r.concerns = append(r.concerns, Concern{ID: id, Kind: kind, Why: why, Notes: notes, Fixable: fixable})
}

// dismissal names a concern by what its notes say, so that one which was let stand comes back after an edit.
func dismissal(kind string, notes ...store.Note) string {
	var parts []string
	for _, n := range notes {
		parts = append(parts, ident.Derive(memory.NoteIDLength, slices.Concat([]string{n.ID, n.Text}, n.Files, n.ConflictsWith)...))
	}
	slices.Sort(parts)
	return ident.Derive(12, append(parts, kind)...)
}
