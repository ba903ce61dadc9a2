package store

import (
	"errors"
	"maps"
	"slices"

	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/store/index"
	"github.com/remora/remora/internal/store/internal/history"
)

// correct rewrites the stored copies of turns that a fuller reading knows more of, and drops
// the turns without text whose calls others now hold.
func (u *Update) correct(turns []memory.Turn, admitted []Admitted) error {
	fuller := map[string]memory.Turn{}
	for _, turn := range turns {
		if turn.Host != "" && !turn.Guessed {
			fuller[turn.Key] = turn
		}
	}
	if len(fuller) == 0 {
		return nil
	}
	changes := map[string]*memory.Turn{} // nil removes
	for _, a := range admitted {
		if _, kept := fuller[a.turn.Key]; kept && a.Replaces != "" {
			changes[a.Replaces] = nil
		}
	}
	items, err := u.Index().ItemsWithIDs(slices.AppendSeq(slices.Collect(maps.Keys(fuller)), maps.Keys(changes)))
	if err != nil {
		return err
	}
	var changed []index.Item
	guessed := map[string]bool{}
	due := u.store.EnrichmentDue()
	for _, turn := range fuller {
		// Format 1 may hold its own copy of this work, with no guessed turn beside it to show that.
		guessed[turn.Session] = guessed[turn.Session] || due || turn.Text == "" && turn.Prompt == ""
	}
	for _, stored := range u.LoadAll(slices.DeleteFunc(items, func(item index.Item) bool { return item.Shelf != index.Turns })) {
		if turn, ok := fuller[stored.ID]; ok && knowsMore(turn, *stored.Turn) {
			guessed[turn.Session] = guessed[turn.Session] || stored.Turn.Guessed
			turn.Session, turn.ID, turn.Time, turn.Text = stored.Turn.Session, stored.Turn.ID, stored.Turn.Time, stored.Turn.Text
			changes[stored.ID] = &turn
		}
		if _, ok := changes[stored.ID]; ok {
			changed = append(changed, stored.Item)
		}
	}
	outdone, err := u.guessedWork(turns, guessed)
	if err != nil {
		return err
	}
	for _, item := range outdone {
		changes[item.ID], changed = nil, append(changed, item)
	}
	return u.rewriteTurns(changed, changes)
}

func knowsMore(turn, stored memory.Turn) bool {
	outcomes := func(t memory.Turn) (count int) {
		for _, call := range t.Calls {
			if call.Failed || call.Made != "" {
				count++
			}
		}
		return count
	}
	return stored.Guessed || turn.Author != stored.Author && turn.Author != memory.Person || len(turn.Calls) > len(stored.Calls) || outcomes(turn) > outcomes(stored)
}

// guessedWork returns the format 1 turns without text that lie among turns of the given sessions. Their keys cannot be derived again.
func (u *Update) guessedWork(turns []memory.Turn, sessions map[string]bool) (outdone []index.Item, err error) {
	for session, wanted := range sessions {
		if !wanted {
			continue
		}
		own := slices.DeleteFunc(slices.Clone(turns), func(turn memory.Turn) bool { return turn.Session != session })
		items, err := u.SessionTurns(session)
		if err != nil && !errors.Is(err, ErrNotFound) {
			return nil, err
		}
		for _, stored := range u.LoadAll(slices.DeleteFunc(items, func(item index.Item) bool { return item.Lead })) {
			if t := stored.Turn; t.Guessed && t.Text == "" && !t.Time.Before(own[0].Time) && !t.Time.After(own[len(own)-1].Time) {
				outdone = append(outdone, stored.Item)
			}
		}
	}
	return outdone, nil
}

// rewriteTurns applies changes to the files that hold items. A nil turn is removed.
func (u *Update) rewriteTurns(items []index.Item, changes map[string]*memory.Turn) error {
	files := map[string]bool{}
	for _, item := range items {
		files[item.Path] = true
	}
	u.store.catalog.CloseFiles() // Windows cannot replace a file that is open
	for path := range files {
		if err := history.Rewrite(path, changes); err != nil {
			return err
		}
	}
	return nil
}
