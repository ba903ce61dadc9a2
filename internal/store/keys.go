package store

import (
	"slices"
	"time"

	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/store/internal/marks"
)

// LinkNote records that turns stated a note, so that they are not learned from twice, and go when it is deleted.
func (u *Update) LinkNote(id string, turns ...memory.Turn) error {
	if u.Rehearsal != nil {
		return nil
	}
	var origins []marks.Origin
	for _, turn := range turns {
		if turn.Key != "" {
			origins = append(origins, marks.Origin{Turn: turn.Key, Note: id})
			continue
		}
		turn, _ = u.store.Privacy.Turn(turn) // as its copy will be met
		origins = append(origins, marks.Origin{Turn: marks.TemporaryKey(marks.KeyByWords(turn)), Note: id, Provisional: true})
	}
	return u.store.origins.Add(origins...)
}

// withKeys gives keys to the turns of a session that had no transcript, and drops their copies should one turn up.
func (u *Update) withKeys(turns []memory.Turn) (keyed []memory.Turn, err error) {
	if !slices.ContainsFunc(turns, func(turn memory.Turn) bool { return turn.Host != "" || turn.Key == "" }) {
		return turns, nil
	}
	keys := make([]string, len(turns))
	for i, turn := range turns {
		keys[i] = marks.KeyByWords(turn)
	}
	known, err := u.Index().Known(keys)
	if err != nil {
		return nil, err
	}
	for i, turn := range turns {
		met := known[keys[i]] || u.Tombstones().Has(keys[i])
		switch {
		case turn.Key != "" && met && turn.Key != keys[i], turn.Key == "" && u.TurnDeleted(turn):
			continue
		case turn.Key == "" && met && !u.holdsAt(keys[i], turn.Time):
			turn.Key, turn.ID = marks.KeyOfRepeat(turn), marks.KeyOfRepeat(turn)
		case turn.Key == "":
			turn.Key, turn.ID = keys[i], keys[i]
		}
		keyed = append(keyed, turn)
	}
	return keyed, nil
}

// holdsAt tells a turn that is met again, as when a killed worker left it in the inbox, from words that were said again.
func (u *Update) holdsAt(key string, said time.Time) bool {
	first := u.ByID(key).Turn
	return first != nil && first.Time.Equal(said)
}

// linkToNotes links prompts to the notes that a hook took from them. Where those notes have been
// deleted meanwhile, it does as Erase would have: the prompt goes, and its answers are hidden.
func (u *Update) linkToNotes(turns []memory.Turn) error {
	var origins []marks.Origin
	var tombstones []marks.Tombstone
	hiding := map[string]string{} // a note, by the session whose last prompt stated it and is deleted
	for _, turn := range turns {
		if turn.Role != memory.User {
			if id := hiding[turn.Session]; id != "" {
				origins = append(origins, marks.Origin{Turn: turn.Key, Note: id})
			}
			continue
		}
		delete(hiding, turn.Session)
		notes, deleted := u.Origins().NotesFrom(turn.Key), u.Tombstones().Has(turn.Key)
		if len(notes) == 0 && turn.Host != "" {
			notes = u.Origins().NotesFrom(marks.TemporaryKey(marks.KeyByWords(turn)))
			alive := slices.DeleteFunc(slices.Clone(notes), u.Tombstones().Has)
			for _, id := range alive {
				origins = append(origins, marks.Origin{Turn: turn.Key, Note: id})
			}
			if len(notes) > 0 && len(alive) == 0 && !deleted {
				tombstones, deleted = append(tombstones, marks.Tombstone{ID: turn.Key}), true
			}
		}
		if deleted && len(notes) > 0 {
			hiding[turn.Session] = notes[0]
		}
	}
	if err := u.store.tombstones.Add(tombstones...); err != nil {
		return err
	}
	return u.store.origins.Add(origins...)
}
