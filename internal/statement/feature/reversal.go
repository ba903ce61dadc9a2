package feature

import "slices"

// turnedDown returns the places of the words that the sentence rules out, as in "instead of npm" or "never use npm".
func (d side) turnedDown() (places []int) {
	const reach = 4
	for i, t := range d.tokens {
		if !denials()[t.word] && t.word != "instead" && t.word != "rather" {
			continue
		}
		for at := i + 1; at <= i+reach && at < len(d.tokens) && d.tokens[at].word != ","; at++ {
			if next := d.tokens[at]; next.hasContent() && !slices.Contains([]string{"use", "using", "要", "再", "使", "用"}, next.word) {
				places = append(places, at)
				break
			}
		}
	}
	return places
}

// withoutAlternative cuts "Adyen, not Stripe" down to "Adyen" for a newer sentence that asks for Stripe, which the two would seem to agree on.
func withoutAlternative(older, newer Sentence) Sentence {
	old, said := side{tokens: older.Tokens}, side{tokens: newer.Tokens}
	for _, place := range old.turnedDown() {
		at := slices.IndexFunc(said.tokens, old.tokens[place].matches)
		if at < 0 || said.denies() || slices.Contains(said.turnedDown(), at) {
			continue
		}
		for from := place - 1; from > 1; from-- {
			if word := old.tokens[from].word; word == "instead" || word == "rather" || word == "," {
				older.Tokens = older.Tokens[:from]
				return older
			}
		}
	}
	return older
}

// reversed returns the place in the older sentence of something that it asks for and the newer rules out, or -1.
func (p Pair) reversed() int {
	spared := p.older.turnedDown()
	for _, place := range p.newer.turnedDown() {
		if at := slices.IndexFunc(p.older.tokens, p.newer.tokens[place].matches); at >= 0 && !p.older.denies() && !slices.Contains(spared, at) {
			return at
		}
	}
	return -1
}

// Swaps reports whether the newer rules out what the older asks for, names another in its place, and is otherwise the same.
func (p Pair) Swaps() bool {
	at := p.reversed()
	if at < 1 {
		return false
	}
	others := func(d side) []Span {
		return slices.DeleteFunc(slices.Clone(d.runs), func(run Span) bool {
			return !slices.ContainsFunc(d.tokens[run.From:run.To], func(t Token) bool {
				return !slices.Contains([]string{"always", "never", "now", "instead", "rather"}, t.word)
			})
		})
	}
	named := others(p.newer)
	return len(others(p.older)) == 0 && len(named) == 1 && p.newer.at(named[0].From-1).matches(p.older.at(at-1))
}
