package statement

import (
	"sync"

	"github.com/remora/remora/internal/statement/feature"
	"github.com/remora/remora/internal/text/analyze"
)

// A Relation is how a statement bears on an older text.
type Relation int

// The relations.
const (
	Unrelated Relation = iota // about something else, or only alike
	Same                      // says nothing new
	Replaces                  // gives the same subject a new value, or denies the old one
)

// Compare says how newer bears on older, which is a note or a whole turn of a
// conversation. Replacing any one sentence of older replaces older.
func Compare(newer Statement, older string) Relation { return Comparer(newer)(older) }

// SaidAgain reports whether a statement of a prompt repeats one of an earlier prompt.
func SaidAgain(s Statement, prompt, earlier string) bool {
	return BuiltIn().SaidAgain(s, prompt, earlier)
}

// SaidAgain is the function of that name, by this judge.
func (j Judge) SaidAgain(s Statement, prompt, earlier string) bool {
	// A longer prompt that comes again word for word is a routine order, kept to be pasted.
	const retyped = 160
	return (len(prompt) <= retyped || prompt != earlier) && j.Comparer(s)(earlier) == Same
}

// Comparer is Compare for a statement that meets many texts, and reads it only once.
func Comparer(newer Statement) func(older string) Relation { return BuiltIn().Comparer(newer) }

// Comparer is the function of that name, by this judge.
func (j Judge) Comparer(newer Statement) func(older string) Relation {
	said := newClaim(newer)
	return func(older string) Relation { return j.compare(said, j.newPrecedent(older)) }
}

// Against is Compare for a text that many statements meet, and reads it only once.
func Against(older string) func(newer Statement) Relation {
	j := BuiltIn()
	known := j.newPrecedent(older)
	return func(newer Statement) Relation { return j.compare(newClaim(newer), known) }
}

// A claim is the newer side of a comparison, and a precedent the older. Neither is read before it has to be.
type (
	claim struct {
		Statement
		fingerprint string
		sentence    func() feature.Sentence
	}
	precedent struct {
		fingerprint string
		sentences   func() []oldSentence
	}
	oldSentence struct {
		feature.Sentence
		// requested is what the sentence asks to have kept, or nil if it is no request.
		requested func() *feature.Sentence
	}
)

func newClaim(s Statement) claim {
	return claim{s, analyze.Fingerprint(s.Text), sync.OnceValue(func() feature.Sentence { return feature.NewSentence(s.Text) })}
}

func (j Judge) newPrecedent(text string) precedent {
	return precedent{analyze.Fingerprint(text), sync.OnceValue(func() (all []oldSentence) {
		for _, s := range feature.Sentences(text) {
			all = append(all, oldSentence{s, sync.OnceValue(func() *feature.Sentence { return j.askedToKeep(s) })})
		}
		return all
	})}
}

func (j Judge) compare(newer claim, older precedent) (relation Relation) {
	if newer.Forget {
		return Unrelated
	}
	if newer.fingerprint == older.fingerprint {
		return Same
	}
	for _, s := range older.sentences() {
		pair := feature.NewPair(newer.sentence(), s.Sentence)
		if s.Asks() || !pair.Touches() {
			continue
		}
		// The words of a request are no part of what it states.
		if stated := s.requested(); stated != nil {
			pair = feature.NewPair(newer.sentence(), *stated)
		}
		relation = max(relation, j.relate(pair, newer.Statement))
	}
	return relation
}

func (j Judge) relate(pair feature.Pair, newer Statement) Relation {
	if !pair.Touches() {
		return Unrelated
	}
	if pair.Identical() {
		return Same
	}
	chances := j.Pair.Chances(pair.Features(j.Value, newer.Revises))
	switch {
	case !newer.Faint && pair.Swaps(), chances[Replaces] >= j.Replaces && (!newer.Faint || chances[Replaces] >= j.Overturns) && pair.Differs():
		return Replaces
	case chances[Same] >= j.Same && !pair.Adds() && !pair.Omits():
		return Same
	}
	return Unrelated
}
