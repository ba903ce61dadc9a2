package rank

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/remora/remora/internal/store/index"
	"github.com/remora/remora/internal/text/analyze"
)

// Candidate is an item that a query found.
type Candidate struct {
	Doc   index.Doc
	Shelf index.Shelf
	Score float64
	Parts Parts

	// own holds the terms of the item itself, and near those of its neighbours too.
	// subject holds those that name its speaker or its topic.
	own, near, subject termSet
	dated              bool
	// cosine is known only if the item is among the closest in meaning.
	cosine float64
}

// Direct reports whether the item itself matched, and not just its neighbours.
func (c Candidate) Direct() bool { return c.own != 0 }

// Parts itemises a score: the sum of the first four, times the others.
type Parts struct {
	Words      float64 `json:"words"`
	Meaning    float64 `json:"meaning,omitempty"`
	Neighbours float64 `json:"neighbours,omitempty"`
	Session    float64 `json:"session,omitempty"`
	// Factors are named for what they reward.
	Note    float64 `json:"note,omitempty"`
	Date    float64 `json:"date,omitempty"`
	Subject float64 `json:"subject,omitempty"`
	Phrase  float64 `json:"phrase,omitempty"`
	Recency float64 `json:"recency,omitempty"`
}

func (p Parts) String() string {
	var sum, factors []string
	for i, part := range []struct {
		name  string
		value float64
	}{{"words", p.Words}, {"meaning", p.Meaning}, {"neighbours", p.Neighbours}, {"session", p.Session}, {"note", p.Note},
		{"date", p.Date}, {"subject", p.Subject}, {"phrase", p.Phrase}, {"recency", p.Recency}} {
		switch text := fmt.Sprintf("%s %.2f", part.name, part.value); {
		case part.value == 0:
		case i < 4:
			sum = append(sum, text)
		default:
			factors = append(factors, text)
		}
	}
	return strings.Join(append([]string{"(" + strings.Join(sum, " + ") + ")"}, factors...), " × ")
}

func (c *Candidate) boost(part *float64, factor float64) {
	if factor != 1 {
		*part = factor
		c.Score *= factor
	}
}

// Scope is where a search looks.
type Scope struct {
	Shelves []index.Shelf
	// Limit is the most candidates from each shelf.
	Limit int
	// Since, if set, leaves out groups that ended before it.
	Since time.Time
	// InContext leaves out turns that the agent has.
	InContext InContext
	// Quick bounds the work over a long history: it reads fewer common words, and compares the meaning of old turns only if their words match.
	Quick bool
}

// Search returns the best candidates by words, best first.
func Search(ix *index.Reader, q *Query, scope Scope) ([]Candidate, error) {
	totals, err := ix.Totals()
	if err != nil {
		return nil, err
	}
	var scans []*scan
	items := 0
	for _, shelf := range scope.Shelves {
		if totals[shelf].Items == 0 {
			continue
		}
		s, err := newScan(ix, q, shelf, totals[shelf], scope)
		if err != nil {
			return nil, err
		}
		scans, items = append(scans, s), items+totals[shelf].Items
	}
	q.learn(scans, items)
	var found []Candidate
	// History has the most to do before it needs the query's vector, so it goes before the notes.
	for _, s := range slices.Backward(scans) {
		if err := s.addMeaning(scope.Quick); err != nil {
			return nil, err
		}
		found = append(found, s.run()...)
	}
	sortBestFirst(found)
	return found, nil
}

// sortBestFirst prefers the newer of two that tie.
func sortBestFirst(candidates []Candidate) {
	slices.SortFunc(candidates, func(a, b Candidate) int { return cmp.Or(cmp.Compare(b.Score, a.Score), cmp.Compare(b.Doc, a.Doc)) })
}

// unseenItems stands for all that a young store has not met yet. Without it a word in the only note would seem common.
const unseenItems = 100

// learn weighs terms over all shelves together, so that their scores can be compared.
func (q *Query) learn(scans []*scan, items int) {
	for at := range q.terms {
		found := 0
		for _, s := range scans {
			found += len(s.lists[at]) + s.unread[at]
		}
		q.terms[at].idf = idf(float64(items)+unseenItems, found)
	}
	q.shelves, q.used = map[index.Shelf]*searched{}, 0
	for _, s := range scans {
		seen := &searched{items: s.totals.Items, unread: s.unread}
		for at, list := range s.lists {
			if len(list)+s.unread[at] > 0 {
				seen.held |= 1 << at
			}
		}
		if q.shelves[s.shelf] = seen; s.shelf == index.Turns {
			q.used = s.used()
		}
	}
}

// searched is what a search saw of one shelf.
type searched struct {
	items int
	// held has the terms that any item does, and unread the frequencies of those too common to look up.
	held             termSet
	unread           map[int]int
	closest, typical float64
}

func idf(size float64, found int) float64 {
	return math.Log(1 + (size-float64(found)+0.5)/(float64(found)+0.5))
}

// An event is often told of some days after it happened.
const tellingDelay = 7 * 24 * time.Hour

func newScan(ix *index.Reader, q *Query, shelf index.Shelf, totals index.Totals, scope Scope) (s *scan, err error) {
	s = &scan{query: q, shelf: shelf, totals: totals, limit: scope.Limit, inContext: scope.InContext}
	terms, subjects := make([]string, len(q.terms)), make([]string, len(q.terms))
	for at, t := range q.terms {
		// Over a long history, lone characters and fillers are in nearly every turn: slow, and no help.
		minor := (t.Kind == analyze.Char || t.Filler) && q.terms[0].weight > charWeight && totals.Items > manyItems
		// A note has few words, and so is easily missed. A conversation uses them all sooner or later.
		if shelf == index.Notes || !minor && !t.implied {
			terms[at], subjects[at] = t.Term, index.SubjectLabel(t.Term)
		}
	}
	if totals.Items > manyItems {
		if err := s.spare(ix, terms, scope.Quick); err != nil {
			return nil, err
		}
	}
	lists, err := ix.Postings(shelf, append(terms, subjects...))
	if err != nil {
		return nil, err
	}
	s.lists = slices.Clip(lists[:len(terms)])
	for at, list := range lists[len(terms):] {
		if len(list) > 0 {
			s.subjects = append(s.subjects, subject{at, list})
			q.terms[at].speaker = q.terms[at].speaker || shelf == index.Turns
		}
	}
	if q.dated() {
		if s.during, err = ix.GroupsDuring(shelf, q.During.From.Unix(), q.During.To.Unix()); err != nil {
			return nil, err
		}
		if s.after, err = ix.GroupsDuring(shelf, q.During.To.Unix(), q.During.To.Add(tellingDelay).Unix()); err != nil {
			return nil, err
		}
	}
	if s.bounded = !scope.Since.IsZero(); s.bounded {
		s.allowed, err = ix.GroupsDuring(shelf, scope.Since.Unix(), math.MaxInt64)
	}
	return s, err
}

const manyItems = 20_000

// spare blanks the commonest terms, which cost the most and tell the least, once the rarer ones have enough to go on.
func (s *scan) spare(ix *index.Reader, terms []string, quick bool) error {
	const fewestTerms, postings, oneIn, mostIfQuick = 3, 10_000, 50, 2000
	common := s.totals.Items / oneIn
	if quick {
		common = min(common, mostIfQuick)
	}
	counts, err := ix.Frequencies(s.shelf, terms)
	order := make([]int, len(terms))
	for at := range order {
		order[at] = at
	}
	slices.SortStableFunc(order, func(a, b int) int { return counts[a] - counts[b] })
	s.unread = map[int]int{}
	read, sum := 0, 0
	for _, at := range order {
		if sum += counts[at]; read >= fewestTerms && sum > postings && counts[at] > common {
			terms[at], s.unread[at] = "", counts[at]
		} else if counts[at] > 0 {
			read++
		}
	}
	return err
}
