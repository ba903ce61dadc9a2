package memory

import (
	"slices"

	"github.com/remora/remora/internal/capture"
	"github.com/remora/remora/internal/catalog"
)

// claim is something that a matching note or prompt states.
type claim struct {
	bearingOn func(older string) capture.Relation
	from      catalog.Record
}

// claimOf takes a note at its word.
func claimOf(r catalog.Record) claim {
	return claim{capture.Comparer(capture.Statement{Text: r.Text, Revises: len(r.Note.Supersedes) > 0}), r}
}

func claimsOf(matches []match) (claims []claim) {
	const most = 5
	for _, m := range matches {
		switch r := m.Record; {
		case len(claims) >= most:
		case r.Note != nil:
			claims = append(claims, claimOf(r))
		case r.Section != nil:
			claims = append(claims, sectionClaims(r)...)
		case r.Lead && r.Turn.Host != "":
			for _, statement := range capture.Find(r.Text, capture.Options{Auto: true}) {
				claims = append(claims, claim{capture.Comparer(statement), r})
			}
		}
	}
	return claims
}

// overtakes reports whether the claim gives a newer value for something that the excerpts state.
func (c claim) overtakes(excerpts []catalog.Record) bool {
	return slices.ContainsFunc(excerpts, func(turn catalog.Record) bool {
		newer := c.from.Time > turn.Time || c.from.Time == turn.Time && (c.from.Note != nil || c.from.Doc > turn.Doc)
		return newer && c.bearingOn(turn.Text) == capture.Replaces
	})
}
