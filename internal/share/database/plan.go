package database

import (
	"fmt"
	"slices"

	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/share/postgres"
	"github.com/remora/remora/internal/share/remote"
	"github.com/remora/remora/internal/store"
	"github.com/remora/remora/internal/system/ident"
	"github.com/remora/remora/internal/text/redact"
)

// arrival is all that a page of records does to this machine. It is worked out before any of it is done.
type arrival struct {
	*replica
	here *store.Update
	// intent is recorded before the work, and bases after it.
	intent step
	bases  map[string]string
	// rescued holds the texts that would otherwise be replaced or deleted. A note with no path is new here.
	rescued, notes []memory.Note
	turns          []remote.Turn
	// Some of turns have lost sentences, or have been brought back.
	narrowed, restored []memory.Turn
	deleted            []string
	forbidden          []string
	result             remote.Synced
}

func (a *arrival) plan(record postgres.Record) error {
	if record.Body == "" {
		return a.planDeletion(record)
	}
	item, err := record.Item()
	switch {
	case err != nil:
		a.result.Warnings = append(a.result.Warnings, err.Error())
	case item.Note != nil:
		item.Note.Text, item.Note.Path = item.Text, ""
		a.planNote(record.Key(), *item.Note)
	default:
		a.planTurn(record.Key(), *item.Turn)
	}
	return nil
}

// base allows for a crash while an earlier change of the note was arriving.
func (a *arrival) base(key string, ours side) string {
	return baseAfterCrash(a.journal.Bases[key], a.journal.Arriving[key], ours.Fingerprint)
}

func (a *arrival) planNote(key string, n memory.Note) {
	n, err := a.here.Admit(n)
	if err != nil {
		a.bases[key], a.result.Warnings = withheld, append(a.result.Warnings, fmt.Sprintf("note %s was left in the database: %v", n.ID, err))
		return
	}
	theirs, base := a.sideOf(n), a.journal.Bases[key]
	a.bases[key] = theirs.Fingerprint
	switch ours := a.here.ByID(n.ID); {
	case ours.Note == nil && a.here.Tombstones().Has(n.ID) && base != gone:
		// The deletion made here stands, but was not meant for this text. Its author is told, and keeps it.
		if reworded(base, theirs.Fingerprint) {
			id := overtakenID(n.ID, theirs.Fingerprint)
			a.forbidden, a.bases[remote.NoteKey(id)] = append(a.forbidden, id), "unsent"
		}
	case ours.Note == nil:
		a.write(key, base, theirs, n)
	case a.here.InScope(ours, memory.Personal):
		a.planMerge(key, a.sideOf(*ours.Note), theirs)
	}
}

func (a *arrival) planMerge(key string, ours, theirs side) {
	base := a.base(key, ours)
	merged, conflict := merge(base, ours, theirs)
	switch {
	case conflict:
		merged.ConflictsWith = memory.Union(merged.ConflictsWith, []string{a.rescue(ours.Note, false)})
	case merged.Text != ours.Text && redact.Text(ours.Text) != ours.Text:
		a.rescue(ours.Note, true) // the other machine never saw its private parts
	}
	if fingerprintOf(merged) != fingerprintOf(ours.Note) {
		a.write(key, base, theirs, merged)
	}
}

func (a *arrival) write(key, base string, theirs side, n memory.Note) {
	a.intent.Arriving[key], a.notes = theirs.Fingerprint, append(a.notes, n)
	if base != a.journal.Bases[key] {
		a.intent.Bases[key] = base
	}
}

// rescue keeps a version of a note under another id, which is the same if a crash has it done again.
func (a *arrival) rescue(n memory.Note, held bool) (id string) {
	conflict := remote.Clash{ID: n.ID, Copy: n.ID, Held: held}
	var earlier *memory.Note
	for taken := true; taken; {
		conflict.Copy = ident.Derive(memory.NoteIDLength, conflict.Copy, n.Text, n.Extra)
		earlier = a.here.ByID(conflict.Copy).Note
		taken = a.here.Tombstones().Has(conflict.Copy) || earlier != nil && earlier.Text != n.Text
	}
	n.ID, n.ConflictsWith, a.result.Conflicts = conflict.Copy, []string{n.ID}, append(a.result.Conflicts, conflict)
	if held {
		n.Status, n.ConflictsWith, n.Supersedes = memory.Review, nil, nil
	}
	if earlier == nil {
		a.rescued = append(a.rescued, n)
	}
	return n.ID
}

// planTurn follows a deletion that took sentences of a turn, and a restoration that gave them or the turn back.
func (a *arrival) planTurn(key string, theirs remote.Turn) {
	base, ours := a.journal.Bases[key], a.here.ByID(theirs.Key).Turn
	a.bases[key] = turnFingerprint(theirs)
	switch {
	case base == gone, ours != nil && ours.Struck() && !theirs.Struck() && base == turnFingerprint(a.withNotes(a.here.View, *ours)):
		a.restored = append(a.restored, theirs.Turn)
	case ours != nil && theirs.Struck():
		a.narrowed = append(a.narrowed, theirs.Turn)
	}
	a.turns = append(a.turns, theirs)
}

func (a *arrival) planDeletion(record postgres.Record) error {
	key := record.Key()
	if a.journal.Bases[key] == gone {
		return nil // whatever is here has been put back since
	}
	items, err := a.here.Index().ItemsWithID(record.ID)
	switch {
	case err != nil:
		return err
	case len(items) == 0 && record.Kind == remote.TurnKind && !a.History:
		return nil
	case len(items) == 0:
		a.forbidden = append(a.forbidden, record.ID)
	}
	a.bases[key] = gone
	for _, found := range a.here.LoadAll(items) {
		switch {
		case record.Kind == remote.TurnKind && found.Turn != nil:
			// Its notes stay. If they went with it, their own deletions follow.
			a.deleted = append(a.deleted, found.ID)
		case record.Kind == remote.NoteKind && a.here.InScope(found, memory.Personal):
			if ours := a.sideOf(*found.Note); a.overtaken(key, ours) {
				a.rescue(ours.Note, true)
			}
			a.deleted = append(a.deleted, found.ID)
		}
	}
	return nil
}

// overtakenID names a deletion that is sent just before a note's own, and says that a text of the note was never seen by whoever deleted it.
// It sorts before every id, and so is sent first.
func overtakenID(id, fingerprint string) string {
	return "!" + memory.NewKey(id, wording(fingerprint))
}

// overtaken reports whether a deletion would take a text that was written here, and that its sender had not seen.
func (a *arrival) overtaken(key string, ours side) bool {
	id := overtakenID(ours.ID, ours.Fingerprint)
	unseen := slices.Contains(a.forbidden, id) || a.here.Tombstones().Has(id)
	return reworded(a.base(key, ours), ours.Fingerprint) || unseen && wording(a.journal.Authored[key]) == wording(ours.Fingerprint)
}
