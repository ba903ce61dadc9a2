package store

import (
	"errors"
	"slices"

	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/store/index"
	"github.com/remora/remora/internal/store/internal/marks"
	"github.com/remora/remora/internal/system/state"
)

// WordsKey names a prompt by its session and its words, as a hook that is told no id must.
func (s *Store) WordsKey(prompt memory.Turn) string {
	prompt, _ = s.Privacy.Turn(prompt) // as its copy will be met
	return marks.KeyByWords(prompt)
}

// MarkRetry records that the prompt of a session with this WordsKey was a hook's demand to go on, and takes back what was learned from it.
func (u *Update) MarkRetry(session, wordsKey string) error {
	if err := u.store.retriesOf(session).Add(wordsKey); err != nil {
		return err
	}
	u.retries = nil
	items, err := u.SessionTurns(session)
	if err != nil && !errors.Is(err, ErrNotFound) {
		return err
	}
	var again []memory.Turn
	for _, record := range u.LoadAll(slices.DeleteFunc(items, func(item index.Item) bool { return !item.Lead })) {
		if marks.KeyByWords(*record.Turn) == wordsKey {
			again = append(again, *record.Turn)
		}
	}
	if len(again) == 0 {
		return u.takeBack([]string{marks.TemporaryKey(wordsKey)}, false)
	}
	_, err = u.AppendTurns(again...)
	return err
}

func (s *Store) retriesOf(session string) state.Set {
	return state.Set(s.State.Keyed("retries", session))
}

func (u *Update) wasRetry(prompt memory.Turn) bool {
	if u.retries[prompt.Session] == nil {
		keys, _ := u.store.retriesOf(prompt.Session).Load() // at worst, it stays the person's
		u.retries = map[string]map[string]bool{prompt.Session: keys}
	}
	return len(u.retries[prompt.Session]) > 0 && u.retries[prompt.Session][marks.KeyByWords(prompt)]
}
