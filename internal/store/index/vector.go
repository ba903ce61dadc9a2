package index

import (
	"cmp"
	"encoding/binary"
	"math"
	"math/bits"
	"slices"

	"github.com/remora/remora/internal/model/embed"
)

// An item's vector is stored quantised. Its signs are kept again in sketches, a few large rows that a
// query reads whole to pick the vectors worth reading. That is quick enough to need no nearest-neighbour index.

// sketchBits is how many low bits of their numbers the groups in one sketch differ by.
const sketchBits = 6

// Similar is an item and the cosine of its vector with a query's.
type Similar struct {
	Doc    Doc
	Cosine float64
}

// Model is what made an index's vectors: an encoder, and whatever else a query's vector must be treated with.
type Model struct {
	ID    string
	Space []byte
}

// Model returns the zero value if no vectors have been made.
func (ix *Reader) Model() (Model, error) {
	models, err := collect(ix.db, func(m *Model) []any { return []any{&m.ID, &m.Space} }, "SELECT id, space FROM model")
	if len(models) == 0 {
		return Model{}, err
	}
	return models[0], err
}

// UseModel discards all vectors, so that the given model makes them anew.
func (t *Tx) UseModel(model Model) {
	for _, statement := range []string{"DELETE FROM model", "DELETE FROM vector", "DELETE FROM sketch", "UPDATE grp SET embedded = 0"} {
		t.exec(statement)
	}
	t.exec("INSERT INTO model VALUES (?, ?)", model.ID, model.Space)
}

// Unembedded returns about limit items that have not been offered to the encoder, notes first
// and then the newest, and the number of all such items. It gives whole groups.
func (ix *Reader) Unembedded(limit int) (due []Item, total int, err error) {
	type row struct {
		id              GroupID
		embedded, items int
	}
	rows, err := collect(ix.db, func(r *row) []any { return []any{&r.id, &r.embedded, &r.items} },
		"SELECT id, embedded, items FROM grp WHERE embedded < items ORDER BY shelf != ?, last DESC", Notes)
	for _, r := range rows {
		if total += r.items - r.embedded; len(due) < limit && err == nil {
			var more []Item
			more, err = ix.Range(r.id, r.embedded, r.items)
			due = append(due, more...)
		}
	}
	return due, total, err
}

// PutVector gives an item, if it still exists, a vector from embed.Quantize. Nil records that it
// needs none. A group's items must come in order.
func (t *Tx) PutVector(item Item, vector []byte) {
	const same = "EXISTS (SELECT 1 FROM item WHERE doc = ?1 AND digest = ?2)"
	t.exec("UPDATE grp SET embedded = max(embedded, ?3) WHERE id = ?4 AND "+same, item.Doc, item.Digest, item.Doc.Position()+1, item.Doc.Group())
	if vector != nil {
		t.exec("REPLACE INTO vector SELECT ?1, ?3 WHERE "+same, item.Doc, item.Digest, vector)
		t.stale[sketchKey{item.Shelf, item.Doc.Group() >> sketchBits}] = true
	}
}

// Embedded returns those of docs that have a vector.
func (ix *Reader) Embedded(docs []Doc) ([]Doc, error) {
	return collect(ix.db, single[Doc], "SELECT doc FROM vector WHERE doc IN ("+numbers(docs)+")")
}

// Vector returns the elements of an item's vector, which give its direction, or nil if it has none.
func (ix *Reader) Vector(doc Doc) (elements []int8, err error) {
	found, err := collect(ix.db, single[[]byte], "SELECT data FROM vector WHERE doc = ?", doc)
	for _, vector := range found {
		for _, element := range vector[:max(0, len(vector)-embed.QuantizedSize(0))] {
			elements = append(elements, int8(element))
		}
	}
	return elements, err
}

type sketchKey struct {
	shelf Shelf
	block GroupID
}

type vectorRow struct {
	// key is a Doc, or a digest.
	key    int64
	vector []byte
}

func vectors(db querier, query string, args ...any) ([]vectorRow, error) {
	return collect(db, func(r *vectorRow) []any { return []any{&r.key, &r.vector} }, query, args...)
}

// dropVectors keeps a group's vectors until the transaction ends, since a file that is read again mostly holds the same texts.
func (t *Tx) dropVectors(group Group) {
	first, last := group.ID.Doc(0), group.ID.Doc(GroupSize-1)
	rows, err := vectors(t.tx, "SELECT digest, data FROM vector JOIN item USING (doc) WHERE doc BETWEEN ? AND ?", first, last)
	t.fail(err)
	for _, r := range rows {
		t.spare[r.key] = r.vector
		t.stale[sketchKey{group.Shelf, group.ID >> sketchBits}] = true
	}
	t.exec("DELETE FROM vector WHERE doc BETWEEN ? AND ?", first, last)
}

func (t *Tx) reuseVector(shelf Shelf, item Item) {
	if vector := t.spare[item.Digest]; vector != nil {
		t.exec("INSERT INTO vector VALUES (?, ?)", item.Doc, vector)
		t.stale[sketchKey{shelf, item.Doc.Group() >> sketchBits}] = true
	}
}

func (t *Tx) redrawSketches() {
	for key := range t.stale {
		first, last := key.block<<sketchBits, (key.block+1)<<sketchBits
		rows, err := vectors(t.tx, "SELECT doc, data FROM vector JOIN grp ON grp.id = doc >> 10 WHERE doc >= ? AND doc < ? AND shelf = ?",
			first.Doc(0), last.Doc(0), key.shelf)
		t.fail(err)
		sketch := []byte{}
		for _, r := range rows {
			sketch = appendSigns(binary.LittleEndian.AppendUint64(sketch, uint64(r.key)), r.vector)
		}
		t.exec("REPLACE INTO sketch VALUES (?, ?)", int64(key.shelf)<<shelfShift|int64(key.block), sketch)
	}
	clear(t.stale)
}

const shelfShift = 48

// appendSigns packs the sign of each element of a quantised vector into whole 64-bit words.
func appendSigns(out, vector []byte) []byte {
	for part := range slices.Chunk(vector[:max(0, len(vector)-embed.QuantizedSize(0))], 64) {
		var word uint64
		for i, element := range part {
			word |= uint64(element>>7) << i
		}
		out = binary.LittleEndian.AppendUint64(out, word)
	}
	return out
}

// Among narrows a shelf to about its latest few groups, and some other items. The zero value is all of it.
type Among struct {
	Latest int
	Also   []Doc
	// Roughly measures fewer of them properly, and so may miss some that are not among the very closest.
	Roughly bool
}

func (ix *Reader) sketches(shelf Shelf, latest int) ([][]byte, error) {
	if latest == 0 {
		return collect(ix.db, single[[]byte], "SELECT data FROM sketch WHERE id >= ? AND id < ?", shelf<<shelfShift, (shelf+1)<<shelfShift)
	}
	return collect(ix.db, single[[]byte], "SELECT data FROM sketch WHERE id IN (SELECT ?1 | (id >> ?2) FROM grp WHERE shelf = ?3 AND last <= ?4 ORDER BY last DESC LIMIT ?5)",
		shelf<<shelfShift, sketchBits, shelf, cmp.Or(ix.Horizon, math.MaxInt64), latest)
}

// Nearest returns up to limit items of a shelf whose vectors are closest to the query's, closest first.
// It asks for that as late as it can, since it may still be in the making. Nil finds nothing.
func (ix *Reader) Nearest(shelf Shelf, among Among, vector func() []float32, limit int) ([]Similar, error) {
	sketches, err := ix.sketches(shelf, among.Latest)
	if err != nil || len(sketches)+len(among.Also) == 0 {
		return nil, err
	}
	query := vector()
	if query == nil {
		return nil, nil
	}
	// Signs alone order roughly, so several times as many are measured properly.
	overFetch := 4
	if among.Roughly {
		overFetch = 2
	}
	rows, err := vectors(ix.db, "SELECT doc, data FROM vector WHERE doc IN ("+numbers(append(closestSigns(sketches, query, overFetch*limit), among.Also...))+")")
	similar, dot := make([]Similar, len(rows)), embed.DotWith(query)
	for i, r := range rows {
		if len(r.vector) != embed.QuantizedSize(len(query)) {
			return nil, ErrUnusable
		}
		similar[i] = Similar{Doc(r.key), float64(dot(r.vector))}
	}
	slices.SortFunc(similar, func(a, b Similar) int { return cmp.Compare(b.Cosine, a.Cosine) })
	return similar[:min(limit, len(similar))], err
}

func closestSigns(sketches [][]byte, query []float32, limit int) (docs []Doc) {
	signs := appendSigns(nil, embed.Quantize(query))
	byDistance := make([][]Doc, 8*len(signs)+1)
	for _, sketch := range sketches {
		for ; len(sketch) >= 8+len(signs); sketch = sketch[8+len(signs):] {
			distance := 0
			for at := 0; at < len(signs); at += 8 {
				distance += bits.OnesCount64(binary.LittleEndian.Uint64(sketch[8+at:]) ^ binary.LittleEndian.Uint64(signs[at:]))
			}
			if len(byDistance[distance]) < limit {
				byDistance[distance] = append(byDistance[distance], Doc(binary.LittleEndian.Uint64(sketch)))
			}
		}
	}
	for _, alike := range byDistance {
		docs = append(docs, alike[:min(len(alike), limit-len(docs))]...)
	}
	return docs
}
