package memory

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/dustin/go-humanize/english"

	"github.com/remora/remora/internal/catalog"
	"github.com/remora/remora/internal/ident"
	"github.com/remora/remora/internal/index"
	"github.com/remora/remora/internal/note"
	"github.com/remora/remora/internal/remote"
	"github.com/remora/remora/internal/remote/postgres"
	"github.com/remora/remora/internal/state"
)

const (
	// pageRecords is the most that go to a database, or come from it, at once.
	pageRecords = 500
	pageBytes   = 4 << 20
	maxSharedID = 200
)

// departure is a change that the database lacks. With neither a note nor a turn, it is a deletion.
type departure struct {
	key, fingerprint string
	note             *note.Note
	turn             *index.Item
}

// due lists deletions first, which the user least wants to wait, and notes before the turns that stated them.
func (d *database) due(ctx context.Context) (due []departure, warnings []string, err error) {
	p := d.project
	err = p.read(ctx, func() error {
		if err := p.store.marks.Load(); err != nil {
			return err
		}
		notes, present, unsent, err := d.dueNotes()
		if err != nil {
			return err
		}
		deletions, missing := d.dueDeletions(present)
		if warnings = unsent; missing > 0 {
			warnings = append(warnings, english.Plural(missing, "shared note", "")+" cannot be found here, but nobody deleted any; `remora sync --pull` brings them back")
		}
		turns, err := d.dueTurns()
		due = slices.Concat(deletions, notes, turns)
		return err
	})
	return due, warnings, err
}

func (d *database) dueNotes() (due []departure, present map[string]bool, warnings []string, err error) {
	p := d.project
	paths, err := catalog.Source{Path: p.NotesDir(), Shelf: index.Notes}.Paths()
	slices.Sort(paths)
	present = map[string]bool{}
	for _, path := range paths {
		n, err := note.Read(path)
		if err == nil && n.Text == "" {
			continue
		}
		key := remote.NoteKey(n.ID)
		sent, allowed := p.store.outgoing(n)
		switch fingerprint := remote.Fingerprint(sent); {
		case err != nil:
		case present[key]:
			err = errors.New("another file has the same id")
		case fingerprint == d.journal.Bases[key] || n.Status == note.Review:
		case n.Problem != "":
			err = errors.New(n.Problem)
		case len(n.ID) > maxSharedID || strings.ContainsFunc(n.ID, unicode.IsControl):
			err = fmt.Errorf("an id has up to %d bytes, on one line", maxSharedID)
		case !allowed:
			err = fmt.Errorf("it holds one of privacy.words, nothing but private text, or more than %d KiB", note.MaxBytes>>10)
		default:
			due = append(due, departure{key: key, fingerprint: fingerprint, note: &sent})
		}
		if present[key] = true; err != nil {
			warnings = append(warnings, fmt.Sprintf("%s is not shared: %v", path, err))
		}
	}
	return due, present, warnings, err
}

// dueDeletions goes by tombstones. What is merely absent may have been pruned, or be on a disk that is not mounted.
func (d *database) dueDeletions(present map[string]bool) (due []departure, missing int) {
	p := d.project
	var absent []string
	for key, base := range d.journal.Bases {
		if kind, id := remote.SplitKey(key); base != remote.Gone && !present[key] && (kind == remote.NoteKind || p.store.marks.Buried(id)) {
			absent = append(absent, key)
		}
	}
	for _, key := range slices.Sorted(slices.Values(absent)) {
		switch _, id := remote.SplitKey(key); {
		case p.noteByID(id) != nil: // moved to another scope
		case p.store.marks.Buried(id):
			due = append(due, departure{key: key, fingerprint: remote.Gone})
		default:
			missing++
		}
	}
	return due, missing
}

// turnFingerprint covers all that can change in a turn: the notes that it is known to have stated.
func turnFingerprint(notes []string) string {
	return ident.Derive(note.IDLength, slices.Compact(slices.Sorted(slices.Values(notes)))...)
}

func (d *database) dueTurns() (due []departure, err error) {
	if !d.history {
		return nil, nil
	}
	p := d.project
	groups, err := p.catalog.Index().LatestGroups(index.Turns, -1)
	seen := map[string]bool{}
	for _, group := range slices.Backward(groups) {
		items, err := p.catalog.Index().Range(group.ID, 0, group.Items)
		if err != nil {
			return nil, err
		}
		for _, item := range items {
			key, fingerprint := remote.TurnKey(item.ID), turnFingerprint(p.store.marks.NotesFrom(item.ID))
			if base := d.journal.Bases[key]; base == fingerprint || base == remote.Gone || seen[key] || p.store.marks.Buried(item.ID) {
				continue
			}
			if _, ok := d.outgoingTurn(item); ok {
				due, seen[key] = append(due, departure{key: key, fingerprint: fingerprint, turn: &item}), true
			}
		}
	}
	return due, err
}

// outgoingTurn applies the privacy rules again, since they may have changed.
func (d *database) outgoingTurn(item index.Item) (remote.Turn, bool) {
	record, err := d.project.catalog.Load(item)
	if err != nil {
		return remote.Turn{}, false
	}
	turn, ok := d.project.store.storable(*record.Turn)
	return remote.Turn{Turn: turn, Notes: union(nil, d.project.store.marks.NotesFrom(item.ID))}, ok
}

// encode reads a turn only now, since a history need not fit in memory. False means that it has been erased meanwhile.
func (d *database) encode(change departure) (record remote.Record, ok bool, err error) {
	switch {
	case change.note != nil:
		record, err = remote.NoteRecord(*change.note)
	case change.turn != nil:
		turn, ok := d.outgoingTurn(*change.turn)
		record, err = remote.TurnRecord(turn)
		return record, ok, err
	default:
		record.Kind, record.ID = remote.SplitKey(change.key)
	}
	return record, true, err
}

func (v *databaseVisit) send(ctx context.Context, due []departure) error {
	for total := len(due); len(due) > 0; v.Waiting = len(due) {
		v.progress(int64(total-len(due)), int64(total))
		var records []remote.Record
		sending := map[string]string{}
		for bytes := 0; len(due) > 0 && len(records) < pageRecords && bytes < pageBytes; due = due[1:] {
			record, ok, err := v.encode(due[0])
			if err != nil {
				return err
			}
			if ok {
				records, sending[due[0].key], bytes = append(records, record), due[0].fingerprint, bytes+len(record.Body)
			}
		}
		if err := v.push(ctx, records, sending); err != nil {
			return err
		}
	}
	return nil
}

func (v *databaseVisit) push(ctx context.Context, records []remote.Record, sending map[string]string) error {
	if len(records) == 0 {
		return nil
	}
	j := v.journal
	if err := j.Record(state.Step{Cursor: j.Cursor, Push: ident.Random(20), Sending: sending}); err != nil {
		return err
	}
	version, err := v.conn.Push(ctx, j.Push, j.Version, records)
	if err != nil {
		return err
	}
	for key, fingerprint := range sending {
		switch base := j.Bases[key]; {
		case fingerprint == remote.Gone:
			v.Deleted++
		case base == "" || base == remote.Gone:
			v.Added++
		default:
			v.Replaced++
		}
	}
	return v.confirm(version)
}

// sendVectors gives the database those of this machine's vectors that it lacks, whoever wrote their texts.
func (v *databaseVisit) sendVectors(ctx context.Context) error {
	p := v.project
	encoder, err := p.store.Encoder()
	if err != nil {
		return nil //nolint:nilerr // Another machine may have a model, and words will do until then.
	}
	kinds := []string{remote.NoteKind}
	if v.history {
		kinds = append(kinds, remote.TurnKind)
	}
	wanted, err := v.conn.Unembedded(ctx, kinds)
	if err != nil {
		return err
	}
	for records := range slices.Chunk(wanted, pageRecords) {
		var embeddings []postgres.Embedding
		err := p.read(ctx, func() (err error) {
			embeddings, err = v.embeddings(records, encoder.ID())
			return err
		})
		if err == nil && len(embeddings) > 0 {
			err = v.conn.Embed(ctx, encoder.ID(), embeddings)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (d *database) embeddings(records []remote.Record, model string) (embeddings []postgres.Embedding, err error) {
	p := d.project
	ix := p.catalog.Index()
	if made, err := ix.Model(); err != nil || made.ID != model {
		return nil, err
	}
	for _, record := range records {
		found, err := p.find(record.ID)
		if err != nil || found.ID != record.ID || !d.holds(record, found) {
			continue
		}
		vector, err := ix.Vector(found.Doc)
		if err != nil {
			return nil, err
		}
		if vector != nil || p.passage(found.Item).Text == "" {
			embeddings = append(embeddings, postgres.Embedding{Kind: record.Kind, ID: record.ID, Version: record.Version, Vector: vector})
		}
	}
	return embeddings, nil
}

// holds reports whether an item here has the very text that the database has. A vector gives away some of any other.
func (d *database) holds(record remote.Record, item catalog.Record) bool {
	if item.Turn != nil {
		turn, _ := d.project.store.storable(*item.Turn)
		return turn.Text == item.Text
	}
	// Past the cursor are this machine's own pushes, but also changes that it has not seen.
	return item.Note != nil && record.Version <= d.journal.Version && remote.Fingerprint(*item.Note) == d.journal.Bases[record.Key()]
}
