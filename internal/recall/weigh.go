package recall

import (
	"cmp"
	"slices"
	"time"

	"github.com/remora/remora/internal/rank"
	"github.com/remora/remora/internal/recall/gate"
	"github.com/remora/remora/internal/store/index"
	"github.com/remora/remora/internal/work"
)

// Weighed is something that matches a prompt, with the gate's view of it.
type Weighed struct {
	rank.Candidate
	Item index.Item
	Case gate.Case
	// Chance is how likely it is to help, and Passes says whether that is enough.
	Chance float64
	Passes bool
	// passesAsNote is set for a prompt that would pass if it were a note.
	passesAsNote bool
}

// weigh reads nothing but the index, since most prompts end here.
func (c chooser) weigh() ([]Weighed, error) {
	const fromEachShelf = 20
	q := c.query
	scope := rank.Scope{Shelves: []index.Shelf{index.Notes, index.Documents}, Limit: max(fromEachShelf, 2*c.budget.MaxItems), Quick: true}
	if c.budget.History {
		scope.Shelves = append(scope.Shelves, index.Turns, index.Commits)
	}
	here, err := c.situation()
	if err != nil {
		return nil, err
	}
	scope.InContext = here.inContext
	candidates, err := rank.Search(c.view.Index(), q, scope)
	if err != nil {
		return nil, err
	}
	items, err := rank.Items(c.view.Index(), candidates)
	words, leans := gate.Words(q.Text), map[*gate.Model]float64{}
	judge := func(judged gate.Case, asNote bool) (chance float64, passes bool) {
		// Until a shelf has been embedded, words alone must do for it.
		model := gate.For(asNote, judged.Closest > 0)
		if _, known := leans[model]; !known {
			leans[model] = model.Lean(words)
		}
		features := judged.Features()
		chance = model.Chance(&features, leans[model])
		return chance, chance >= model.Threshold
	}
	var all []Weighed
	for i, signals := range q.Signals(candidates) {
		item, exists := items[candidates[i].Doc]
		if !exists {
			continue
		}
		w := Weighed{Candidate: candidates[i], Item: item, Case: here.caseOf(item, signals, q)}
		w.Chance, w.Passes = judge(w.Case, item.Shelf == index.Notes)
		if item.Shelf == index.Turns && item.Lead {
			_, w.passesAsNote = judge(caseOfNote(signals, q), true)
		}
		all = append(all, w)
	}
	slices.SortStableFunc(all, func(a, b Weighed) int { return cmp.Compare(b.Chance, a.Chance) })
	return all, err
}

// situation is where a session stands among the others.
type situation struct {
	inContext rank.InContext
	turns     int
	// latest holds the other sittings, the latest first, and onBranch those on its branch.
	latest   []index.Group
	onBranch []index.GroupID
}

func (c *composer) situation() (s situation, err error) {
	ix := c.view.Index()
	var own []index.Group
	if c.to.Session != "" {
		if own, err = ix.GroupsCalled(index.Turns, c.to.Session); err != nil {
			return s, err
		}
	}
	s.inContext = rank.InContext{}
	for _, group := range own {
		s.turns, s.inContext[group.ID] = s.turns+group.Items, 0
		if group.First < c.to.Compacted.Unix() {
			items, err := ix.ItemsOfGroup(group)
			if err != nil {
				return s, err
			}
			s.inContext[group.ID] = len(slices.DeleteFunc(items, func(item index.Item) bool { return item.Time > c.to.Compacted.Unix() }))
		}
	}
	latest, err := ix.LatestGroups(index.Turns, gate.Recent+len(own))
	for _, group := range latest {
		if group.Name != c.to.Session {
			s.latest = append(s.latest, group)
		}
	}
	if err == nil && !isTrunk(c.to.Branch) {
		s.onBranch, err = work.SittingsOn(c.view, c.to.Branch)
	}
	return s, err
}

// isTrunk reports whether a branch is one that says nothing of what the work on it was about.
func isTrunk(branch string) bool { return branch == "" || branch == "main" || branch == "master" }

// caseOfNote leaves out the session: a note is given once, and is as much use late in it as early.
func caseOfNote(signals rank.Signals, q *rank.Query) gate.Case {
	signals.Fresh, signals.FreshShared = signals.Asked, signals.Weight
	return gate.Case{Signals: signals, Prompt: q.Text}
}

func (s situation) caseOf(item index.Item, signals rank.Signals, q *rank.Query) gate.Case {
	if item.Shelf == index.Notes {
		return caseOfNote(signals, q)
	}
	c := gate.Case{Signals: signals, Prompt: q.Text, Place: s.turns}
	group := item.Doc.Group()
	c.Age, c.Lead, c.SameBranch = q.Now.Sub(time.Unix(item.Time, 0)), item.Lead, slices.Contains(s.onBranch, group)
	c.Since = slices.IndexFunc(s.latest, func(sitting index.Group) bool {
		return sitting.ID == group || item.Shelf != index.Turns && sitting.Last < item.Time
	})
	if c.Since < 0 {
		c.Since = len(s.latest)
	}
	c.Since = min(c.Since, gate.Recent)
	return c
}
