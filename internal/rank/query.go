// Package rank decides what a query finds and in which order, and measures how good each match is.
package rank

import (
	"cmp"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/remora/remora/internal/store/index"
	"github.com/remora/remora/internal/text/analyze"
	"github.com/remora/remora/internal/text/when"
)

// A long prompt usually asks at its start or its end, and what lies between is pasted.
const (
	headChars = 1500
	tailBytes = 1000
	maxTerms  = 63 // the bits of a termSet, less one for meaning
)

// termSet has one bit for each of a query's terms.
type termSet uint64

type term struct {
	analyze.Token
	// weight is how much the term says before the index is consulted.
	weight float64
	// dated marks a term that is part of the query's date.
	dated bool
	// implied marks a term that the query lacks, and that is among the kin of one that it has.
	implied bool
	kin     termSet
	// idf and speaker come from the index.
	idf     float64
	speaker bool
}

// Query is a search or a prompt, taken as plain words.
type Query struct {
	// Text is the part of the input that is searched for.
	Text string
	Now  time.Time
	// During is the time that the text names, if any.
	During when.Span
	// Meaning is optional.
	Meaning Meaning

	analyzer analyze.Analyzer
	terms    []term
	// spellings has the word that each stem came from.
	spellings map[string]string
	// shelves is what the last search saw, and used the terms that the asking session had already.
	shelves map[index.Shelf]*searched
	used    termSet
	// sentences holds each sentence's terms in order, as indexes into terms.
	sentences [][]int
}

// Parse reads a query. Nothing in text is syntax.
func Parse(text string, now time.Time) *Query {
	if head := analyze.Clip(text, headChars); len(text) > len(head)+tailBytes {
		text = head + "\n" + strings.ToValidUTF8(text[len(text)-tailBytes:], "")
	}
	q := &Query{Text: text, Now: now}
	var dateWords string
	q.During, dateWords, _ = when.Find(text, now)
	var sentences [][]string
	seen := map[string]bool{}
	dateTokens := analyze.Tokens(dateWords)
	for _, sentence := range analyze.Sentences(text) {
		var terms []string
		q.analyzer.Each(sentence, func(token analyze.Token) {
			if terms = append(terms, token.Term); !seen[token.Term] {
				seen[token.Term] = true
				q.terms = append(q.terms, term{Token: token, weight: weigh(token), dated: slices.Contains(dateTokens, token)})
			}
		})
		sentences = append(sentences, terms)
	}
	slices.SortStableFunc(q.terms, func(a, b term) int { return cmp.Compare(b.weight, a.weight) })
	q.terms = q.terms[:min(len(q.terms), maxTerms)]
	q.addKin()
	q.spellings = map[string]string{}
	for _, word := range strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) || analyze.Unspaced(r) }) {
		if terms := q.analyzer.Terms(word); len(terms) == 1 {
			q.spellings[terms[0]] = cmp.Or(q.spellings[terms[0]], word)
		}
	}
	for _, terms := range sentences {
		var indexes []int
		for _, text := range terms {
			if at := q.find(text); at >= 0 {
				indexes = append(indexes, at)
			}
		}
		q.sentences = append(q.sentences, indexes)
	}
	return q
}

const (
	routineWeight  = 0.8
	compoundWeight = 0.7
	charWeight     = 0.25
)

func weigh(token analyze.Token) float64 {
	weight := 1.0
	switch token.Kind {
	case analyze.Compound:
		weight = compoundWeight // its words count as well
	case analyze.Char:
		weight = charWeight
	case analyze.Word, analyze.Pair:
	}
	if token.Filler {
		return weight / 10
	}
	if routine()[token.Term] {
		return weight * routineWeight
	}
	return weight
}

func (q *Query) find(text string) int {
	return slices.IndexFunc(q.terms, func(t term) bool { return t.Term == text })
}

// dated reports whether the query names a time.
func (q *Query) dated() bool { return !q.During.To.IsZero() }

func (s termSet) has(at int) bool { return s&(1<<at) != 0 }

// names lists the terms in a set, for people. Single characters are named only when there is nothing else.
func (q *Query) names(set termSet) []string {
	var names, chars []string
	for at, t := range q.terms {
		switch {
		case !set.has(at):
		case t.Kind == analyze.Char || t.Filler:
			chars = append(chars, t.Term)
		default:
			names = append(names, t.Term)
		}
	}
	if len(names) == 0 {
		return chars
	}
	return names
}

// IsRoutine reports whether it has only words that any prompt might, as "yes, go on" does.
func (q *Query) IsRoutine() bool {
	return !slices.ContainsFunc(q.terms, func(t term) bool { return t.Kind != analyze.Char && !t.Filler && !t.implied && !routine()[t.Term] })
}
