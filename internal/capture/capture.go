// Package capture decides, with no model call, which sentences of a prompt
// deserve a note, and how such a sentence bears on what was said before.
package capture

import "strings"

// Options are the user's settings.
type Options struct {
	Auto     bool     // false keeps only explicit requests
	Triggers []string // further phrases that ask to remember
}

// A Statement is a clean, self-contained sentence that may become a note.
type Statement struct {
	Text      string
	Kind      string // fact, decision, convention, preference or correction
	Explicit  bool   // the user asked to remember it
	Tentative bool   // too doubtful to keep unless it replaces a note or is repeated
}

// Find returns the statements of a redacted prompt, in order.
func Find(prompt string, opts Options) []Statement {
	for _, trigger := range append([]string{"Remember:", "remember:", "记住：", "请记下来："}, opts.Triggers...) {
		if text, ok := strings.CutPrefix(prompt, trigger); ok {
			return []Statement{{Text: strings.TrimSpace(text), Kind: "fact", Explicit: true}}
		}
	}
	return nil
}

// A Relation is how a statement bears on an older text.
type Relation int

// The relations. When unsure, Compare answers Unrelated.
const (
	Unrelated Relation = iota
	Same
	Replaces
)

// Compare says how newer bears on older.
func Compare(newer Statement, older string) Relation {
	if strings.EqualFold(newer.Text, older) {
		return Same
	}
	return Unrelated
}
