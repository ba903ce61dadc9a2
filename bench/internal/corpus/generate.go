package corpus

import (
	"fmt"
	"iter"
	"math/rand"
	"strings"
	"time"
)

var epoch = time.Date(2025, 1, 1, 0, 0, 0, 0, time.UTC)

// Babble makes text whose words are as unevenly common as a language's. The same seed gives the same text.
type Babble struct {
	random *rand.Rand
	ranks  *rand.Zipf
}

// NewBabble returns a source of text.
func NewBabble(seed int64) Babble {
	random := rand.New(rand.NewSource(seed))
	return Babble{random, rand.NewZipf(random, 1.15, 8, 200_000)}
}

// Text returns sentences of the given number of words in all.
func (b Babble) Text(words int) string {
	const consonants, vowels = "bdfgklmnprtvz", "aiou"
	var text strings.Builder
	for range words {
		for rank := b.ranks.Uint64() + 52; rank > 0; rank /= 52 {
			text.Write([]byte{consonants[rank%13], vowels[rank%52/13]})
		}
		if b.random.Intn(14) == 0 {
			text.WriteByte('.')
		}
		text.WriteByte(' ')
	}
	return strings.TrimSpace(text.String())
}

// Generated returns count turns of babble: short prompts and long answers, in sessions of twenty.
func Generated(count int) iter.Seq[Turn] {
	return func(yield func(Turn) bool) {
		babble := NewBabble(1)
		for i := range count {
			turn := Turn{Session: fmt.Sprint("s", i/20), ID: fmt.Sprint("t", i%20), Role: "user", Time: epoch.Add(time.Duration(i) * 30 * time.Second)}
			words := 5 + babble.random.Intn(50)
			if i%2 == 1 {
				turn.Role, words = "assistant", 8*words
			}
			if turn.Text = babble.Text(words); !yield(turn) {
				return
			}
		}
	}
}

// Chained returns count turns of the cases as one user's history, going round them as often as it takes.
func Chained(cases []Case, count int) iter.Seq[Turn] {
	return func(yield func(Turn) bool) {
		for round, given := 0, 0; len(cases) > 0; round++ {
			for _, turn := range cases[round%len(cases)].Turns {
				turn.Session, turn.Time = fmt.Sprint(round, "-", turn.Session), epoch.Add(time.Duration(given)*30*time.Second)
				if given++; given > count || !yield(turn) {
					return
				}
			}
		}
	}
}
