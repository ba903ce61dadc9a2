package statement

import (
	_ "embed" // for the weights
	"math"

	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/statement/feature"
	"github.com/remora/remora/internal/statement/linear"
)

// A Judge is a set of trained models. The package's functions use the built-in one, which bench/judge writes.
type Judge struct {
	// Cue finds the words that ask to remember or, as its second class, to forget.
	Cue linear.Model
	// Start and End find the note in a sentence. Lasting has it pass or, as its second class, last. Kind names one of Kinds.
	Start, End, Lasting, Kind linear.Model
	// Value tells a sentence's values from its subject, for Pair, which gives a Relation.
	Value, Pair linear.Model
	Thresholds
}

// Thresholds are the least probabilities on which a judge acts.
type Thresholds struct {
	Request, Forget float64
	// These three apply to what nobody asked to have kept.
	Plain, Doubtful, Faint float64
	// Overturns takes the place of Replaces for a faint statement.
	Same, Replaces, Overturns float64
}

// Kinds are the classes of Judge.Kind.
var Kinds = [...]string{memory.Fact, memory.Decision, memory.Convention, memory.Preference, memory.Correction}

var (
	//go:embed weights/start.bin
	startWeights linear.Model
	//go:embed weights/end.bin
	endWeights linear.Model
	//go:embed weights/cue.bin
	cueWeights linear.Model
	//go:embed weights/lasting.bin
	lastingWeights linear.Model
	//go:embed weights/kind.bin
	kindWeights linear.Model
	//go:embed weights/value.bin
	valueWeights linear.Model
	//go:embed weights/pair.bin
	pairWeights linear.Model
)

// BuiltIn returns the judge that ships with Remora.
func BuiltIn() Judge {
	return Judge{cueWeights, startWeights, endWeights, lastingWeights, kindWeights, valueWeights, pairWeights, thresholds}
}

// Span returns the part of a sentence that is likeliest to be the note.
func (j Judge) Span(s feature.Sentence) feature.Span {
	starts, ends := chancesOf(j.Start, s.Starts()), chancesOf(j.End, s.Ends())
	best, from, top := feature.Span{}, 0, math.Inf(-1)
	for last := range ends {
		if starts[last] > starts[from] {
			from = last
		}
		if chance := starts[from] * ends[last]; chance > top {
			best, top = feature.Span{From: from, To: last + 1}, chance
		}
	}
	if noNote := starts[len(s.Tokens)]; noNote > 0.5 {
		return feature.Span{}
	}
	return s.Between(s.Tokens[best.From].Start, s.Tokens[best.To-1].End)
}

// chancesOf chooses among all the classes of all the rows.
func chancesOf(m linear.Model, rows []linear.Features) (chances []float64) {
	for _, row := range rows {
		chances = append(chances, m.Scores(row)...)
	}
	return linear.Softmax(chances)
}

// A Reading is what a judge makes of one sentence, before any threshold.
type Reading struct {
	feature.Sentence
	Note feature.Span
	// These are probabilities.
	Request, Forget, Lasting float64
}

// Read judges each sentence that a person typed in a message.
func (j Judge) Read(message string) (readings []Reading) {
	sentences := feature.Sentences(message)
	// A long message has no more to keep than a short one, but many more sentences that may seem so by chance.
	crowd := max(1, float64(len(sentences))/2)
	for _, s := range sentences {
		r := j.read(s)
		r.Lasting = timesOdds(r.Lasting, 1/crowd)
		r.Request, r.Forget = timesOdds(r.Request, 1/math.Sqrt(crowd)), timesOdds(r.Forget, 1/crowd)
		readings = append(readings, r)
	}
	return readings
}

func (j Judge) read(s feature.Sentence) Reading {
	r := Reading{Sentence: s, Note: j.Span(s)}
	r.Lasting = j.Lasting.Chances(s.Lasting(r.Note))[1]
	if r.Request, r.Forget = j.cues(s); !r.Note.Empty() {
		r.Request = requestBefore(r.Request, r.Lasting)
	}
	return r
}

// cues returns the chances that some word of a sentence asks to remember, and to forget.
func (j Judge) cues(s feature.Sentence) (request, forget float64) {
	chances := chancesOf(j.Cue, s.Cues())
	for i := range s.Tokens {
		request, forget = request+chances[2*i], forget+chances[2*i+1]
	}
	return request, forget
}

// requestBefore adjusts a cue's chance: "remember" is likelier a request before a lasting statement than before a chore.
func requestBefore(cue, lasting float64) float64 {
	const least, weight = 0.05, 0.4
	lasting = min(max(lasting, least), 1-least)
	return timesOdds(cue, math.Pow(lasting/(1-lasting), weight))
}

// askedToKeep returns what a sentence asks to have kept, or nil if it is no request. Its cues alone rule out most.
func (j Judge) askedToKeep(s feature.Sentence) *feature.Sentence {
	if cue, _ := j.cues(s); requestBefore(cue, 1) < j.Request {
		return nil
	}
	if r := j.read(s); r.Request >= j.Request {
		return new(feature.NewSentence(s.Cut(r.Note)))
	}
	return nil
}

func timesOdds(chance, factor float64) float64 { return chance * factor / (chance*factor + 1 - chance) }

func (j Judge) kindOf(s feature.Sentence, note feature.Span, around bool) string {
	chances := j.Kind.Chances(s.Kind(note, around))
	// Whether it is a rule matters most, and three kinds share that chance.
	const firstRule = 2
	if chances[0]+chances[1] > 0.5 {
		return Kinds[linear.Best(chances[:firstRule])]
	}
	return Kinds[firstRule+linear.Best(chances[firstRule:])]
}
