package database

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/share/remote"
	"github.com/remora/remora/internal/store"
	"github.com/remora/remora/internal/store/index"
	"github.com/remora/remora/internal/store/note"
)

const maxSharedID = 200

// change is a change that the database lacks. With neither a note nor a turn, it is a deletion.
type change struct {
	key, fingerprint string
	note             *memory.Note
	turn             *index.Item
}

// pending is what the database lacks.
type pending struct {
	changes  []change
	warnings []string
}

// due lists deletions first, which the user least wants to wait, and notes before the turns that stated them.
func (r *replica) due(ctx context.Context, withTurns bool) (pending, error) {
	return store.Read(ctx, r.Store, r.Project, func(here *store.View) (pending, error) {
		due, present, err := r.dueNotes()
		if err != nil {
			return due, err
		}
		deletions, missing := r.dueDeletions(here, present)
		if missing > 0 {
			due.warnings = append(due.warnings, store.MissingError(missing).Error())
		}
		var turns []change
		if withTurns {
			turns, err = r.dueTurns(here)
		}
		due.changes = slices.Concat(deletions, due.changes, turns)
		return due, err
	})
}

// dueNotes also returns the key of every note that has a file.
func (r *replica) dueNotes() (due pending, present map[string]bool, err error) {
	files, err := r.notes.Files()
	if err != nil {
		return due, nil, err
	}
	present = make(map[string]bool, len(files))
	for _, file := range files {
		// A second file with the same id is read, to be warned of.
		if known := r.notes.Reading(file); known.Matches(r.journal.Bases[known.Key]) && !present[known.Key] {
			present[known.Key] = true
			continue
		}
		n, err := note.Read(file.Path)
		if err == nil && n.Text == "" {
			continue
		}
		sent, allowed := r.Store.Privacy.Outgoing(n)
		key, fingerprint := remote.NoteKey(n.ID), fingerprintOf(sent)
		switch {
		case err != nil:
		case present[key]:
			err = errors.New("another file has the same id")
		case fingerprint != r.journal.Bases[key] && n.Status != memory.Review:
			if err = r.checkSendable(n, allowed); err == nil {
				due.changes = append(due.changes, change{key: key, fingerprint: fingerprint, note: &sent})
			}
		}
		if present[key] = true; err != nil {
			due.warnings = append(due.warnings, fmt.Sprintf("%s is not shared: %v", file.Path, err))
		} else if allowed {
			r.notes.Remember(file, key, fingerprint)
		}
	}
	r.notes.Save(files)
	return due, present, nil
}

// checkSendable is told whether the privacy rules allow the note.
func (r *replica) checkSendable(n memory.Note, allowed bool) error {
	switch {
	case r.journal.Bases[remote.NoteKey(n.ID)] == withheld:
		return errors.New("the database has a newer version, which this machine's privacy settings keep out")
	case n.Problem != "":
		return errors.New(n.Problem)
	case len(n.ID) > maxSharedID || strings.ContainsFunc(n.ID, unicode.IsControl):
		return fmt.Errorf("an id has up to %d bytes, on one line", maxSharedID)
	case !allowed:
		return fmt.Errorf("it holds one of privacy.words, nothing but private text, or more than %d KiB", memory.MaxNoteBytes>>10)
	}
	return nil
}

// dueDeletions goes by tombstones. What is merely absent may have been pruned, or be on a disk that is not mounted.
func (r *replica) dueDeletions(here *store.View, present map[string]bool) (due []change, missing int) {
	var absent []string
	for key, base := range r.journal.Bases {
		if kind, id := remote.SplitKey(key); base != gone && !present[key] && (kind == remote.NoteKind || here.Tombstones().Has(id)) {
			absent = append(absent, key)
		}
	}
	for _, key := range slices.Sorted(slices.Values(absent)) {
		switch _, id := remote.SplitKey(key); {
		case here.ByID(id).Note != nil: // moved to another scope
		case here.Tombstones().Has(id):
			due = append(due, change{key: key, fingerprint: gone})
		case r.journal.Bases[key] != withheld && !r.Store.Joined(r.Project, id):
			missing++
		}
	}
	return due, missing
}

// dueTurns has those that lost sentences even when history is no longer shared, if the database has them.
func (r *replica) dueTurns(here *store.View) (due []change, err error) {
	struck, err := here.Index().Labelled(index.Turns, index.StruckLabel)
	seen := map[string]bool{}
	consider := func(item index.Item, fingerprint string) {
		key := remote.TurnKey(item.ID)
		base := r.journal.Bases[key]
		if base != fingerprint && !seen[key] && !here.Tombstones().Has(item.ID) && (r.History || base != "" && base != gone) {
			if _, ok := r.outgoingTurn(here, item); ok {
				due = append(due, change{key: key, fingerprint: fingerprint, turn: &item})
			}
		}
		seen[key] = true
	}
	for _, record := range here.LoadAll(struck) {
		consider(record.Item, turnFingerprint(r.withNotes(here, *record.Turn)))
	}
	if !r.History || err != nil {
		return due, err
	}
	groups, err := here.Index().LatestGroups(index.Turns, -1)
	for _, group := range slices.Backward(groups) {
		items, err := here.Index().ItemsOfGroup(group)
		if err != nil {
			return nil, err
		}
		for _, item := range items {
			consider(item, turnFingerprint(remote.Turn{Notes: here.Origins().NotesFrom(item.ID)}))
		}
	}
	return due, err
}

// withNotes returns a turn as it would be sent.
func (r *replica) withNotes(here *store.View, turn memory.Turn) remote.Turn {
	turn, _ = r.Store.Privacy.Turn(turn)
	return remote.Turn{Turn: turn, Notes: memory.Union(here.Origins().NotesFrom(turn.Key))}
}

// outgoingTurn applies the privacy rules again, since they may have changed.
func (r *replica) outgoingTurn(here *store.View, item index.Item) (remote.Turn, bool) {
	record, err := here.Load(item)
	if err != nil {
		return remote.Turn{}, false
	}
	turn, ok := r.Store.Privacy.Turn(*record.Turn)
	return remote.Turn{Turn: turn, Notes: memory.Union(here.Origins().NotesFrom(item.ID))}, ok && !turn.Ignored()
}
