package rank

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/dustin/go-humanize/english"

	"github.com/remora/remora/internal/store/index"
	"github.com/remora/remora/internal/text/analyze"
)

// Evidence is what a candidate shares with a prompt.
type Evidence struct {
	// Terms are those that the candidate itself holds.
	Terms []string `json:"terms"`
	// Words are the same as the prompt spells them.
	Words []string `json:"words,omitempty"`
	// Weight counts shared words: 1 for a rare one, less for a common one.
	Weight float64 `json:"weight"`
	// Coverage is that weight as a share of the prompt's.
	Coverage float64 `json:"coverage"`
	// Subject is true if a telling word of the prompt is what the note is about.
	Subject bool `json:"subject,omitempty"`
	// Cosine is how alike they are in meaning, if the candidate is among the closest.
	Cosine float64 `json:"cosine,omitempty"`
}

// alike is the cosine from which two texts are called near in meaning.
const alike = 0.5

// String says it in a plain sentence.
func (e Evidence) String() string {
	const mostWords = 6
	if len(e.Words) == 0 {
		if len(e.Terms) > 0 {
			return "has none of the prompt's words, but one that is related"
		}
		if e.Cosine > 0 {
			return "has none of the prompt's words, but is near it in meaning"
		}
		return "has none of the prompt's words, but what was said around it does"
	}
	var quoted []string
	for _, word := range e.Words[:min(len(e.Words), mostWords)] {
		quoted = append(quoted, "“"+word+"”")
	}
	amount := []string{"a small part of", "some of", "most of", "all of"}[min(3, int(e.Coverage*3.2))]
	text := "shares " + english.WordSeries(quoted, "and") + ", which is " + amount + " what the prompt says"
	if e.Cosine >= alike {
		text += ", and is near it in meaning"
	}
	return text
}

const (
	routineEvidence = 0.2
	kinEvidence     = 0.75
	nearEvidence    = 0.7
	speakerEvidence = 0.5
	// A word too common to have been looked up may well be there.
	unreadEvidence = 0.3
	pairEvidence   = 0.5
)

// Evidence weighs a candidate of the last Search against the prompt.
func (q *Query) Evidence(c Candidate) Evidence {
	e := Evidence{Terms: q.names(c.own), Cosine: c.cosine}
	for _, term := range e.Terms {
		if t := q.terms[q.find(term)]; t.Kind == analyze.Pair && !t.implied {
			e.Words = q.withPair(e.Words, term)
		} else if word := cmp.Or(q.spellings[term], term); !slices.Contains(e.Words, word) && !t.implied {
			e.Words = append(e.Words, word)
		}
	}
	var whole float64
	q.eachUnit(func(sentence []int, i int) {
		at := sentence[i]
		e.Subject = e.Subject || c.Shelf == index.Notes && c.subject&(1<<at|q.terms[at].kin) != 0 && q.worth(q.terms[at], c.Shelf) > 2*routineEvidence
		worth, shared := q.unit(c, sentence, i)
		if q.shelves[c.Shelf].unread[at] > 0 {
			shared = max(shared, unreadEvidence)
		}
		whole, e.Weight = whole+worth, e.Weight+worth*shared
	})
	if whole > 0 {
		e.Coverage = e.Weight / whole
	}
	return e
}

// withPair joins a pair of characters to the words before it if they overlap in the prompt, since a pair alone may straddle two words.
func (q *Query) withPair(words []string, pair string) []string {
	_, size := utf8.DecodeRuneInString(pair)
	if last := len(words) - 1; last >= 0 && strings.HasSuffix(words[last], pair[:size]) && strings.Contains(q.Text, words[last]+pair[size:]) {
		words[last] += pair[size:]
		return words
	}
	return append(words, pair)
}

// Evident reports whether a person would see why a candidate was found: it has a word of the query, or is near it in meaning.
// A lone character counts only in a query that has no pair of them.
func (q *Query) Evident(c Candidate) bool {
	paired := slices.ContainsFunc(q.terms, func(t term) bool { return t.Kind == analyze.Pair })
	for at, t := range q.terms {
		if c.own.has(at) && (t.Kind != analyze.Char || !paired) {
			return true
		}
	}
	return c.cosine >= alike
}

// eachUnit visits the first place of each of the prompt's terms.
func (q *Query) eachUnit(visit func(sentence []int, i int)) {
	var counted termSet
	for _, sentence := range q.sentences {
		for i, at := range sentence {
			if !counted.has(at) {
				counted |= 1 << at
				visit(sentence, i)
			}
		}
	}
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
		if c.subject.has(sentence[i]) {
			return speakerEvidence, 1
		}
		return speakerEvidence, q.shares(c, sentence[i])
	case t.dated && c.dated && c.Shelf != index.Notes:
		return q.worth(t, c.Shelf) / 2, 1
	case t.Kind == analyze.Compound:
		return q.worth(t, c.Shelf) / 2, q.shares(c, sentence[i])
	}
	return q.worth(t, c.Shelf), q.shares(c, sentence[i])
}

// character treats a Chinese character as half a word, which is shared when a pair that holds it is.
// Counting the pairs themselves would count those that straddle two words, and that nothing can share.
func (q *Query) character(c Candidate, sentence []int, i int) (worth, shared float64) {
	worth = pairEvidence
	for _, j := range []int{i - 1, i + 1} {
		if j < 0 || j >= len(sentence) || q.terms[sentence[j]].Kind != analyze.Pair {
			continue
		}
		pair := q.terms[sentence[j]]
		switch share := q.shares(c, sentence[j]); {
		case pair.Filler && analyze.FunctionWord(pair.Term):
			return 0, 0
		case pair.dated && c.dated && c.Shelf != index.Notes:
			return pairEvidence / 2, 1
		case routine()[pair.Term]:
			return pairEvidence * q.worth(pair, c.Shelf), share
		case !pair.Filler && share > shared:
			worth, shared = pairEvidence*q.worth(pair, c.Shelf), share
		}
	}
	return worth, shared
}

// worth is 1 for a term that is rare enough to pick out one item of a shelf. The larger
// the shelf, the more a candidate must share before chance is ruled out.
func (q *Query) worth(t term, shelf index.Shelf) float64 {
	rarity := min(1, t.idf/idf(float64(q.shelves[shelf].items)+unseenItems, 1))
	if routine()[t.Term] || len(t.Term) == 1 {
		return rarity * routineEvidence
	}
	return rarity
}

func (q *Query) shares(c Candidate, term int) float64 {
	switch {
	case c.own.has(term):
		return 1
	case c.own&q.terms[term].kin != 0:
		return kinEvidence
	case c.near.has(term):
		return nearEvidence
	}
	return 0
}
