package rank

import (
	"math"
	"slices"

	"github.com/remora/remora/internal/index"
)

// BM25's constants, and what the surroundings of a turn are worth.
var (
	saturation   = knob("k1", 0.9)
	lengthEffect = knob("b", 0.5)

	// The share of a term's score that a turn takes from two before it to two after it.
	// An answer seldom repeats the words of its question.
	neighbourShare = [...]float64{knob("n1", 0.4), knob("n2", 0.7), 1, knob("n3", 0.45), knob("n4", 0.25)}

	sessionShare      = knob("ses", 0.6)
	sessionSaturation = knob("sk", 1.5)
	sessionLength     = knob("sb", 0.5)

	noteFactor    = knob("note", 2.5)
	promptFactor  = knob("lead", 1.1)
	dateFactor    = knob("date", 2)
	delayedFactor = knob("delayed", 1.5)
	speakerFactor = knob("spk", 1.4)
	// A speaker's name in a turn is mostly the other person addressing them.
	speakerNameWeight = knob("spkname", 0.1)
)

const reach = len(neighbourShare) / 2

type speaker struct {
	term int
	list []index.Posting
}

// scan scores one shelf. Posting lists are sorted by group, so it goes through all of them
// together, one group at a time, and holds nothing but the best so far.
type scan struct {
	query    *Query
	shelf    index.Shelf
	totals   index.Totals
	limit    int
	lists    [][]index.Posting
	speakers []speaker
	cosines  map[index.Doc]float64

	during, after, allowed []index.GroupID
	bounded                bool

	weights, groupWeights []float64
	damping               [256]float64
	parts                 [][]index.Posting
	slots                 [index.GroupSize]slot
	touched               []int
	best                  []Candidate
	floor                 float64
}

// slot gathers the score of one position in the current group.
type slot struct {
	words, meaning, total float64
	// latest is the most that the term being added has given so far.
	latest    float64
	own, near termSet
	lead      bool
}

func (s *scan) run() []Candidate {
	s.prepare()
	for {
		group := index.GroupID(math.MaxInt64)
		for _, list := range s.lists {
			if len(list) > 0 {
				group = min(group, list[0].Doc().Group())
			}
		}
		if group == math.MaxInt64 {
			s.trim()
			return s.best
		}
		for at := range s.lists {
			s.parts[at], s.lists[at] = cutGroup(s.lists[at], group)
		}
		if !s.bounded || holds(s.allowed, group) {
			s.scoreGroup(group)
		}
	}
}

func (s *scan) prepare() {
	average := max(1, float64(s.totals.Words)/float64(s.totals.Items))
	for class := range s.damping {
		s.damping[class] = saturation * (1 - lengthEffect + lengthEffect*index.ClassLength(uint8(class))/average)
	}
	s.parts = make([][]index.Posting, len(s.lists))
	for at, t := range s.query.terms {
		weight := t.weight
		if t.speaker && s.shelf == index.Turns {
			weight *= speakerNameWeight
		}
		groups, last := 0, index.GroupID(0)
		for _, posting := range s.lists[at] {
			if group := posting.Doc().Group(); group != last {
				groups, last = groups+1, group
			}
		}
		s.weights = append(s.weights, weight*t.idf)
		s.groupWeights = append(s.groupWeights, weight*idf(float64(s.totals.Groups), min(groups, s.totals.Groups)))
	}
	weight := s.meaningWeight()
	s.weights, s.groupWeights = append(s.weights, weight), append(s.groupWeights, weight*meaningSession)
}

func cutGroup(list []index.Posting, group index.GroupID) (part, rest []index.Posting) {
	end := 0
	for end < len(list) && list[end].Doc().Group() == group {
		end++
	}
	return list[:end], list[end:]
}

func holds(groups []index.GroupID, group index.GroupID) bool {
	_, found := slices.BinarySearch(groups, group)
	return found
}

func (s *scan) termScore(term int, p index.Posting) float64 {
	count := float64(p.Count())
	if s.isMeaning(term) {
		return count / index.MaxCount * meaningScale
	}
	return count * (saturation + 1) / (count + s.damping[p.LengthClass()])
}

func (s *scan) scoreGroup(group index.GroupID) {
	var session, ceiling float64
	for at, part := range s.parts {
		var sum, most float64
		for _, posting := range part {
			score := s.termScore(at, posting)
			sum, most = sum+score, max(most, score)
		}
		session += s.groupWeights[at] * sum * (sessionSaturation + 1) / (sum + sessionSaturation)
		ceiling += s.weights[at] * most
	}
	shared := Candidate{Shelf: s.shelf, Score: 1, dated: holds(s.during, group)}
	switch {
	case shared.dated:
		shared.boost(&shared.Parts.Date, dateFactor)
	case holds(s.after, group):
		shared.boost(&shared.Parts.Date, delayedFactor)
	}
	if s.shelf == index.Notes {
		shared.boost(&shared.Parts.Note, noteFactor)
	} else {
		shared.Parts.Session = sessionShare * session
	}
	// Most groups cannot reach the best so far, even if one item held all their terms.
	if (ceiling+shared.Parts.Session)*shared.Score*promptFactor*speakerFactor < s.floor {
		return
	}
	for at, part := range s.parts {
		for _, posting := range part {
			s.spread(at, posting)
		}
	}
	for _, position := range s.touched {
		s.offer(shared, group.Doc(position), s.slots[position])
		s.slots[position] = slot{}
	}
	s.touched = s.touched[:0]
}

// spread gives a posting's score to its item and, in a conversation, to the neighbours. An item takes
// each term from its best source only, so that covering the query beats repeating one word.
func (s *scan) spread(term int, posting index.Posting) {
	score, position := s.weights[term]*s.termScore(term, posting), posting.Doc().Position()
	around := 0
	if s.shelf == index.Turns {
		around = reach
	}
	for at := max(0, position-around); at <= min(index.GroupSize-1, position+around); at++ {
		slot := &s.slots[at]
		if slot.near == 0 {
			s.touched = append(s.touched, at)
		}
		if !slot.near.has(term) {
			slot.near, slot.latest = slot.near|1<<term, 0
		}
		if share := score * neighbourShare[reach+position-at]; share > slot.latest {
			slot.total, slot.latest = slot.total+share-slot.latest, share
		}
	}
	own := &s.slots[position]
	if own.own |= 1 << term; s.isMeaning(term) {
		own.meaning = score
	} else {
		own.words, own.lead = own.words+score, posting.Lead()
	}
}

func (s *scan) offer(c Candidate, doc index.Doc, slot slot) {
	c.Doc, c.own, c.near = doc, slot.own, slot.near
	c.Parts.Words, c.Parts.Meaning = slot.words, slot.meaning
	if rest := slot.total - slot.words - slot.meaning; rest > 1e-9 {
		c.Parts.Neighbours = rest
	}
	c.cosine = s.cosines[doc]
	c.Score *= slot.total + c.Parts.Session
	if slot.lead {
		c.boost(&c.Parts.Prompt, promptFactor)
	}
	for _, speaker := range s.speakers {
		if at, _ := slices.BinarySearch(speaker.list, index.NewPosting(doc, 0)); at < len(speaker.list) && speaker.list[at].Doc() == doc {
			c.near |= 1 << speaker.term
			if c.Parts.Speaker == 0 {
				c.boost(&c.Parts.Speaker, speakerFactor)
			}
		}
	}
	if c.Score >= s.floor {
		if s.best = append(s.best, c); len(s.best) >= 2*s.limit {
			s.trim()
		}
	}
}

func (s *scan) trim() {
	if Sort(s.best); len(s.best) >= s.limit {
		s.best = s.best[:s.limit]
		s.floor = s.best[s.limit-1].Score
	}
}
