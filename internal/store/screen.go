package store

import (
	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/store/internal/erasure"
)

// Screen returns the filter for a project's turns that are copied elsewhere than into history. It applies the privacy
// rules, and takes out what was said during a pause or has been deleted. Turns must come in order.
func (s *Store) Screen(p Project) (func(memory.Turn) (memory.Turn, bool), error) {
	v, paused := s.reconciler(p).view(), s.Pauses.For(p.Name)
	v.Tombstones()
	return func(turn memory.Turn) (memory.Turn, bool) {
		turn, allowed := s.Privacy.Turn(turn)
		allowed = allowed && !paused.Cover(turn) && !v.TurnDeleted(turn)
		turn, _ = s.censor().Strike(turn)
		return turn, allowed && !erasure.Void(turn)
	}, v.Err()
}
