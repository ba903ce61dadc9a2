package store

import (
	"context"
	"slices"

	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/store/internal/erasure"
	"github.com/remora/remora/internal/store/internal/history"
	"github.com/remora/remora/internal/store/internal/marks"
)

// Admitted is a turn that has passed the privacy rules. Only Admit makes one.
type Admitted struct {
	turn memory.Turn
	// Replaces is the key of a turn without text that may hold the same calls.
	Replaces string
}

// Turn returns it as history would hold it.
func (a Admitted) Turn() memory.Turn { return a.turn }

// Admit applies the privacy rules and limits to a turn. False means that it may not be kept. It is safe
// for concurrent use, so that an import can admit one batch while another is being written.
func (s *Store) Admit(turn memory.Turn) (Admitted, bool) {
	turn, allowed := s.Privacy.Turn(turn)
	if !allowed {
		return Admitted{}, false
	}
	return Admitted{turn: turn}, true
}

// Appended is what became of some turns. Those that were deleted, refused or ignored are in neither list.
type Appended struct {
	// Held has all that history now holds, with their keys, and Fresh those that it did not before.
	Held, Fresh []memory.Turn
}

// AppendTurns adds to history those of turns that it may hold, and neither has nor has had erased.
// Where it has a copy that knows less, such as a hook's, that is corrected.
func (u *Update) AppendTurns(turns ...memory.Turn) (Appended, error) {
	var admitted []Admitted
	for _, turn := range turns {
		if a, ok := u.store.Admit(turn); ok {
			admitted = append(admitted, a)
		}
	}
	return u.AppendAdmitted(admitted)
}

// AppendAdmitted is AppendTurns for turns that have been admitted already.
func (u *Update) AppendAdmitted(admitted []Admitted) (result Appended, err error) {
	turns, err := u.Sift(admitted)
	if err != nil {
		return result, err
	}
	if err := u.correct(turns, admitted); err != nil {
		return result, err
	}
	result.Held = slices.DeleteFunc(turns, memory.Turn.Ignored)
	result.Fresh, err = u.appendNew(result.Held)
	return result, err
}

func (u *Update) appendNew(turns []memory.Turn) (fresh []memory.Turn, err error) {
	known, err := u.Index().Known(keysOf(turns))
	if err != nil {
		return nil, err
	}
	for _, turn := range turns {
		if !known[turn.Key] {
			known[turn.Key], fresh = true, append(fresh, turn)
		}
	}
	if len(fresh) == 0 {
		return nil, nil
	}
	return fresh, history.Append(u.Project.HistoryDir(), fresh, u.store.options.Now())
}

func keysOf(turns []memory.Turn) []string {
	keys := make([]string, len(turns))
	for i, turn := range turns {
		keys[i] = turn.Key
	}
	return keys
}

// Sift does all that AppendAdmitted does short of keeping the turns. It leaves out those that were deleted or said during
// a pause, gives the rest keys, links them to the notes that they stated, and takes back the notes of those that were not the person's.
func (u *Update) Sift(admitted []Admitted) ([]memory.Turn, error) {
	turns, paused := make([]memory.Turn, 0, len(admitted)), u.store.Pauses.For(u.Project.Name)
	for _, a := range admitted {
		if a.turn.Role != "" && !paused.Cover(a.turn) {
			turns = append(turns, a.turn)
		}
	}
	turns, err := u.withKeys(turns)
	if err == nil {
		err = u.linkToNotes(turns)
	}
	if err != nil {
		return nil, err
	}
	for i, turn := range turns {
		if turn.Role == memory.User && turn.Host != "" && u.wasRetry(turn) {
			turns[i].Author, turns[i].Via = memory.Program, memory.Retry
		}
	}
	if u.Tombstones().Any() {
		held, err := u.Index().Known(keysOf(turns))
		if err != nil {
			return nil, err
		}
		turns = slices.DeleteFunc(u.store.censor().Conversation(turns, held), erasure.Void)
	}
	turns, err = marks.Pruned{Dir: u.store.State}.Filter(slices.DeleteFunc(turns, u.TurnDeleted))
	if err != nil {
		return nil, err
	}
	return u.disown(turns)
}

// WriteTurns is Write for work that only appends turns, and so need not look for notes that were edited in place.
func WriteTurns[T any](ctx context.Context, s *Store, p Project, work func(*Update) (T, error)) (T, error) {
	r := s.reconciler(p)
	r.effort.TrustFolderTimes = true
	return write(ctx, r, work)
}
