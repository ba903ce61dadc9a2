package store

import (
	"errors"
	"slices"
	"strings"

	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/store/eventlog"
	"github.com/remora/remora/internal/system/disk"
	"github.com/remora/remora/internal/text/reason"
)

// disown takes back what was learned from prompts that a hook took for the person's. It drops
// a notice whose key is that of another text, since a notice can share an exchange with a real prompt.
func (u *Update) disown(turns []memory.Turn) (rest []memory.Turn, err error) {
	var keys, guessed []string
	for _, turn := range turns {
		if turn.Role != memory.User || turn.Author == memory.Person {
			rest = append(rest, turn)
			continue
		}
		stored := u.ByID(turn.Key).Turn
		sameExchange := turn.Via == memory.Notice || turn.Via == memory.Retry
		switch {
		case sameExchange && stored != nil && !strings.Contains(stored.Text, turn.Text):
			continue
		case stored != nil && stored.Guessed:
			guessed = append(guessed, turn.Key)
		case stored == nil || stored.Author == memory.Person:
			keys = append(keys, turn.Key)
		}
		rest = append(rest, turn)
	}
	return rest, errors.Join(u.takeBack(keys, false), u.takeBack(guessed, true))
}

// takeBack undoes the notes that only these turns stated, and restores what those superseded.
// With hold, as for notes that the user has long had, they wait for review and are not erased.
func (u *Update) takeBack(keys []string, hold bool) error {
	done := map[string]bool{}
	for _, key := range keys {
		for _, id := range u.Origins().NotesFrom(key) {
			n := u.ByID(id).Note
			if n == nil || done[id] || n.Pinned || n.Status == memory.Review && hold || !strings.Contains(n.Source, "/") ||
				slices.ContainsFunc(u.Origins().TurnsOf(id), func(other string) bool { return !slices.Contains(keys, other) && !u.Tombstones().Has(other) }) {
				continue
			}
			done[id] = true
			if err := u.undoNote(*n, hold); err != nil {
				return err
			}
		}
	}
	return nil
}

func (u *Update) undoNote(n memory.Note, hold bool) (err error) {
	replaced, wasActive := n.Supersedes, n.Status == memory.Active
	switch {
	case hold && wasActive:
		n.Status, n.Supersedes = memory.Review, nil
		_, err = u.PutNote(n)
	case hold:
		return nil
	default:
		// No digest: the same words, from the person, would be theirs to say.
		if err = u.Forbid(n.ID); err == nil {
			err = disk.Remove(n.Path)
		}
	}
	for _, id := range replaced {
		if old := u.ByID(id).Note; err == nil && wasActive && old != nil && old.Status == memory.Superseded {
			old.Status = memory.Active
			_, err = u.PutNote(*old)
		}
	}
	u.Log(eventlog.Event{Kind: eventlog.Superseded, Items: []eventlog.Mention{{ID: n.ID, Why: reason.TakenBack}}})
	return err
}

// Rewind erases turns that the person took back, with the notes that only they stated. sessions
// says in which each key was rewound: a fork shares its parent's turns, and does not take them back for it.
func (u *Update) Rewind(keys []string, sessions map[string]string) error {
	keys = slices.DeleteFunc(slices.Clone(keys), func(key string) bool {
		stored := u.ByID(key).Turn
		return u.Tombstones().Has(key) || stored != nil && stored.Session != sessions[key]
	})
	items, err := u.Index().ItemsWithIDs(keys)
	if err != nil || len(keys) == 0 {
		return err
	}
	guessed := slices.ContainsFunc(u.LoadAll(items), func(r Record) bool { return r.Turn != nil && r.Turn.Guessed })
	if err := u.takeBack(keys, guessed); err != nil {
		return err
	}
	if err := errors.Join(u.hideAnswers(items), u.Forbid(keys...)); err != nil {
		return err
	}
	return errors.Join(u.removeTurns(items), u.clearInbox())
}
