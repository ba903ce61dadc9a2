package edit

import (
	"context"
	"fmt"

	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/store"
	"github.com/remora/remora/internal/text/reason"
)

// Move makes one of the user's own notes global, or gives a global one to the project p. It gets a new id, and the original stays
// as superseded: other projects and machines would take a file that had gone from its folder for a deletion.
func Move(ctx context.Context, s *store.Store, p store.Project, id string, to memory.Scope) (store.Note, error) {
	found, err := s.Find(ctx, p, id)
	if err != nil {
		return store.Note{}, err
	}
	return store.Write(ctx, s, found.Project, func(u *store.Update) (store.Note, error) {
		old, err := u.FindNote(found.ID)
		switch {
		case err != nil || old.Scope == to:
			return old, err
		case old.Scope == memory.Team:
			return old, fmt.Errorf("%s is the team's; copy it with `remora add`", old.ID)
		case old.Status != memory.Active || old.Problem != "":
			return old, fmt.Errorf("%s is not in use, or needs mending; see `remora view %[1]s`", old.ID)
		}
		draft := old.Note
		draft.ID, draft.Path, draft.Supersedes, draft.ConflictsWith = "", "", nil, nil
		moved, err := AddIn(u, to, draft, reason.ByHand)
		if err != nil {
			return old, err
		}
		for _, turn := range u.Origins().TurnsOf(old.ID) {
			if err := u.LinkNote(moved.ID, memory.Turn{Key: turn}); err != nil {
				return old, err
			}
		}
		return moved.Note, u.RetireNote(old.Note, reason.With(reason.ReplacedBy, moved.ID))
	})
}
