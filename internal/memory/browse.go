package memory

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/remora/remora/internal/analyze"
	"github.com/remora/remora/internal/index"
)

// Listed returns a project that was picked from a list, as its own agents see it:
// in its folder if it has one, and otherwise as a container.
func (s *Store) Listed(name string) (*Project, error) {
	p, err := s.named(name)
	if err != nil {
		return nil, err
	}
	if paths := s.Config.Projects[name].Paths; len(paths) > 0 {
		p.root = s.configured(paths[0])
	}
	p.container = p.Root() == ""
	return p, nil
}

// Passage is a run of the turns of one conversation.
type Passage struct {
	Turns []Hit `json:"turns"`
	// Offset is the number of turns before these, and Total that of the whole conversation.
	Offset int `json:"offset"`
	Total  int `json:"total"`
}

// Passage reads up to size turns of the session with exactly this id: from offset on or,
// if the session has a turn whose id is holding, from the last multiple of size before that.
func (p *Project) Passage(ctx context.Context, session, holding string, offset, size int) (passage Passage, err error) {
	err = p.read(ctx, func() error {
		groups, err := p.catalog.Index().GroupsNamed(index.Turns, session)
		if err != nil {
			return err
		}
		groups = slices.DeleteFunc(groups, func(g index.Group) bool { return g.Name != session })
		if len(groups) == 0 {
			return fmt.Errorf("session %q: %w", session, ErrNotFound)
		}
		focus, err := p.catalog.Index().ItemsByID(holding, 1)
		if err != nil {
			return err
		}
		passage = Passage{Offset: offset}
		for _, group := range groups {
			if len(focus) > 0 && focus[0].ID == holding && focus[0].Doc.Group() == group.ID {
				passage.Offset = (passage.Total + focus[0].Doc.Position()) / size * size
			}
			passage.Total += group.Items
		}
		passage.Turns, err = p.turnsAt(groups, passage.Offset, size)
		return err
	})
	return passage, err
}

func (p *Project) turnsAt(groups []index.Group, offset, size int) ([]Hit, error) {
	var items []index.Item
	for _, group := range groups {
		if offset < group.Items && offset+size > 0 {
			more, err := p.catalog.Index().Range(group.ID, offset, offset+size-1)
			if err != nil {
				return nil, err
			}
			items = append(items, more...)
		}
		offset -= group.Items
	}
	return p.hits(items), nil
}

// The index holds only hashes of words, so those that can be completed are read from this many of each shelf's latest items.
const vocabularyItems = 2000

// Vocabulary returns up to limit words that a half-typed one may be the start of, commonest first.
func (p *Project) Vocabulary(ctx context.Context, limit int) ([]string, error) {
	counts := map[string]int{}
	err := p.read(ctx, func() error {
		clear(counts)
		for _, shelf := range []index.Shelf{index.Notes, index.Turns, index.Documents} {
			items, err := p.latest(shelf, vocabularyItems)
			if err != nil {
				return err
			}
			for _, record := range p.catalog.LoadAll(items) {
				if inUse(record) {
					countWords(record.Text, counts)
				}
			}
		}
		return nil
	})
	words := slices.AppendSeq([]string{}, maps.Keys(counts))
	slices.SortFunc(words, func(a, b string) int { return cmp.Or(cmp.Compare(counts[b], counts[a]), cmp.Compare(a, b)) })
	return words[:min(len(words), limit)], err
}

func (p *Project) latest(shelf index.Shelf, limit int) (items []index.Item, err error) {
	groups, err := p.catalog.Index().LatestGroups(shelf, limit)
	var docs []index.Doc
	for _, group := range groups {
		for position := group.Items - 1; position >= 0 && len(docs) < limit; position-- {
			docs = append(docs, group.ID.Doc(position))
		}
	}
	if len(docs) == 0 {
		return nil, err
	}
	return p.catalog.Index().Items(docs)
}

func countWords(text string, counts map[string]int) {
	const shortest, longest = 3, 30
	for word := range strings.FieldsFuncSeq(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) || analyze.Unspaced(r) }) {
		if len(word) >= shortest && len(word) <= longest {
			counts[word]++
		}
	}
}
