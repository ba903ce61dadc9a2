// Package capture decides, with no model call, which sentences of a prompt
// deserve a note, and how such a sentence bears on what was said before.
//
// It reads English and Chinese by their grammar: the mood of a clause, whether
// it points at the here and now, and whether it speaks of habits or settings.
// Where that leaves doubt, it keeps nothing.
package capture

import (
	"slices"
	"strings"
)

// Options are the user's settings.
type Options struct {
	Auto     bool     // false keeps only explicit requests
	Triggers []string // further phrases that ask to remember
}

// A Statement is a clean, self-contained sentence that may become a note.
type Statement struct {
	Text      string
	Kind      string // Fact, Decision, Convention, Preference or Correction
	Explicit  bool   // the user asked to remember it
	Tentative bool   // too doubtful to keep unless it replaces a note or is repeated
	Revises   bool   // it was said as a change or a correction, in words that Text may lack
}

// The kinds of statement.
const (
	Fact       = "fact"
	Decision   = "decision"
	Convention = "convention"
	Preference = "preference"
	Correction = "correction"
)

// Find returns the statements of a redacted prompt, in order.
func Find(prompt string, opts Options) []Statement {
	sentences, brief := ownSentences(prompt)
	requests := findRequests(sentences, opts.Triggers)
	var found []Statement
	var correcting bool // "No. We use pnpm." corrects in its second sentence
	for i := 0; i < len(sentences); i++ {
		var statements []Statement
		if r, ok := requests[i]; ok {
			statements, i = r.statements, r.last
		} else if opts.Auto && brief {
			statements = unasked(sentences[i].text, correcting)
			correcting = openingOf(sentences[i].text).corrects && len(statements) == 0
		}
		for _, s := range statements {
			if !slices.ContainsFunc(found, func(f Statement) bool { return strings.EqualFold(f.Text, s.Text) }) {
				found = append(found, s)
			}
		}
	}
	return found
}
