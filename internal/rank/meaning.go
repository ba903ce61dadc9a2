package rank

import (
	"math"
	"slices"

	"github.com/remora/remora/internal/store/index"
)

// Meaning returns up to limit items of a shelf that are closest in meaning to the query, closest first.
//
// It enters a search as one more term, which the closest items hold to the degree that they stand out.
// So it reaches neighbours and sessions as words do, and without it the scores are just those of words.
type Meaning func(shelf index.Shelf, among index.Among, limit int) ([]index.Similar, error)

const (
	nearest        = 100
	latestSittings = 400
	// Below this cosine two texts have nothing to do with each other.
	unrelatedCosine = 0.2
	meaningScale    = 4
	meaningSession  = 0.5
	meaningShare    = 1
)

func (s *scan) addMeaning(quick bool) error {
	var list []index.Posting
	if s.query.Meaning != nil {
		among := index.Among{Roughly: quick && s.shelf != index.Turns}
		if quick && s.shelf == index.Turns && s.totals.Items > manyItems {
			among = index.Among{Latest: latestSittings, Also: s.bestByWords(), Roughly: true}
		}
		similar, err := s.query.Meaning(s.shelf, among, nearest)
		if err != nil {
			return err
		}
		floor := unrelatedCosine
		if len(similar) == nearest {
			floor = max(floor, similar[nearest-1].Cosine)
		}
		if seen := s.query.shelves[s.shelf]; len(similar) > 0 {
			const byChance = 20 // the place of an item that is near only because something must be
			seen.closest, seen.typical = max(similar[0].Cosine, 1e-3), unrelatedCosine
			if len(similar) > byChance {
				seen.typical = similar[byChance].Cosine
			}
		}
		s.cosines = make(map[index.Doc]float64, len(similar))
		for _, item := range similar {
			s.cosines[item.Doc] = item.Cosine
			if count := int((item.Cosine - floor) * index.MaxCount); count > 0 {
				list = append(list, index.NewPosting(item.Doc, min(count, index.MaxCount)))
			}
		}
		slices.Sort(list)
	}
	s.lists = append(s.lists, list)
	return nil
}

// bestByWords scans a copy, while the query is still being encoded.
func (s *scan) bestByWords() (docs []index.Doc) {
	words := *s
	words.lists, words.limit = append(slices.Clone(s.lists), nil), nearest/2
	for _, c := range words.run() {
		docs = append(docs, c.Doc)
	}
	return docs
}

func (s *scan) isMeaning(term int) bool { return term == len(s.query.terms) }

// meaningWeight grows with the query's words, so that it keeps its share in a long query and a large store.
func (s *scan) meaningWeight() float64 {
	var squares float64
	for _, weight := range s.weights {
		squares += weight * weight
	}
	return meaningShare * max(1, math.Sqrt(squares))
}
