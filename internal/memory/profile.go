package memory

import (
	"cmp"
	"slices"
	"strings"

	"github.com/remora/remora/internal/capture"
	"github.com/remora/remora/internal/catalog"
	"github.com/remora/remora/internal/index"
	"github.com/remora/remora/internal/inject"
)

// The two parts of a profile.
const (
	lastingHeading = "Lasting facts:"
	recentHeading  = "Recent context:"
)

// addProfile adds what a container knows: its notes and standing facts, then the end of its daily logs.
// A coding session is told of such things when a prompt bears on them, but an assistant has no task to go by.
func (p *Project) addProfile(r *Recollection, to audience) error {
	budget := p.store.Config.Recall
	if budget.MaxItems == 0 {
		return nil
	}
	if err := p.store.marks.Load(); err != nil {
		return err
	}
	notes, err := p.catalog.Labelled(index.Notes, catalog.ActiveLabel)
	if err != nil {
		return err
	}
	const factsChars, factsPerItem = inject.MaxChars / 2, 3
	newestFirst(notes)
	notes = notes[:min(len(notes), factsPerItem*budget.MaxItems)]
	p.addNotes(r, to, notes, lastingHeading, "in the profile", factsChars)
	var claims []claim
	for _, n := range p.catalog.LoadAll(notes) {
		claims = append(claims, claimOf(n))
	}
	for _, part := range []struct {
		label, heading string
		items, chars   int
	}{
		{catalog.LastingLabel, lastingHeading, factsPerItem * budget.MaxItems, factsChars},
		{catalog.DailyLabel, recentHeading, budget.MaxItems, inject.MaxChars - lastSessionChars},
	} {
		items, err := p.catalog.Labelled(index.Documents, part.label)
		if err != nil {
			return err
		}
		newestFirst(items)
		for _, section := range p.catalog.LoadAll(items[:min(len(items), part.items)]) {
			why, err := p.against(section, claims)
			if err != nil {
				return err
			}
			if why != "" || to.Holds(section.Digest) || slices.Contains(r.digests, section.Digest) {
				continue
			}
			text := renderSection(section.Section, budget.MaxChars, nil)
			r.add(inject.Item{Heading: part.heading, Text: text}, part.chars, "in the profile", p.hit(section), section)
			claims = append(claims, sectionClaims(section)...)
		}
	}
	return nil
}

// sectionClaims takes a standing fact in a daily log as a statement made on that day.
func sectionClaims(r catalog.Record) []claim {
	if !r.Section.Lasting || !r.Section.Document.Daily || strings.Contains(r.Section.Body, "\n") {
		return nil
	}
	return []claim{{capture.Comparer(capture.Statement{Text: r.Section.Body}), r}}
}

func newestFirst(items []index.Item) {
	slices.SortFunc(items, func(a, b index.Item) int { return cmp.Or(cmp.Compare(b.Time, a.Time), cmp.Compare(b.Doc, a.Doc)) })
}
