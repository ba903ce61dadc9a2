package index

import (
	"database/sql"
	"errors"

	"github.com/remora/remora/internal/text/analyze"
)

// Entry is an item with what it is found by.
type Entry struct {
	Item
	Text string
	// Labels are terms taken as they are. They do not count toward the item's length.
	Labels []string

	// terms has the hash of each term and label, and words the length, once the entry is analysed.
	terms []int64
	words int
}

// Analyze does most of the work of Add, which a caller with many entries can spread over its cores.
func (e *Entry) Analyze(analyzer *analyze.Analyzer) {
	const bytesPerTerm = 5
	e.terms = make([]int64, 0, len(e.Text)/bytesPerTerm+len(e.Labels))
	analyzer.Each(e.Text, func(token analyze.Token) {
		e.terms = append(e.terms, hashTerm(token.Term))
		if token.Kind == analyze.Word || token.Kind == analyze.Pair && !token.Filler {
			e.words++
		}
	})
	for _, label := range e.Labels {
		e.terms = append(e.terms, hashTerm(label))
	}
}

// Tx changes an index. Its first error sticks: later calls do nothing, and Update returns it.
type Tx struct {
	tx       *sql.Tx
	err      error
	prepared map[string]*sql.Stmt
	analyzer *analyze.Analyzer
	pending  [shelfCount]draft
	growth   [shelfCount]Totals
	groups   map[GroupID]*Group
	// spare holds the vectors of dropped items by digest, and stale the sketches to redraw.
	spare map[int64][]byte
	stale map[sketchKey]bool
}

// Update runs change in one transaction.
func (ix *Index) Update(change func(*Tx) error) (err error) {
	defer func() { err = ix.explain(err) }()
	// Only a writer gains by these, and a hook would pay for them.
	if _, err := ix.db.Exec("PRAGMA synchronous = NORMAL; PRAGMA cache_size = -16000; PRAGMA secure_delete = ON"); err != nil {
		return err
	}
	tx, err := ix.db.Begin()
	if err != nil {
		return err
	}
	t := &Tx{tx: tx, analyzer: &ix.analyzer, prepared: map[string]*sql.Stmt{}, groups: map[GroupID]*Group{}, spare: map[int64][]byte{}, stale: map[sketchKey]bool{}}
	if err = change(t); err == nil {
		t.flush()
	}
	if err := errors.Join(err, t.err); err != nil {
		_ = tx.Rollback() // SQLite may have rolled back by itself
		return err
	}
	return tx.Commit()
}

// exec returns the id of the row that the statement inserted.
func (t *Tx) exec(query string, args ...any) (id int64) {
	if t.err == nil && t.prepared[query] == nil {
		t.prepared[query], t.err = t.tx.Prepare(query)
	}
	if t.err != nil {
		return 0
	}
	var result sql.Result
	if result, t.err = t.prepared[query].Exec(args...); t.err == nil {
		id, t.err = result.LastInsertId()
	}
	return id
}

func (t *Tx) fail(err error) {
	t.err = errors.Join(t.err, err)
}

// PutFolder records the state of a folder.
func (t *Tx) PutFolder(path string, folder Folder) {
	t.exec("REPLACE INTO folder VALUES (?, ?, ?)", path, folder.Stamp, folder.Listing)
}

// DropFolder forgets a folder whose files have been dropped.
func (t *Tx) DropFolder(path string) {
	t.exec("DELETE FROM folder WHERE path = ?", path)
}

// PutFile records the state of a file, and gives a new one its ID.
func (t *Tx) PutFile(f *File) {
	if f.ID == 0 {
		f.ID = t.exec("INSERT INTO file VALUES (NULL, ?, ?, ?, ?, ?)", f.Folder, f.Path, f.Stamp, f.Indexed, f.Sum)
		return
	}
	t.exec("UPDATE file SET stamp = ?, indexed = ?, sum = ? WHERE id = ?", f.Stamp, f.Indexed, f.Sum, f.ID)
}

// DropFile forgets a file. Its postings are skipped from now on, and go when their segments are next merged.
func (t *Tx) DropFile(f File) {
	held, err := groups(t.tx, "file = ?", f.ID)
	t.fail(err)
	for _, group := range held {
		first, last := group.ID.Doc(0), group.ID.Doc(GroupSize-1)
		t.dropVectors(group)
		t.exec("DELETE FROM item WHERE doc BETWEEN ? AND ?", first, last)
		t.exec("INSERT INTO dead VALUES (?, ?)", group.ID, group.Shelf)
		t.grow(group.Shelf, -1, -group.Items, -group.Words)
	}
	t.exec("DELETE FROM grp WHERE file = ?", f.ID)
	t.exec("DELETE FROM file WHERE id = ?", f.ID)
}

// NewGroup starts a group in a file.
func (t *Tx) NewGroup(f File, shelf Shelf, name string) *Group {
	id := t.exec("INSERT INTO grp VALUES (NULL, ?, ?, ?, 0, 0, 0, 0, 0)", f.ID, shelf, name)
	t.grow(shelf, 1, 0, 0)
	return &Group{ID: GroupID(id), File: f.ID, Shelf: shelf, Name: name}
}

// LastGroup returns the newest group of that name that a file had before this transaction, or nil.
func (t *Tx) LastGroup(f File, name string) *Group {
	found, err := groups(t.tx, "file = ? AND name = ? ORDER BY id DESC LIMIT 1", f.ID, name)
	if t.fail(err); len(found) == 0 {
		return nil
	}
	return &found[0]
}

// Add appends an entry to a group that holds fewer than GroupSize.
func (t *Tx) Add(g *Group, e Entry) {
	e.Doc = g.ID.Doc(g.Items)
	t.exec("INSERT INTO item VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", e.Doc, e.ID, e.Offset, e.Size, e.Time, e.Digest, e.Lead, g.Shelf, g.File)
	t.reuseVector(g.Shelf, e.Item)
	if e.terms == nil {
		e.Analyze(t.analyzer)
	}
	t.pending[g.Shelf].add(e)
	if g.Items == 0 {
		g.First, g.Last = e.Time, e.Time
	}
	g.First, g.Last = min(g.First, e.Time), max(g.Last, e.Time)
	g.Items++
	g.Words += e.words
	t.groups[g.ID] = g
	t.grow(g.Shelf, 0, 1, e.words)
	if t.pending[g.Shelf].postings > maxDraftPostings {
		t.flush()
	}
}

func (t *Tx) grow(shelf Shelf, groups, items, words int) {
	total := &t.growth[shelf]
	*total = Totals{total.Groups + groups, total.Items + items, total.Words + words}
}

func (t *Tx) flush() {
	for _, g := range t.groups {
		t.exec("UPDATE grp SET first = ?, last = ?, items = ?, words = ? WHERE id = ?", g.First, g.Last, g.Items, g.Words, g.ID)
	}
	clear(t.groups)
	t.redrawSketches()
	for shelf := range shelfCount {
		if grown := t.growth[shelf]; grown != (Totals{}) {
			t.exec(`INSERT INTO shelf VALUES (?1, ?2, ?3, ?4) ON CONFLICT DO UPDATE
			        SET groups = groups + ?2, items = items + ?3, words = words + ?4`, shelf, grown.Groups, grown.Items, grown.Words)
		}
		t.writeSegment(shelf, t.pending[shelf])
		t.growth[shelf], t.pending[shelf] = Totals{}, draft{}
	}
}
