package recall

import (
	"slices"
	"strings"

	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/statement"
	"github.com/remora/remora/internal/store"
	"github.com/remora/remora/internal/store/index"
	"github.com/remora/remora/internal/text/analyze"
	"github.com/remora/remora/internal/text/reason"
	"github.com/remora/remora/internal/work"
)

// claim is something that a matching note or prompt states.
type claim struct {
	bearingOn func(older string) statement.Relation
	from      store.Record
}

// claimOf takes a note at its word.
func claimOf(r store.Record) claim {
	return claim{statement.Comparer(statement.Statement{Text: r.Text, Revises: len(r.Note.Supersedes) > 0}), r}
}

func claimsOf(v *store.View, matches []Match) (claims []claim) {
	const most = 5
	// In earnest, the note that a prompt has just made is its best match.
	for _, n := range v.Rehearsed() {
		if n.Status == memory.Active {
			claims = append(claims, claimOf(store.Record{Item: index.Item{ID: n.ID, Time: n.Created.Unix()}, Text: n.Text, Note: &n}))
		}
	}
	for _, m := range matches {
		switch r := m.Record; {
		case len(claims) >= most:
		case r.Note != nil:
			claims = append(claims, claimOf(r))
		case r.Section != nil:
			claims = append(claims, sectionClaims(r)...)
		case r.Turn != nil && r.Turn.ByPerson():
			for _, s := range statement.Find(r.Text, statement.Options{Auto: true}) {
				claims = append(claims, claim{statement.Comparer(s), r})
			}
		}
	}
	return claims
}

// overtakes reports whether the claim gives a newer value for something that the excerpts state.
func (c claim) overtakes(excerpts []store.Record) bool {
	return slices.ContainsFunc(excerpts, func(turn store.Record) bool { return c.follows(turn) && c.bearingOn(turn.Text) == statement.Replaces })
}

func (c claim) follows(turn store.Record) bool {
	return c.from.Time > turn.Time || c.from.Time == turn.Time && (c.from.Note != nil || c.from.Doc > turn.Doc)
}

// sectionClaims takes a standing fact in a daily log as a statement made on that day.
func sectionClaims(r store.Record) []claim {
	if !r.Section.Lasting || !r.Section.Document.Daily || strings.Contains(r.Section.Body, "\n") {
		return nil
	}
	return []claim{{statement.Comparer(statement.Statement{Text: r.Section.Body}), r}}
}

// withoutOvertaken takes passages, the latest first, and drops each whose answer a later task replaces or gives again.
func (c chooser) withoutOvertaken(passages []passage) (kept []passage) {
	for _, p := range passages {
		if at := slices.IndexFunc(kept, func(later passage) bool { return later.task != p.task && c.overtakes(later, p) }); at >= 0 {
			c.reject(p.offer, reason.With(reason.OvertakenBy, kept[at].last().ID))
		} else {
			kept = append(kept, p)
		}
	}
	return kept
}

// overtakes compares only the sentences that answer the prompt, since two reports differ in much.
func (c chooser) overtakes(later, earlier passage) bool {
	if later.last().Time <= earlier.last().Time {
		return false
	}
	answer, relevance := c.bestSentence(later.last().Text)
	if relevance == 0 {
		return false
	}
	before, _ := c.bestSentence(earlier.last().Text)
	relation, askedAgain := statement.Compare(statement.Statement{Text: answer}, before), later.turns[0].Digest == earlier.turns[0].Digest
	return relation == statement.Replaces || !work.IsReport(earlier.last().Text) && (relation == statement.Same || askedAgain)
}

// bestSentence returns the sentence of a text that bears most on the prompt, or the first if none does.
func (c chooser) bestSentence(text string) (best string, most float64) {
	for i, sentence := range analyze.Sentences(text) {
		if relevance := c.query.Relevance(sentence); i == 0 || relevance > most {
			best, most = sentence, relevance
		}
	}
	return best, most
}
