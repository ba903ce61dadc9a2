package memory

import (
	"cmp"
	"context"
	"slices"
	"time"
	"unicode/utf8"

	"github.com/remora/remora/internal/capture"
	"github.com/remora/remora/internal/catalog"
	"github.com/remora/remora/internal/index"
	"github.com/remora/remora/internal/inject"
	"github.com/remora/remora/internal/rank"
	"github.com/remora/remora/internal/state"
)

// Recollection is what an agent is given. Context and Hits are empty when there is nothing worth saying.
type Recollection struct {
	Context string `json:"context"`
	Hits    []Hit  `json:"hits"`
	// Rejected holds the nearest misses, when they were asked for.
	Rejected []Hit `json:"rejected,omitempty"`

	block    inject.Block
	digests  []int64
	mentions []state.Mention
}

// add injects one item, made of the given records, if it fits within limit characters in all.
func (r *Recollection) add(item inject.Item, limit int, why string, hit Hit, records ...catalog.Record) bool {
	item.ID, item.Time = hit.ID, hit.Time
	if hit.NoteHit != nil && hit.Stale {
		item.Text += " (a file that this is about is gone)"
	}
	if !r.block.Add(item, limit) {
		return false
	}
	for _, record := range records {
		r.digests = append(r.digests, record.Digest)
	}
	r.Context, r.Hits, r.mentions = r.block.String(), append(r.Hits, hit), append(r.mentions, state.Mention{ID: hit.ID, Why: why})
	return true
}

// audience is the session that a recollection is for.
type audience struct {
	id string
	*state.Session
}

func newcomer() audience { return audience{Session: &state.Session{}} }

// Recall returns what a prompt would be given in a new session or, for no prompt,
// what the session would open with. It records nothing.
func (p *Project) Recall(ctx context.Context, prompt string, explain bool) (Recollection, error) {
	if prompt == "" {
		return p.opening(ctx, newcomer(), true)
	}
	r, err := p.recall(ctx, scrub(prompt), newcomer(), explain)
	if !explain {
		for i := range r.Hits {
			r.Hits[i].Explain = nil
		}
	}
	return r, err
}

// recaller makes one recollection.
type recaller struct {
	*Project
	Recollection
	query   *rank.Query
	to      audience
	explain bool
}

func (p *Project) recall(ctx context.Context, prompt string, to audience, explain bool) (Recollection, error) {
	r := recaller{Project: p, query: rank.Parse(prompt, time.Now()), to: to, explain: explain}
	r.query.Meaning = p.meaning(r.query.Text)
	err := p.read(ctx, func() error {
		matches, outdated, err := r.strongMatches()
		if err == nil && outdated {
			// A note was edited in place, which a hurried refresh does not look for.
			effort := p.effort()
			effort.Skim = false
			if err = p.catalog.Refresh(ctx, effort); err == nil {
				matches, _, err = r.strongMatches()
			}
		}
		if err != nil || len(matches) == 0 {
			return err
		}
		return r.choose(matches)
	})
	return r.Recollection, err
}

// strongMatches returns what passes the gate. Only that is read from disk.
func (r *recaller) strongMatches() (matches []match, outdated bool, err error) {
	r.Recollection = Recollection{Hits: []Hit{}}
	limit := 2*r.store.Config.Recall.MaxItems + 10
	candidates, err := rank.Search(r.catalog.Index(), r.query, rank.Scope{Shelves: []index.Shelf{index.Notes, index.Turns, index.Documents}, Limit: limit})
	if err != nil {
		return nil, false, err
	}
	strong, weak := r.query.Gate(candidates)
	const nearMisses = 5
	if r.explain {
		misses, _, err := r.load(r.query, weak[:min(len(weak), nearMisses)])
		if err != nil {
			return nil, false, err
		}
		for _, miss := range misses {
			r.reject(miss, miss.Rejected)
		}
	}
	return r.load(r.query, strong)
}

func (r *recaller) explained(m match, rejected string) Hit {
	hit := r.scored(r.query, m)
	hit.Explain = &Explanation{Score: m.Parts, Evidence: r.query.Evidence(m.Candidate), Rejected: rejected}
	return hit
}

func (r *recaller) reject(m match, why string) {
	if r.explain {
		r.Rejected = append(r.Rejected, r.explained(m, why))
	}
}

// choose fills the budget: notes first, then the past turns that add to them.
func (r *recaller) choose(matches []match) error {
	if err := r.store.marks.Load(); err != nil {
		return err
	}
	budget := r.store.Config.Recall
	var notes, turns []match
	for _, m := range matches {
		switch {
		case m.Record.Note == nil:
			turns = append(turns, m)
		case r.to.Holds(m.Record.Digest) || slices.ContainsFunc(notes, func(n match) bool { return n.Record.Digest == m.Record.Digest }):
			r.reject(m, "already shown")
		case len(notes) == budget.MaxItems:
			r.reject(m, "over recall.max_items")
		default:
			notes = append(notes, m)
		}
	}
	// Where two notes disagree and neither was retired, the newer should be read first.
	slices.SortStableFunc(notes, func(a, b match) int {
		return cmp.Or(cmp.Compare(b.Record.Time, a.Record.Time), cmp.Compare(b.Doc, a.Doc))
	})
	for _, m := range notes {
		r.inject(m, r.store.brief(*m.Record.Note, r.query.Relevance), m.Record)
	}
	claims := claimsOf(matches)
	for _, m := range turns {
		if len(r.Hits) >= budget.MaxItems {
			break
		}
		if m.Record.Section != nil {
			if err := r.offerSection(m, claims); err != nil {
				return err
			}
			continue
		}
		x, err := r.exchangeOf(m.Record)
		if err != nil {
			return err
		}
		if why := r.objection(m, x); why != "" {
			r.reject(m, why)
			continue
		}
		excerpts := x.excerpts(budget.MaxChars, r.query.Relevance)
		if at := slices.IndexFunc(claims, func(c claim) bool { return c.overtakes(excerpts) }); at >= 0 {
			r.reject(m, "overtaken by "+claims[at].from.ID)
			continue
		}
		r.inject(m, render(excerpts), x.turns()...)
	}
	return nil
}

func (r *recaller) inject(m match, text string, records ...catalog.Record) {
	hit := r.explained(m, "")
	if !r.add(inject.Item{Text: text}, inject.MaxChars, hit.Explain.Evidence.String(), hit, records...) {
		r.reject(m, "the block is full")
	}
}

func (r *recaller) shown(record catalog.Record) bool {
	return r.to.Holds(record.Digest) || slices.Contains(r.digests, record.Digest)
}

// objection says why a past exchange that matches well should still not be injected, or "".
func (r *recaller) objection(m match, x exchange) string {
	// An answer this short to a prompt that became a note is only an acknowledgement.
	const acknowledgement = 200
	turn := m.Record.Turn
	if turn.Session == r.to.id && !turn.Time.Before(r.to.Compacted) {
		return "said in this session"
	}
	if r.shown(m.Record) {
		return "already shown"
	}
	switch retired, noted := r.retired(x); {
	case retired:
		return "its note was superseded or deleted"
	case noted && (m.Record.Lead || utf8.RuneCountInString(turn.Text) < acknowledgement):
		return "its note speaks for it"
	case x.continues && !m.Direct():
		return "only the exchange before it matches"
	case !r.informs(x.text(), m.Record):
		return "it says no more than the prompt"
	}
	return ""
}

// informs reports whether an exchange adds to the prompt. In a statement one word can, as it may be the value.
func (r *recaller) informs(text string, turn catalog.Record) bool {
	news := r.query.News(text)
	return news == rank.Informative || news == rank.OneWord && turn.Lead && len(capture.Find(turn.Text, capture.Options{Auto: true})) > 0
}
