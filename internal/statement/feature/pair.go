package feature

import (
	"slices"
	"strconv"
	"strings"

	"github.com/remora/remora/internal/statement/linear"
	"github.com/remora/remora/internal/text/analyze"
)

// A side is one sentence of a pair, set against the other.
type side struct {
	tokens []Token
	// own marks the tokens that the other sentence lacks.
	own []bool
	// runs are the stretches of such tokens with content, and outline shows them by class among the shared ones, "=".
	runs    []Span
	outline string
	// These count content, two for a word and one for a Chinese character.
	shared, differing int
}

func newSide(s, other Sentence) (d side) {
	d.tokens = slices.DeleteFunc(slices.Clone(s.Tokens), func(t Token) bool { return t.IsMark() && t.word != "," })
	d.own = make([]bool, len(d.tokens))
	var outline []byte
	for i := range d.tokens {
		t := &d.tokens[i]
		t.quoted = false
		d.own[i] = !slices.ContainsFunc(other.Tokens, t.matches)
		size := 2
		if t.class == han {
			size = 1
		}
		switch {
		case !t.hasContent():
		case !d.own[i]:
			d.shared, outline = d.shared+size, append(outline, '=')
		case len(d.runs) > 0 && d.runs[len(d.runs)-1].To == i && t.class != number:
			d.differing += size
			d.runs[len(d.runs)-1].To++
			// A run goes by the most exact of its tokens.
			if last := &outline[len(outline)-1]; strings.Index(exactness, t.class) < strings.IndexByte(exactness, *last) {
				*last = t.class[0]
			}
		default:
			d.differing, d.runs, outline = d.differing+size, append(d.runs, Span{i, i + 1}), append(outline, t.class[0])
		}
	}
	d.outline = string(slices.Compact(outline))
	return d
}

const exactness = number + literal + name + plain + han

// matches takes a word for its abbreviation too, as "prod" is of "production".
func (t Token) matches(o Token) bool {
	if t.class == mark || o.class == mark {
		return t.word == o.word
	}
	short, long := t, o
	if len(short.word) > len(long.word) {
		short, long = o, t
	}
	isWord := func(t Token) bool { return t.class == plain || t.class == name }
	return t.stem == o.stem || isWord(t) && isWord(o) && len(short.word) >= 4 && len(long.word) > len(short.word)+2 && strings.HasPrefix(long.word, short.word)
}

// A Pair is a newer sentence and an older one.
type Pair struct{ newer, older side }

// NewPair sets two sentences against each other.
func NewPair(newer, older Sentence) Pair {
	older = withoutAlternative(older, newer)
	return Pair{newSide(newer, older), newSide(older, newer)}
}

// Touches reports whether the two share a word of content.
func (p Pair) Touches() bool { return p.newer.shared >= 2 }

// Adds reports whether the newer plainly says more or otherwise: by a number or a literal, by a denial, or by many words.
func (p Pair) Adds() bool {
	n := p.newer
	return strings.ContainsAny(n.outline, number+literal) || n.denies() != p.older.denies() || p.reversed() >= 0 || 2*n.differing > n.shared
}

// Omits reports whether the newer lacks every number, literal and name of the older, and so has only its subject.
func (p Pair) Omits() bool {
	exact, lacking := 0, 0
	for i, t := range p.older.tokens {
		if t.class == number || t.class == literal || t.class == name {
			if exact++; p.older.own[i] {
				lacking++
			}
		}
	}
	return exact > 0 && lacking == exact
}

var denials = analyze.Set("no not never dont doesnt isnt arent cant cannot wont shouldnt mustnt stop avoid 不 别 別 禁 没 沒 勿")

// denies reports whether the first clause is negative.
func (d side) denies() bool {
	for i, t := range d.tokens {
		if t.word == "," && i > 1 {
			break
		}
		if denials()[t.word] && d.at(i+1).word != "," {
			return true
		}
	}
	return false
}

// Identical reports whether the two have the same words in the same order.
func (p Pair) Identical() bool {
	return slices.EqualFunc(p.newer.tokens, p.older.tokens, func(a, b Token) bool { return a.word == b.word })
}

// Differs reports whether either has a word that the other lacks.
func (p Pair) Differs() bool {
	return slices.Contains(p.newer.own, true) || slices.Contains(p.older.own, true)
}

// Features describe where the two differ, and in what. With revises, the newer is read as if it said "now".
func (p Pair) Features(values linear.Model, revises bool) linear.Features {
	n, o, f := p.newer, p.older, make(linear.Features, 0, 256)
	f.Add(1, "bias")
	n.add(&f, "newer")
	o.add(&f, "older")
	if revises {
		f.Add(wordValue, "newer", "own", "now")
		f.Add(wordValue, "either", "own", "now")
	}
	loose := strings.NewReplacer(literal, plain, name, plain, han, plain)
	facts := []string{
		"runs" + upTo(len(n.runs), 3) + upTo(len(o.runs), 3),
		"opens" + n.differsAt(0) + o.differsAt(0),
		"closes" + n.differsAt(len(n.outline)-1) + o.differsAt(len(o.outline)-1),
		"numbers" + n.has(number) + o.has(number),
		"names" + n.has(literal+name) + o.has(literal+name),
		"words" + n.has(plain+han) + o.has(plain+han),
		"denial" + strconv.FormatBool(n.denies() != o.denies()),
		"newer" + n.overlap(),
		"older" + o.overlap(),
		"shared" + magnitude(n.shared/2),
	}
	facts = append(facts, p.addSurprise(&f, values)...)
	for i, fact := range facts {
		f.Add(0.6, fact)
		for _, other := range facts[:i] {
			f.Add(0.15, fact, other)
		}
	}
	f.Add(0.5, "outlines", loose.Replace(n.outline), loose.Replace(o.outline))
	// One word standing where another stood, before the same word, is a qualifier more often than a value.
	for _, a := range n.runs {
		for _, b := range o.runs {
			before, after := n.at(a.From-1), n.at(a.To)
			place := strconv.FormatBool(before.stem == o.at(b.From-1).stem) + strconv.FormatBool(after.stem == o.at(b.To).stem)
			if place != "falsefalse" {
				f.Add(0.5, "swap", place, n.at(a.From).class, after.class)
				f.Add(0.5, "swap", place, before.form(), after.form())
			}
		}
	}
	return f
}

const wordValue = 0.6

func (d side) add(f *linear.Features, which string) {
	f.Add(0.5, which, "outline", d.outline)
	f.Add(0.5, which, "differing", upTo(d.differing/2, 7))
	for outline := "^" + d.outline + "$"; len(outline) >= 3; outline = outline[1:] {
		f.Add(0.3, "outline", outline[:3])
	}
	for i, t := range d.tokens {
		if t.hasContent() && d.own[i] {
			f.Add(0.3, which, "own", t.class, "after", d.at(i-1).class)
		}
		if !d.own[i] {
			f.Add(0.1, "shared", t.said())
			continue
		}
		f.Add(wordValue, which, "own", t.said())
		f.Add(wordValue, "either", "own", t.said())
		if i > 0 && d.own[i-1] {
			f.Add(0.4, which, "own", d.tokens[i-1].said(), t.said())
		}
	}
	for _, run := range d.runs {
		before, after, class := d.at(run.From-1), d.at(run.To), d.at(run.To-1).class
		f.Add(0.4, "run after", before.said())
		f.Add(0.4, "run before", after.said())
		f.Add(0.4, "run between", before.class, class, after.class)
		f.Add(0.3, "run forms", before.form(), class, after.form())
		f.Add(0.3, "run at", upTo(4*run.From/len(d.tokens), 3), class, after.class)
	}
}

func (d side) at(i int) Token {
	if i < 0 || i >= len(d.tokens) {
		return Token{}
	}
	return d.tokens[i]
}

func (d side) differsAt(i int) string {
	return strconv.FormatBool(d.outline != "" && d.outline[i] != '=')
}

func (d side) has(classes string) string {
	return strconv.FormatBool(strings.ContainsAny(d.outline, classes))
}

// overlap is the share of the content that the other sentence has too, in fifths.
func (d side) overlap() string { return strconv.Itoa(5 * d.shared / max(1, d.shared+d.differing)) }

func upTo(n, most int) string { return strconv.Itoa(min(n, most)) }
