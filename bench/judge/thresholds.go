package main

import (
	"math"
	"slices"

	"github.com/remora/remora/internal/statement"
	"github.com/remora/remora/internal/statement/feature"
)

// pickThresholds sets each threshold as low as a share of mistakes allows, on written messages and on real prompts with nothing lasting.
func pickThresholds(trials []trial) statement.Thresholds {
	var written, prompts [][]statement.Reading
	var replaces, same []float64
	for _, t := range trials {
		for i, e := range t.examples {
			if e.label == none && !e.working {
				written = append(written, t.written[i])
			}
		}
		for i, p := range t.prompts {
			if len(p.labels) == 0 {
				prompts = append(prompts, t.real[i])
			}
		}
		for _, p := range t.pairs {
			if relations[p.label] == statement.Unrelated {
				pair := feature.NewPair(feature.NewSentence(p.newer), feature.NewSentence(p.older))
				chances := t.judge.Pair.Chances(pair.Features(t.judge.Value, false))
				if pair.Adds() || pair.Omits() {
					chances[statement.Same] = 0 // no threshold would let it pass
				}
				replaces, same = append(replaces, chances[statement.Replaces]), append(same, chances[statement.Same])
			}
		}
	}
	allowing := func(ofWritten, ofReal float64, chance func(statement.Reading) float64) float64 {
		return max(exceededBy(ofWritten, highest(written, chance)), exceededBy(ofReal, highest(prompts, chance)))
	}
	lasting := func(r statement.Reading) float64 { return r.Lasting }
	return statement.Thresholds{
		Request:   allowing(1.5, 0.15, func(r statement.Reading) float64 { return r.Request }),
		Forget:    allowing(0.3, 0.1, func(r statement.Reading) float64 { return r.Forget }),
		Plain:     allowing(3, 0.4, lasting),
		Doubtful:  allowing(100, 5, lasting),
		Faint:     allowing(100, 20, lasting),
		Same:      exceededBy(0.5, same),
		Replaces:  exceededBy(5, replaces),
		Overturns: exceededBy(1.5, replaces),
	}
}

// highest returns the highest chance among each message's sentences.
func highest(messages [][]statement.Reading, chance func(statement.Reading) float64) []float64 {
	tops := make([]float64, len(messages))
	for i, readings := range messages {
		for _, r := range readings {
			tops[i] = max(tops[i], chance(r))
		}
	}
	return tops
}

// exceededBy returns the value that a percentage of values lie above, to three places.
func exceededBy(percent float64, values []float64) float64 {
	slices.Sort(values)
	return math.Ceil(1000*values[int(float64(len(values)-1)*(1-percent/100))]) / 1000
}
