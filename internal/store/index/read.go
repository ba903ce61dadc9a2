package index

import (
	"cmp"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"
)

// Shelf is one kind of item. Each has its own posting lists and totals.
type Shelf int64

// The shelves.
const (
	Notes Shelf = iota
	Turns
	Documents
	Code
	Commits
	shelfCount
)

// Totals is the size of a shelf.
type Totals struct {
	Groups, Items, Words int
}

// Group is a run of items in one file.
type Group struct {
	ID    GroupID
	File  int64
	Shelf Shelf
	Name  string
	// First and Last are the Unix times of its items.
	First, Last  int64
	Items, Words int
}

// Item is the unit that is found.
type Item struct {
	Doc Doc
	ID  string
	// Offset and Size place the item in its file, in whatever unit suits the shelf.
	Offset, Size int64
	Time         int64
	// Digest is a hash of its text.
	Digest int64
	// Lead marks an item that opens a subject, such as a user's prompt.
	Lead bool

	// Shelf, Path and Folder are filled in by the index.
	Shelf        Shelf
	Path, Folder string
}

// Totals returns the size of each shelf.
func (ix *Reader) Totals() (totals [shelfCount]Totals, err error) {
	type row struct {
		shelf Shelf
		Totals
	}
	rows, err := collect(ix.db, func(r *row) []any { return []any{&r.shelf, &r.Groups, &r.Items, &r.Words} },
		"SELECT id, groups, items, words FROM shelf WHERE id BETWEEN 0 AND ?", shelfCount-1)
	for _, r := range rows {
		totals[r.shelf] = r.Totals
	}
	return totals, err
}

// bytesPerPosting is the least that one takes, and nearly what one of a common term does.
const bytesPerPosting = 3

// lookUp selects a term's position, and something of its list, for each segment that holds the term.
// One statement sees one snapshot, whatever a writer merges meanwhile.
func lookUp[T any](ix *Reader, shelf Shelf, terms []string, column string, targets func(*T) []any) ([]T, error) {
	var wanted []string
	for i, term := range terms {
		if term != "" {
			wanted = append(wanted, fmt.Sprintf("(%d,%d)", i, hashTerm(term)))
		}
	}
	if len(wanted) == 0 {
		return nil, nil
	}
	return collect(ix.db, targets, `SELECT column1, `+column+` FROM (VALUES `+strings.Join(wanted, ",")+`) CROSS JOIN segment CROSS JOIN posting
		WHERE shelf = ? AND key = segment.id << ? | column2`, shelf, termBits)
}

// Frequencies estimates how many items hold each term, without reading their postings.
func (ix *Reader) Frequencies(shelf Shelf, terms []string) ([]int, error) {
	rows, err := lookUp(ix, shelf, terms, "length(list)", func(r *[2]int) []any { return []any{&r[0], &r[1]} })
	counts := make([]int, len(terms))
	for _, r := range rows {
		counts[r[0]] += r[1] / bytesPerPosting
	}
	return counts, err
}

// Postings returns, for each term, the items of a shelf that hold it. An empty term costs nothing.
func (ix *Reader) Postings(shelf Shelf, terms []string) ([][]Posting, error) {
	type row struct {
		term int
		blob []byte
	}
	lists := make([][]Posting, len(terms))
	rows, err := lookUp(ix, shelf, terms, "list", func(r *row) []any { return []any{&r.term, &r.blob} })
	if err != nil || len(rows) == 0 {
		return lists, err
	}
	dead, err := deadGroups(ix.db, shelf)
	if err != nil {
		return nil, err
	}
	room := make([]int, len(terms))
	for _, r := range rows {
		room[r.term] += len(r.blob) / bytesPerPosting
	}
	slices.SortFunc(rows, func(a, b row) int { return byFirstDoc(a.blob, b.blob) })
	for _, r := range rows {
		if lists[r.term] == nil {
			lists[r.term] = make([]Posting, 0, room[r.term])
		}
		if lists[r.term], err = decode(lists[r.term], r.blob, dead); err != nil {
			return nil, err
		}
	}
	return lists, nil
}

// byFirstDoc orders blobs so that decoding them mostly just appends.
func byFirstDoc(a, b []byte) int {
	x, _ := binary.Uvarint(a)
	y, _ := binary.Uvarint(b)
	return cmp.Compare(x, y)
}

func deadGroups(db querier, shelf Shelf) ([]GroupID, error) {
	return collect(db, single[GroupID], "SELECT grp FROM dead WHERE shelf = ? ORDER BY grp", shelf)
}

func items(db querier, where string, args ...any) ([]Item, error) {
	return collect(db, func(i *Item) []any {
		return []any{&i.Doc, &i.ID, &i.Offset, &i.Size, &i.Time, &i.Digest, &i.Lead, &i.Shelf, &i.Path, &i.Folder}
	}, `SELECT doc, item.id, offset, size, time, digest, lead, shelf, path, folder
	    FROM item JOIN file ON file.id = item.file WHERE `+where, args...)
}

// Items returns those of docs that exist, in the order of their numbers.
func (ix *Reader) Items(docs []Doc) ([]Item, error) {
	return items(ix.db, "doc IN ("+numbers(docs)+") ORDER BY doc")
}

// Range returns a group's items at the positions from first to last.
func (ix *Reader) Range(group GroupID, first, last int) ([]Item, error) {
	return items(ix.db, "doc BETWEEN ? AND ? ORDER BY doc", group.Doc(max(0, first)), group.Doc(min(GroupSize-1, last)))
}

// Walk returns the items that follow one in its group, nearest first, up to and including one that leads.
// It goes at most reach positions, and backwards if that is negative.
func (ix *Reader) Walk(from Item, reach int) (passed []Item, err error) {
	first, last, order := from.Doc+1, from.Doc.Group().Doc(min(GroupSize-1, max(0, from.Doc.Position()+reach))), ""
	if reach < 0 {
		first, last, order = last, from.Doc-1, " DESC"
	}
	rows, err := ix.db.Query("SELECT doc, id, offset, size, time, digest, lead FROM item WHERE doc BETWEEN ? AND ? ORDER BY doc"+order, first, last)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for from.Lead = false; !from.Lead && rows.Next(); passed = append(passed, from) {
		if err := rows.Scan(&from.Doc, &from.ID, &from.Offset, &from.Size, &from.Time, &from.Digest, &from.Lead); err != nil {
			return nil, fmt.Errorf("%w: %w", ErrUnusable, err)
		}
	}
	return passed, rows.Err()
}

// ItemsByID returns up to limit items whose id starts with prefix, an exact match first.
func (ix *Reader) ItemsByID(prefix string, limit int) ([]Item, error) {
	return items(ix.db, "item.id >= ? AND item.id < ? ORDER BY item.id LIMIT ?", prefix, prefix+"\U0010ffff", limit)
}

// Known returns those of ids that an item has.
func (ix *Reader) Known(ids []string) (map[string]bool, error) {
	list, _ := json.Marshal(ids)
	found, err := collect(ix.db, single[string], "SELECT item.id FROM json_each(?) AS given CROSS JOIN item WHERE item.id = given.value", string(list))
	known := make(map[string]bool, len(found))
	for _, id := range found {
		known[id] = true
	}
	return known, err
}

func groups(db querier, where string, args ...any) ([]Group, error) {
	return collect(db, func(g *Group) []any {
		return []any{&g.ID, &g.File, &g.Shelf, &g.Name, &g.First, &g.Last, &g.Items, &g.Words}
	}, "SELECT id, file, shelf, name, first, last, items, words FROM grp WHERE "+where, args...)
}

// Groups returns those of ids that exist, latest first.
func (ix *Reader) Groups(ids []GroupID) ([]Group, error) {
	return groups(ix.db, "id IN ("+numbers(ids)+") ORDER BY last > ?, last DESC, id DESC", cmp.Or(ix.Horizon, math.MaxInt64))
}

// LatestGroups returns up to limit groups of a shelf, latest first. A negative limit is none.
func (ix *Reader) LatestGroups(shelf Shelf, limit int) (all []Group, err error) {
	for _, side := range []string{"<=", ">"} {
		if err == nil && len(all) != limit {
			var more []Group
			more, err = groups(ix.db, "shelf = ? AND last "+side+" ? ORDER BY last DESC, first DESC, id DESC LIMIT ?", shelf, cmp.Or(ix.Horizon, math.MaxInt64), limit-len(all))
			all = append(all, more...)
		}
	}
	return all, err
}

// Recency returns a Unix time as it counts in choosing the latest.
func (ix *Reader) Recency(time int64) int64 {
	if ix.Horizon != 0 && time > ix.Horizon {
		return 0
	}
	return time
}

// GroupsNamed returns the groups of a shelf whose name starts with prefix, oldest first.
func (ix *Reader) GroupsNamed(shelf Shelf, prefix string) ([]Group, error) {
	return groups(ix.db, "shelf = ? AND name >= ? AND name < ? ORDER BY +first, +id", shelf, prefix, prefix+"\U0010ffff")
}

// GroupsCalled is GroupsNamed for a whole name.
func (ix *Reader) GroupsCalled(shelf Shelf, name string) ([]Group, error) {
	return groups(ix.db, "shelf = ? AND name = ? ORDER BY +first, +id", shelf, name)
}

// GroupsDuring returns, in order, the groups of a shelf that overlap a span of Unix time.
func (ix *Reader) GroupsDuring(shelf Shelf, from, to int64) ([]GroupID, error) {
	ids, err := collect(ix.db, single[GroupID], "SELECT id FROM grp WHERE shelf = ? AND last >= ? AND first < ?", shelf, from, to)
	slices.Sort(ids)
	return ids, err
}

// ItemsWithID returns the items that have exactly this id. There are several if someone copied a file.
func (ix *Reader) ItemsWithID(id string) ([]Item, error) {
	return items(ix.db, "item.id = ? ORDER BY doc", id)
}

// ItemsOfFile returns a file's items.
func (ix *Reader) ItemsOfFile(f File) ([]Item, error) {
	return items(ix.db, "doc IN (SELECT doc FROM grp JOIN item ON doc BETWEEN grp.id << 10 AND grp.id << 10 | 1023 WHERE grp.file = ?)", f.ID)
}

// ItemsOfGroup returns a group's items, in order.
func (ix *Reader) ItemsOfGroup(g Group) ([]Item, error) { return ix.Range(g.ID, 0, g.Items) }

// ItemsWithIDs is ItemsWithID for many.
func (ix *Reader) ItemsWithIDs(ids []string) ([]Item, error) {
	list, _ := json.Marshal(ids)
	return items(ix.db, "item.id IN (SELECT value FROM json_each(?)) ORDER BY doc", string(list))
}
