package store

import (
	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/system/state"
)

// JudgedNotes holds the ids of the notes that the judge has passed, as they were made or, for those of format 1, since.
// Those have no quote to show that they are the person's own rules, and their files are left as they are.
func (s *Store) JudgedNotes() state.Set { return state.Set(s.State.Path("judged-notes.jsonl")) }

// IsRule is the note's method of that name, for a note of any format.
func (s *Store) IsRule(n memory.Note) bool {
	if n.IsRule() || !n.Prescribes() || n.By != "" {
		return n.IsRule()
	}
	judged, _ := s.JudgedNotes().Load() // at worst, it is given as background
	return judged[n.ID]
}
