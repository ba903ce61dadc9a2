package memory

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/remora/remora/internal/disk"
	"github.com/remora/remora/internal/history"
	"github.com/remora/remora/internal/ident"
	"github.com/remora/remora/internal/index"
	"github.com/remora/remora/internal/note"
	"github.com/remora/remora/internal/redact"
	"github.com/remora/remora/internal/remote"
	"github.com/remora/remora/internal/state"
)

// arrival is all that a page of records does to this machine. It is worked out before any of it is done.
type arrival struct {
	*database
	// intent is recorded before the work, and bases after it.
	intent state.Step
	bases  map[string]string

	// rescued holds the texts that notes and doomed would otherwise replace.
	rescued, notes []note.Note
	turns          []history.Turn
	origins        []state.Origin
	doomed         []index.Item
	tombstones     []state.Tombstone
	conflicts      []Clash
	warnings       []string
}

// receive applies records, and then moves the cursor. Applying one twice changes nothing.
func (v *databaseVisit) receive(ctx context.Context, records []remote.Record, cursor state.Cursor) error {
	p := v.project
	var a *arrival
	err := p.write(ctx, func() error {
		a = &arrival{database: v.database, bases: map[string]string{},
			intent: state.Step{Cursor: v.journal.Cursor, Bases: map[string]string{}, Arriving: map[string]string{}}}
		for _, record := range records {
			if err := a.plan(record); err != nil {
				return err
			}
		}
		return a.apply(ctx, v.Synced)
	})
	if err != nil {
		return err
	}
	return v.journal.Record(state.Step{Cursor: cursor, Bases: a.bases})
}

func (a *arrival) plan(record remote.Record) error {
	if record.Body == "" {
		return a.planDeletion(record)
	}
	item, err := record.Item()
	switch {
	case err != nil:
		a.warnings = append(a.warnings, err.Error())
	case item.Note != nil:
		item.Note.Text, item.Note.Extra = redact.Text(item.Text), redact.Text(item.Note.Extra)
		a.planNote(record.Key(), a.side(*item.Note))
	default:
		a.planTurn(record.Key(), *item.Turn)
	}
	return nil
}

// base allows for a crash while an earlier change of the note was arriving.
func (a *arrival) base(key string, ours remote.Side) string {
	return remote.Advance(a.journal.Bases[key], a.journal.Arriving[key], ours.Fingerprint)
}

func (a *arrival) planNote(key string, theirs remote.Side) {
	p, base := a.project, a.journal.Bases[key]
	a.bases[key] = theirs.Fingerprint
	switch here := p.noteByID(theirs.ID); {
	case here == nil && p.store.marks.Buried(theirs.ID) && base != remote.Gone:
		// The deletion made here stands, but was not meant for this text.
		if remote.Reworded(base, theirs.Fingerprint) {
			a.rescue(theirs.Note, true)
		}
	case here == nil:
		a.write(key, base, theirs, a.placed(theirs.Note))
	case disk.Within(p.NotesDir(), here.Path):
		a.planMerge(key, a.side(*here), theirs)
	}
}

func (a *arrival) planMerge(key string, ours, theirs remote.Side) {
	base := a.base(key, ours)
	merged, conflict := remote.Merge(base, ours, theirs)
	switch {
	case conflict:
		merged.ConflictsWith = union(merged.ConflictsWith, []string{a.rescue(ours.Note, false)})
	case merged.Text != ours.Text && redact.Text(ours.Text) != ours.Text:
		a.rescue(ours.Note, true) // the other machine never saw its private parts
	}
	if remote.Fingerprint(merged) != remote.Fingerprint(ours.Note) {
		a.write(key, base, theirs, merged)
	}
}

func (a *arrival) write(key, base string, theirs remote.Side, n note.Note) {
	if a.intent.Arriving[key] = theirs.Fingerprint; base != a.journal.Bases[key] {
		a.intent.Bases[key] = base
	}
	a.notes = append(a.notes, n)
}

// placed gives a new note a path that no file has, not even one that cannot be read.
func (a *arrival) placed(n note.Note) note.Note {
	n.Path = filepath.Join(a.project.NotesDir(), n.FileName())
	for disk.Exists(n.Path) {
		n.Path = filepath.Join(a.project.NotesDir(), "other-"+filepath.Base(n.Path))
	}
	return n
}

// rescue keeps a version of a note under another id, which is the same if a crash has it done again.
func (a *arrival) rescue(n note.Note, held bool) (id string) {
	p, conflict := a.project, Clash{ID: n.ID, Copy: n.ID, Held: held}
	var earlier *note.Note
	for taken := true; taken; {
		conflict.Copy = ident.Derive(note.IDLength, conflict.Copy, n.Text, n.Extra)
		earlier = p.noteByID(conflict.Copy)
		taken = p.store.marks.Buried(conflict.Copy) || earlier != nil && earlier.Text != n.Text
	}
	if n.ID, n.ConflictsWith = conflict.Copy, []string{n.ID}; held {
		n.Status, n.ConflictsWith, n.Supersedes = note.Review, nil, nil
	}
	if a.conflicts = append(a.conflicts, conflict); earlier == nil {
		a.rescued = append(a.rescued, a.placed(n))
	}
	return n.ID
}

func (a *arrival) planTurn(key string, theirs remote.Turn) {
	store := a.project.store
	a.bases[key] = turnFingerprint(theirs.Notes)
	for _, id := range theirs.Notes {
		if !slices.Contains(store.marks.NotesFrom(theirs.Key), id) {
			a.origins = append(a.origins, state.Origin{Turn: theirs.Key, Note: id})
		}
	}
	if turn, ok := store.storable(theirs.Turn); ok {
		a.turns = append(a.turns, turn)
	}
}

func (a *arrival) planDeletion(record remote.Record) error {
	p, key := a.project, record.Key()
	if a.journal.Bases[key] == remote.Gone {
		return nil // whatever is here has been put back since
	}
	items, err := p.catalog.Index().ItemsByID(record.ID, maxCopies)
	items = slices.DeleteFunc(items, func(item index.Item) bool { return item.ID != record.ID })
	switch {
	case err != nil:
		return err
	case len(items) == 0 && record.Kind == remote.TurnKind && !a.history:
		return nil
	case len(items) == 0 && !p.store.marks.Buried(record.ID):
		a.tombstones = append(a.tombstones, state.Tombstone{ID: record.ID})
	}
	a.bases[key] = remote.Gone
	for _, here := range p.catalog.LoadAll(items) {
		switch {
		case record.Kind == remote.TurnKind && here.Turn != nil:
			// Its notes stay. If they went with it, their own deletions follow.
			a.doomed = append(a.doomed, here.Item)
		case record.Kind == remote.NoteKind && here.Folder == p.NotesDir():
			if ours := a.side(*here.Note); remote.Reworded(a.base(key, ours), ours.Fingerprint) {
				a.rescue(ours.Note, true)
			}
			kin, err := p.withKin([]index.Item{here.Item})
			if err != nil {
				return err
			}
			a.doomed = append(append(a.doomed, here.Item), slices.DeleteFunc(kin, func(item index.Item) bool { return item.Shelf != index.Turns })...)
		}
	}
	return nil
}

func (a *arrival) apply(ctx context.Context, synced *Synced) error {
	p := a.project
	if len(a.notes) > 0 {
		if err := a.journal.Record(a.intent); err != nil {
			return err
		}
	}
	for _, n := range slices.Concat(a.rescued, a.notes) {
		if err := n.Write(); err != nil {
			return err
		}
	}
	for _, c := range a.conflicts {
		p.log(state.Event{Kind: state.Kept, Items: []state.Mention{{ID: c.Copy, Why: fmt.Sprintf("its text, since %s was changed on two machines", c.ID)}}})
	}
	slices.SortFunc(a.doomed, func(a, b index.Item) int { return cmp.Compare(a.Doc, b.Doc) })
	var erased Erased
	err := errors.Join(p.store.marks.Tie(a.origins...), p.store.marks.Bury(a.tombstones...))
	if err == nil && len(a.doomed) > 0 {
		err = p.eraseExactly(slices.Compact(a.doomed), &erased)
	}
	var fresh []history.Turn
	if err == nil && len(a.turns) > 0 {
		// A turn that was sent a second time comes late.
		slices.SortStableFunc(a.turns, func(a, b history.Turn) int { return a.Time.Compare(b.Time) })
		fresh, err = p.keep(ctx, a.turns)
	}
	if err != nil {
		return err
	}
	got := &synced.Received
	got.Notes, got.Turns, got.Deletions = got.Notes+len(a.notes), got.Turns+len(fresh), got.Deletions+len(erased.Notes)+len(erased.Turns)
	synced.Conflicts, synced.Warnings = append(synced.Conflicts, a.conflicts...), append(synced.Warnings, a.warnings...)
	return nil
}
