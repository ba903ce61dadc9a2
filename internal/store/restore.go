package store

import (
	"errors"
	"slices"

	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/store/index"
	"github.com/remora/remora/internal/store/internal/erasure"
	"github.com/remora/remora/internal/store/internal/marks"
)

// RestoreTurns adds turns of a backup as they are, and returns how many history gained. They
// pass the privacy rules and, unless undelete is set, leave out all that was deleted since.
func (u *Update) RestoreTurns(given []memory.Turn, undelete bool) (restored int, err error) {
	var turns []memory.Turn
	for _, turn := range given {
		turn, allowed := u.store.Privacy.Turn(turn)
		if !undelete {
			turn, _ = u.store.censor().Strike(turn)
			allowed = allowed && !u.TurnDeleted(turn) && !erasure.Void(turn)
		}
		if allowed && turn.Key != "" && turn.Role != "" {
			turns = append(turns, turn)
		}
	}
	if undelete {
		restored, err = u.undelete(turns)
	} else {
		turns, err = marks.Pruned{Dir: u.store.State}.Filter(turns)
	}
	if err != nil {
		return 0, err
	}
	fresh, err := u.appendNew(turns)
	return restored + len(fresh), err
}

// undelete lifts the tombstones of turns, and makes whole again those that history has in part.
func (u *Update) undelete(turns []memory.Turn) (mended int, err error) {
	var lifted []marks.Tombstone
	given, changes := map[string]memory.Turn{}, map[string]*memory.Turn{}
	for _, turn := range turns {
		_, struck := u.store.censor().Strike(turn)
		for _, sentence := range struck {
			lifted = append(lifted, marks.Tombstone{Digest: index.Digest(sentence), Lifted: true})
		}
		given[turn.Key] = turn
	}
	if err := errors.Join(u.store.tombstones.Add(lifted...), u.store.tombstones.Lift(keysOf(turns)...)); err != nil {
		return 0, err
	}
	items, err := u.Index().Labelled(index.Turns, index.StruckLabel)
	if err != nil {
		return 0, err
	}
	items = slices.DeleteFunc(items, func(item index.Item) bool { return given[item.ID].Key == "" })
	for _, stored := range u.LoadAll(items) {
		if whole := given[stored.ID]; !slices.Equal(whole.Wording(), stored.Turn.Wording()) {
			changes[stored.ID] = &whole
		}
	}
	return len(changes), u.rewriteTurns(items, changes)
}
