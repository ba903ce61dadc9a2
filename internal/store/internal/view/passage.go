package view

import (
	"github.com/remora/remora/internal/store/index"
	"github.com/remora/remora/internal/store/vector"
	"github.com/remora/remora/internal/text/analyze"
	"github.com/remora/remora/internal/text/redact"
)

// Passage returns what of an item is embedded. It spends least on answers: they are most of the text, and their prompts stand for them.
func (v *View) Passage(item index.Item) vector.Passage {
	const wholeTokens, answerTokens = 128, 48
	record, err := v.Load(item)
	switch {
	case err != nil || !record.InUse():
		return vector.Passage{}
	case record.Note != nil:
		return vector.Passage{Text: redact.Text(record.Text), Tokens: wholeTokens}
	}
	passage := vector.Passage{Text: vector.Prose(record.Text), Tokens: wholeTokens}
	if turn := record.Turn; turn != nil {
		// A few words, such as "go on" or "好的", are close to every short prompt and mean nothing alone.
		const fewestTerms = 3
		if len(analyze.Terms(analyze.Clip(passage.Text, 100))) < fewestTerms || v.isNarration(record) {
			return vector.Passage{}
		}
		if turn.Speaker != "" {
			passage.Text = turn.Speaker + ": " + passage.Text
		}
		if !item.Lead {
			passage.Tokens = answerTokens
		}
	}
	return passage
}

// isNarration reports whether a turn is a line that the agent wrote between two steps.
func (v *View) isNarration(turn Record) bool {
	const longest = 280
	if turn.Lead || len(turn.Text) >= longest {
		return false
	}
	next, _ := v.Index().Walk(turn.Item, 1)
	return len(next) > 0 && !next[0].Lead
}
