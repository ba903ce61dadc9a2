package memory

import (
	"slices"
	"strings"
	"time"

	"github.com/remora/remora/internal/history"
	"github.com/remora/remora/internal/state"
)

// Some hosts tell a hook nothing from which a turn's key could be derived. What was heard in such
// a hook is matched with the transcript's copy by its session and its words.

func heardKey(turn history.Turn) string {
	return history.NewKey(turn.Host, "heard", turn.Session, string(turn.Role), strings.Join(strings.Fields(turn.Text), " "))
}

// standIn is what a prompt's notes are tied to until its key is known.
func standIn(prompt history.Turn) string { return history.NewKey(heardKey(prompt), "notes") }

// tieHeard leaves a keyless prompt's notes for inherit.
func (l Live) tieHeard(prompt history.Turn, kept []captured) error {
	if prompt.Key != "" || len(kept) == 0 {
		return nil
	}
	prompt, _ = l.Project.store.storable(prompt) // as its copy will be met
	var origins []state.Origin
	for _, c := range kept {
		if !c.withheld {
			origins = append(origins, state.Origin{Turn: standIn(prompt), Note: c.note.ID, Provisional: true})
		}
	}
	return l.Project.store.marks.Tie(origins...)
}

// reconcile gives keys to the turns of a session that had no transcript, drops their copies
// should one turn up, and calls inherit. It needs the write lock.
func (p *Project) reconcile(turns []history.Turn) ([]history.Turn, error) {
	if !slices.ContainsFunc(turns, func(turn history.Turn) bool { return turn.Host != "" }) {
		return turns, nil
	}
	keys := make([]string, len(turns))
	for i, turn := range turns {
		keys[i] = heardKey(turn)
	}
	known, err := p.catalog.Index().Known(keys)
	if err != nil {
		return nil, err
	}
	var rest []history.Turn
	for i, turn := range turns {
		heard := known[keys[i]] || p.store.marks.Buried(keys[i])
		if turn.Key == "" {
			if turn.Key = keys[i]; heard {
				if turn.Key, err = p.repeatKey(turn); err != nil {
					return nil, err
				}
			}
			turn.ID = turn.Key
		} else if heard {
			continue
		}
		rest = append(rest, turn)
	}
	return p.store.inherit(rest)
}

// repeatKey is for words that the session has already. They were said again, and get a key
// of their own, unless the time is the same too: a killed worker leaves its message in the inbox.
func (p *Project) repeatKey(turn history.Turn) (string, error) {
	items, err := p.catalog.Index().ItemsByID(turn.Key, 1)
	for _, first := range p.catalog.LoadAll(items) {
		if first.ID == turn.Key && first.Turn.Time.Equal(turn.Time) {
			return turn.Key, err
		}
	}
	return history.NewKey(turn.Key, turn.Time.Format(time.RFC3339Nano)), err
}

// inherit ties prompts to the notes that a hook took from them, so that they are not captured again.
// Where those notes have been deleted meanwhile, it does as Delete would have: the prompt goes, and its answers are muted.
func (s *Store) inherit(turns []history.Turn) (rest []history.Turn, err error) {
	marks := s.marks
	if err := marks.Load(); err != nil {
		return nil, err
	}
	var origins []state.Origin
	var tombstones []state.Tombstone
	muted := map[string]string{} // a deleted note, by the session whose last prompt stated it
	for _, turn := range turns {
		var notes []string
		if turn.Role == history.User && turn.Host != "" && len(marks.NotesFrom(turn.Key)) == 0 {
			notes = marks.NotesFrom(standIn(turn))
		}
		switch alive := slices.DeleteFunc(slices.Clone(notes), marks.Buried); {
		case len(notes) > 0 && len(alive) == 0:
			if !marks.Buried(turn.Key) {
				tombstones = append(tombstones, state.Tombstone{ID: turn.Key})
			}
			muted[turn.Session] = notes[0]
			continue
		case turn.Role == history.User:
			delete(muted, turn.Session)
			for _, id := range alive {
				origins = append(origins, state.Origin{Turn: turn.Key, Note: id})
			}
		case muted[turn.Session] != "":
			origins = append(origins, state.Origin{Turn: turn.Key, Note: muted[turn.Session]})
		}
		rest = append(rest, turn)
	}
	if err := marks.Bury(tombstones...); err != nil {
		return nil, err
	}
	if err := marks.Tie(origins...); err != nil {
		return nil, err
	}
	return rest, marks.Load()
}

// heed leaves out the turns that no hook has vouched for: a shared transcript has group chats too.
func (im Import) heed(turns []history.Turn) []history.Turn {
	if im.heeded == "" {
		return turns
	}
	return slices.DeleteFunc(slices.Clone(turns), func(turn history.Turn) bool { return turn.Session != im.heeded })
}
