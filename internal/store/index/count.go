package index

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

// CountNames returns how many different names the groups of a shelf have.
func (ix *Reader) CountNames(shelf Shelf) (int, error) {
	counts, err := collect(ix.db, single[int], "SELECT count(*) FROM (SELECT DISTINCT name FROM grp WHERE shelf = ?)", shelf)
	if err != nil {
		return 0, err
	}
	return counts[0], nil
}

// CountFrom takes Unix times in order, and counts the items of a shelf from each of them up to the next. The last count has no end.
func (ix *Reader) CountFrom(shelf Shelf, starts []int64) ([]int, error) {
	var spans []string
	for i, start := range starts {
		end := int64(math.MaxInt64)
		if i+1 < len(starts) {
			end = starts[i+1]
		}
		spans = append(spans, fmt.Sprintf("(%d,%d)", start, end))
	}
	// Only a group that began before the span in which it ended needs its items read.
	rows, err := collect(ix.db, func(r *[2]int64) []any { return []any{&r[0], &r[1]} }, "WITH span(since, until) AS (VALUES "+strings.Join(spans, ",")+`)
		SELECT since, (SELECT coalesce(sum(items), 0) FROM grp WHERE shelf = ?1 AND last >= since AND last < until AND first >= since) FROM span
		UNION ALL SELECT time, 1 FROM span CROSS JOIN grp ON grp.shelf = ?1 AND last >= since AND last < until AND first < since
		CROSS JOIN item ON doc BETWEEN grp.id << 10 AND grp.id << 10 | 1023`, shelf)
	counts := make([]int, len(starts))
	for _, row := range rows {
		if after, _ := slices.BinarySearch(starts, row[0]+1); after > 0 {
			counts[after-1] += int(row[1])
		}
	}
	return counts, err
}

// LatestNames returns up to limit of the names that the groups of a shelf have, latest first.
func (ix *Reader) LatestNames(shelf Shelf, limit int) ([]string, error) {
	for read := 2*limit + 1; ; read *= 4 {
		groups, err := ix.LatestGroups(shelf, read)
		names, seen := []string{}, map[string]bool{}
		for _, group := range groups {
			if !seen[group.Name] && len(names) < limit {
				names, seen[group.Name] = append(names, group.Name), true
			}
		}
		if err != nil || len(names) == limit || len(groups) < read {
			return names, err
		}
	}
}
