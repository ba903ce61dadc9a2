package rank

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/remora/remora/internal/analyze"
	"github.com/remora/remora/internal/index"
)

// A score only orders candidates: something is always first. The gate asks instead how much of what
// the prompt is about a candidate accounts for, which means the same in a store of any size.

// Evidence is what a candidate shares with a prompt.
type Evidence struct {
	// Terms are those that the candidate itself holds.
	Terms []string `json:"terms"`
	// Weight counts shared words: 1 for a rare one, less for a common one.
	Weight float64 `json:"weight"`
	// Coverage is that weight as a share of the prompt's.
	Coverage float64 `json:"coverage"`
	// Cosine is how alike they are in meaning, if the candidate is among the closest.
	Cosine float64 `json:"cosine,omitempty"`
}

func (e Evidence) String() string {
	text := fmt.Sprintf("shares %s: weight %.1f, %.0f%% of the prompt", cmp.Or(strings.Join(e.Terms, ", "), "no word itself"), e.Weight, 100*e.Coverage)
	if e.Cosine > 0 {
		text += fmt.Sprintf("; %.2f alike in meaning", e.Cosine)
	}
	return text
}

var (
	routineEvidence = knob("rev", 0.2)
	nearEvidence    = knob("nev", 0.7)
	pairEvidence    = knob("pev", 0.5)
	// The least weight × coverage, and the least weight.
	noteBar    = knob("nbar", 0.3)
	noteWeight = knob("nw", 0.7)
	turnBar    = knob("tbar", 0.6)
	turnWeight = knob("tw", 1.1)
	// Beside a strong candidate, a weak one is a distraction.
	shareOfBest = knob("share", 0.5)
)

// Evidence weighs a candidate of the last Search against the prompt.
func (q *Query) Evidence(c Candidate) Evidence {
	e := Evidence{Terms: q.names(c.own), Cosine: c.cosine}
	var counted termSet
	var whole float64
	for _, sentence := range q.sentences {
		for i, at := range sentence {
			if counted.has(at) {
				continue
			}
			counted |= 1 << at
			worth, shared := q.unit(c, sentence, i)
			whole, e.Weight = whole+worth, e.Weight+worth*shared
		}
	}
	if whole > 0 {
		e.Coverage = e.Weight / whole
	}
	return e
}

// unit returns what one token of a sentence is worth as evidence, and how far the candidate shares it.
func (q *Query) unit(c Candidate, sentence []int, i int) (worth, shared float64) {
	t := q.terms[sentence[i]]
	switch {
	case t.Filler || t.Kind == analyze.Pair:
		return 0, 0
	case t.Kind == analyze.Char:
		return q.character(c, sentence, i)
	case t.speaker && c.Shelf == index.Turns:
		return knobSpk, c.shares(sentence[i]) / nearEvidence
	case t.dated && c.dated:
		return t.evidence() / 2, 1
	case t.Kind == analyze.Compound:
		return t.evidence() / 2, c.shares(sentence[i])
	}
	return t.evidence(), c.shares(sentence[i])
}

var knobSpk = knob("spev", 0.5)

// character treats a Chinese character as half a word, which is shared when a pair that holds it is.
// Counting the pairs themselves would count those that straddle two words, and that nothing can share.
func (q *Query) character(c Candidate, sentence []int, i int) (worth, shared float64) {
	worth = pairEvidence
	for _, j := range []int{i - 1, i + 1} {
		if j < 0 || j >= len(sentence) || q.terms[sentence[j]].Kind != analyze.Pair {
			continue
		}
		pair := q.terms[sentence[j]]
		switch share := c.shares(sentence[j]); {
		case pair.Filler && analyze.FunctionWord(pair.Term):
			return 0, 0
		case pair.dated && c.dated:
			return pairEvidence / 2, 1
		case routine()[pair.Term]:
			return pairEvidence * pair.evidence(), share
		case !pair.Filler && share > shared:
			worth, shared = pairEvidence*pair.evidence(), share
		}
	}
	return worth, shared
}

func (t term) evidence() float64 {
	if routine()[t.Term] || len(t.Term) == 1 {
		return t.rarity * routineEvidence
	}
	return t.rarity
}

func (c Candidate) shares(term int) float64 {
	switch {
	case c.own.has(term):
		return 1
	case c.near.has(term):
		return nearEvidence
	}
	return 0
}

// Gate splits candidates, which are in order, into those strong enough to inject and the rest.
func (q *Query) Gate(candidates []Candidate) (strong, weak []Candidate) {
	best := map[index.Shelf]float64{}
	for _, c := range candidates {
		e := q.Evidence(c)
		if c.Rejected = verdict(c, e, best[c.Shelf]); c.Rejected != "" {
			weak = append(weak, c)
			continue
		}
		best[c.Shelf], strong = max(best[c.Shelf], c.Score), append(strong, c)
	}
	return strong, weak
}

func verdict(c Candidate, e Evidence, best float64) string {
	bar, weight := turnBar, turnWeight
	if c.Shelf == index.Notes {
		bar, weight = noteBar, noteWeight
	}
	switch {
	case e.Weight < weight:
		return "too little in common with the prompt"
	case e.Weight*e.Coverage < bar:
		return "the prompt is mostly about something else"
	case c.Score < shareOfBest*best:
		return "much weaker than the best match"
	}
	return ""
}
