package rank

import (
	"cmp"
	"math"
	"slices"

	"github.com/remora/remora/internal/store/index"
)

// BM25's constants, and what the surroundings of a turn are worth.
const (
	saturation   = 0.9
	lengthEffect = 0.55

	sessionShare      = 0.8
	sessionSaturation = 1.5

	noteFactor = 2.5
	// What the user chose to say tells more than the many words of an answer.
	answerShare   = 0.6
	dateFactor    = 3
	delayedFactor = 1.5
	subjectFactor = 1.6
	// A speaker's name in a turn is mostly the other person addressing them.
	speakerNameWeight = 0.1
)

// neighbourShare is how much of a term's score a turn takes, from two before it to two after it.
// An answer seldom repeats the words of its question.
var neighbourShare = [...]float64{0.4, 0.7, 1, 0.45, 0.25}

const reach = len(neighbourShare) / 2

// subject lists the items whose speaker or topic is one of the query's terms.
type subject struct {
	term int
	list []index.Posting
}

// scan scores one shelf. Posting lists are sorted by group, so it goes through all of them
// together, one group at a time, and holds nothing but the best so far.
type scan struct {
	query  *Query
	shelf  index.Shelf
	totals index.Totals
	limit  int
	lists  [][]index.Posting
	// unread has the frequencies of the terms whose lists were not worth reading.
	unread   map[int]int
	subjects []subject
	cosines  map[index.Doc]float64

	during, after, allowed []index.GroupID
	bounded                bool
	inContext              InContext

	weights, groupWeights []float64
	damping               [256]float64
	parts                 [][]index.Posting
	slots                 [index.GroupSize]slot
	touched               []int
	best                  []Candidate
	floor                 float64
	// A group is visited only for a leading term. The others together add at most trailing, which is under the floor.
	leading  []int
	trailing float64
}

// slot gathers the score of one position in the current group.
type slot struct {
	words, meaning, total float64
	// latest is the most that the term being added has given so far.
	latest    float64
	own, near termSet
}

func (s *scan) run() []Candidate {
	s.prepare()
	for {
		group := index.GroupID(math.MaxInt64)
		for _, at := range s.leading {
			if list := s.lists[at]; len(list) > 0 {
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
	for at, list := range s.lists {
		if len(list) > 0 {
			s.leading = append(s.leading, at)
		}
	}
	slices.SortFunc(s.leading, func(a, b int) int { return cmp.Compare(s.most(a), s.most(b)) })
}

// most bounds what one term can add to a score.
func (s *scan) most(term int) float64 {
	factor, own := s.mostForSubject(), saturation+1
	if s.query.dated() {
		factor *= dateFactor
	}
	if s.isMeaning(term) {
		own = meaningScale
	}
	if s.shelf == index.Notes {
		return factor * noteFactor * s.weights[term] * own
	}
	return factor * (s.weights[term]*own + sessionShare*s.groupWeights[term]*(sessionSaturation+1))
}

func (s *scan) mostForSubject() float64 {
	if len(s.subjects) == 0 {
		return 1
	}
	return subjectFactor
}

func cutGroup(list []index.Posting, group index.GroupID) (part, rest []index.Posting) {
	const stride = 16
	start := index.NewPosting(group.Doc(0), 0)
	for len(list) > stride && list[stride] < start {
		list = list[stride:]
	}
	for len(list) > 0 && list[0] < start {
		list = list[1:]
	}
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
	score := count * (saturation + 1) / (count + s.damping[p.LengthClass()])
	if s.shelf == index.Turns && !p.Lead() {
		return score * answerShare
	}
	return score
}

func (s *scan) scoreGroup(group index.GroupID) {
	var session, ceiling float64
	for at, part := range s.parts {
		if len(part) == 0 {
			continue
		}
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
	if (ceiling+shared.Parts.Session)*shared.Score*s.mostForSubject() < s.floor {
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
		own.words += score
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
	for _, subject := range s.subjects {
		if at, _ := slices.BinarySearch(subject.list, index.NewPosting(doc, 0)); at < len(subject.list) && subject.list[at].Doc() == doc {
			c.subject |= 1 << subject.term
		}
	}
	if c.subject != 0 {
		c.boost(&c.Parts.Subject, subjectFactor)
	}
	if c.Score >= s.floor && !s.inContext.holds(doc) {
		if s.best = append(s.best, c); len(s.best) >= 2*s.limit {
			s.trim()
		}
	}
}

func (s *scan) trim() {
	if sortBestFirst(s.best); len(s.best) >= s.limit {
		s.best = s.best[:s.limit]
		s.floor = s.best[s.limit-1].Score
	}
	for len(s.leading) > 0 && s.trailing+s.most(s.leading[0]) < s.floor {
		s.trailing, s.leading = s.trailing+s.most(s.leading[0]), s.leading[1:]
	}
}
