package store

import (
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/remora/remora/internal/store/index"
	"github.com/remora/remora/internal/store/internal/marks"
)

// Prune erases the history that ended before a time, and returns how many turns that is.
// It takes whole sittings, so no answer loses its prompt. Notes stay, and so do turns that have no date.
func (u *Update) Prune(before time.Time, dryRun bool) (int, error) {
	if before.After(u.store.options.Now()) {
		return 0, errors.New("that time is in the future; give an age such as 180d, or a past date")
	}
	groups, err := u.Sittings()
	if err != nil {
		return 0, err
	}
	turns, err := u.ItemsOf(slices.DeleteFunc(groups, func(g index.Group) bool { return g.First <= 0 || g.Last >= before.Unix() })...)
	keys := map[string]bool{}
	for _, turn := range turns {
		keys[turn.ID] = true
	}
	if err != nil || dryRun || len(keys) == 0 {
		return len(keys), err
	}
	return len(keys), u.prune(turns)
}

// prune erases turns that are too many for tombstones, which hooks read.
func (u *Update) prune(turns []index.Item) error {
	gone := Plan{Turns: turns}.Gone(u.View, nil)
	if err := (marks.Pruned{Dir: u.store.State}).Add(u.store.options.Now(), slices.Collect(maps.Keys(gone.IDs))); err != nil {
		return err
	}
	if err := u.clearCopies(gone); err != nil {
		return err
	}
	return u.removeTurns(turns)
}
