package learn

import (
	"slices"

	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/statement"
	"github.com/remora/remora/internal/store"
	"github.com/remora/remora/internal/store/note"
)

// quoteChars is the most of the person's words that a note keeps.
const quoteChars = 400

// quoteIn returns the latest of some prompts in which the person typed a quotation, and its sentences.
// A script may have written a headless prompt, so there only a request to remember counts.
func (l Learner) quoteIn(prompts []memory.Turn, quote string) (source memory.Turn, said string) {
	for _, prompt := range slices.Backward(prompts) {
		if said = statement.Quoted(prompt.Text, quote); said != "" && prompt.ByPerson() &&
			(prompt.Via != memory.Headless || len(statement.Find(said, statement.Options{Triggers: l.Settings.Triggers})) > 0) {
			return prompt, said
		}
	}
	return source, ""
}

// guarded reports whether a note is one that only the person may take out of use.
func guarded(n memory.Note) bool {
	return n.Pinned || n.Enforce || n.IsRule() || n.Prescribes() && n.By == ""
}

// retireOrAsk retires a note on the word of an agent or a model. If that is not enough, the note
// stays in use, and the user is asked in `remora tidy`.
func retireOrAsk(u *store.Update, n memory.Note, why string, ask bool) (retired bool, err error) {
	if !ask && !guarded(n) {
		return true, u.RetireNote(n, why)
	}
	if err := note.SetObjection(&n, why); err != nil {
		return false, err
	}
	_, err = u.PutNote(n)
	return false, err
}
