package recall

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/remora/remora/internal/rank"
	"github.com/remora/remora/internal/recall/gate"
	"github.com/remora/remora/internal/store"
	"github.com/remora/remora/internal/store/index"
	"github.com/remora/remora/internal/store/vector"
	"github.com/remora/remora/internal/text/block"
	"github.com/remora/remora/internal/text/reason"
)

// errEdited means that a match's file was edited in place, which a store in a hurry does not look for.
var errEdited = errors.New("a file was edited since it was indexed")

// Prompt returns what bears on a prompt, whose text must be scrubbed. explain adds the reasons, and the nearest misses.
func (r Recaller) Prompt(ctx context.Context, p store.Project, prompt string, to Audience, explain bool) (Recollection, error) {
	return r.Recall(ctx, p, r.Hear(prompt), to, explain)
}

// Heard is a prompt that has been parsed, and whose meaning is being encoded on another core.
type Heard struct {
	text    string
	query   *rank.Query
	encoded vector.Question
}

// Hear is the first half of Prompt, for a caller that has other work to do meanwhile.
// A prompt that says too little to have a meaning of its own is not encoded.
func (r Recaller) Hear(prompt string) Heard {
	heard := Heard{text: prompt, query: rank.Parse(prompt, r.Now())}
	if !heard.query.IsRoutine() {
		heard.encoded = vector.Ask(r.Embedder, heard.query.Text)
	}
	return heard
}

// Recall is the second half.
func (r Recaller) Recall(ctx context.Context, p store.Project, prompt Heard, to Audience, explain bool) (Recollection, error) {
	attempt := func(last bool) (Recollection, error) {
		return withChooser(ctx, r, p, prompt, to, func(c chooser) (Recollection, error) {
			c.explain = explain
			offers, edited, err := c.offers()
			switch {
			case err != nil:
			case edited && !last:
				err = errEdited
			default:
				err = c.choose(offers)
			}
			return c.Recollection, err
		})
	}
	recalled, err := attempt(false)
	if !errors.Is(err, errEdited) {
		return recalled, err
	}
	if _, err := r.Store.CatchUp(ctx, p, nil); err != nil {
		return recalled, err
	}
	return attempt(true)
}

// chooser picks what a prompt is given.
type chooser struct {
	*composer
	prompt  string
	query   *rank.Query
	explain bool
}

func withChooser[T any](ctx context.Context, r Recaller, p store.Project, prompt Heard, to Audience, work func(chooser) (T, error)) (T, error) {
	return store.Read(ctx, r.Store, p, func(v *store.View) (T, error) {
		prompt.query.Meaning = prompt.encoded.In(v.Index())
		return work(chooser{composer: r.compose(v, to), prompt: prompt.text, query: prompt.query})
	})
}

// offer is a match that the gate has weighed.
type offer struct {
	Match
	match  gate.Case
	chance float64
	// passes is false for one that is offered only because a likelier one passed.
	passes bool
}

func offerOf(w Weighed, record store.Record) offer {
	return offer{Match{w.Candidate, record}, w.Case, w.Chance, w.Passes}
}

// offers returns what passes the gate, the likeliest first. Only that is read from disk.
func (c chooser) offers() (offers []offer, edited bool, err error) {
	const (
		nearMisses = 5
		// Once one piece of past work passes, the past is wanted, and others need only come near it.
		shareOfChance, shareOfScore = 0.5, 0.5
	)
	all, err := c.weigh()
	likeliest := slices.IndexFunc(all, func(w Weighed) bool { return w.Passes && w.Shelf != index.Notes })
	for _, w := range all {
		passes := w.Passes
		if likeliest >= 0 && w.Shelf != index.Notes {
			passes = passes || w.Chance >= shareOfChance*all[likeliest].Chance && w.Score >= shareOfScore*all[likeliest].Score
		}
		passes = passes || w.passesAsNote && c.leadsRemark(w.Item)
		if !passes && (!c.explain || len(c.Rejected) == nearMisses) {
			continue
		}
		record, err := c.view.Load(w.Item)
		switch o := offerOf(w, record); {
		case err != nil || !record.InUse():
			edited = edited || passes && (w.Shelf == index.Notes || w.Shelf == index.Documents)
		case passes:
			offers = append(offers, o)
		case w.Case.Place > 0 && w.Case.FreshShared < w.Case.Weight/2:
			c.reject(o, reason.AlreadyDiscussed)
		default:
			c.reject(o, reason.Unlikely)
		}
	}
	return offers, edited, err
}

// choose fills the budget: notes first, then the documents and past tasks that add to them.
func (c chooser) choose(offers []offer) error {
	var notes, turns, commits []offer
	var matches []Match
	for _, o := range offers {
		matches = append(matches, o.Match)
		switch {
		case o.Shelf == index.Turns:
			turns = append(turns, o)
		case o.Shelf == index.Commits:
			commits = append(commits, o)
		case o.Shelf != index.Notes:
		case c.shown(o.Record) || slices.ContainsFunc(notes, func(n offer) bool { return n.Record.Digest == o.Record.Digest }):
			c.reject(o, reason.AlreadyShown)
		case len(notes) == c.budget.MaxItems:
			c.overBudget(o, "note")
		default:
			notes = append(notes, o)
		}
	}
	// Where two notes disagree and neither was retired, the newer should be read first.
	slices.SortStableFunc(notes, func(a, b offer) int {
		return cmp.Or(cmp.Compare(b.Record.Time, a.Record.Time), cmp.Compare(b.Doc, a.Doc))
	})
	for _, o := range notes {
		c.inject(o, block.Item{Text: Shorten(*o.Record.Note, c.budget.MaxChars, c.query.Relevance)}, o.Record)
	}
	claims := claimsOf(c.view, matches)
	for _, o := range offers {
		if o.Shelf == index.Documents && len(c.Hits) < c.budget.MaxItems {
			if err := c.offerSection(o, claims); err != nil {
				return err
			}
		}
	}
	return c.offerTasks(turns, commits, claims)
}

func (c chooser) offerSection(o offer, claims []claim) error {
	switch why, err := outdatedSection(c.view, o.Record, claims); {
	case err != nil:
		return err
	case why != "":
		c.reject(o, why)
	case c.shown(o.Record):
		c.reject(o, reason.AlreadyShown)
	default:
		c.inject(o, block.Item{Text: renderSection(o.Record.Section, c.budget.MaxChars, c.query.Relevance)}, o.Record)
	}
	return nil
}

// inject gives the log no word of the prompt, which would outlast its deletion.
func (c chooser) inject(o offer, item block.Item, records ...store.Record) {
	if !c.Add(item, block.MaxChars, reason.BearsOnPrompt, c.hit(o, ""), records...) {
		c.leaveOut("match", 1)
		c.reject(o, reason.BlockFull)
	}
}

func (c chooser) overBudget(o offer, what string) {
	c.leaveOut(what, 1)
	c.reject(o, reason.OverMaxItems)
}

// reject leaves out a turn that was found only for its neighbours, which nobody would have expected.
func (c chooser) reject(o offer, why string) {
	if c.explain && (o.Shelf != index.Turns || c.query.Evident(o.Candidate)) {
		c.Rejected = append(c.Rejected, c.hit(o, why))
	}
}

func (c chooser) hit(o offer, rejected string) Hit {
	hit := o.Hit(c.view.Project, c.query)
	if c.explain {
		hit.Explain = &Explanation{Score: o.Parts, Evidence: c.query.Evidence(o.Candidate), Chance: RoundScore(o.chance), Rejected: rejected}
	}
	return hit
}
