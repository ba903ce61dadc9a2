package tidy

import (
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/remora/remora/internal/statement"
)

// Link says that one text makes another needless. Both are positions in the list that was given.
type Link struct {
	Keep, Drop int
	// Relation is statement.Same if Keep says all that Drop does, and statement.Replaces if it says otherwise.
	Relation statement.Relation
}

// Links compares texts, which come newest first. Two that say the same are linked both ways.
func Links(texts []string) []Link {
	c := newCollection(texts)
	newer, found := c.neighbours(), make([][]Link, len(texts))
	var next atomic.Int64
	var group sync.WaitGroup
	for range runtime.GOMAXPROCS(0) {
		group.Go(func() {
			for older := int(next.Add(1)) - 1; older < len(texts); older = int(next.Add(1)) - 1 {
				found[older] = c.link(older, newer[older])
			}
		})
	}
	group.Wait()
	links := slices.Concat(found...)
	slices.SortStableFunc(links, func(a, b Link) int { return min(a.Keep, a.Drop) - min(b.Keep, b.Drop) })
	return links
}

// link compares one text with some newer ones.
func (c collection) link(older int, candidates []int) (links []Link) {
	compare := statement.Against(c.texts[older])
	for _, newer := range candidates {
		forward := compare(statement.Statement{Text: c.texts[newer]})
		if forward == statement.Replaces {
			links = append(links, Link{newer, older, statement.Replaces})
			continue
		}
		if forward == statement.Same && whole(c.wordings[newer], c.wordings[older]) {
			links = append(links, Link{older, newer, statement.Same})
		}
		if whole(c.wordings[older], c.wordings[newer]) && statement.Compare(statement.Statement{Text: c.texts[older]}, c.texts[newer]) == statement.Same {
			links = append(links, Link{newer, older, statement.Same})
		}
	}
	return links
}

// whole guards against a comparison that read only the start of a long text or only its
// main clause, or that took "billing calls orders" for "orders calls billing".
func whole(text, within []term) bool {
	// This allows for words that add nothing, such as "always" or "please".
	const spareTerms = 2
	// A swap shows as three terms in reverse order. A phrase that has only moved gives two.
	missing, furthest, overtaken := 0, -1, -1
	for _, t := range text {
		switch place := slices.Index(within, t); {
		case place < 0:
			if missing++; missing > spareTerms {
				return false
			}
		case place < overtaken:
			return false
		case place < furthest:
			overtaken = place
		default:
			furthest = place
		}
	}
	return true
}
