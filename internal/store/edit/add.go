// Package edit holds the changes that a user asks of the store by name: add, amend, delete and share.
package edit

import (
	"context"
	"errors"
	"fmt"

	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/store"
	"github.com/remora/remora/internal/store/eventlog"
	"github.com/remora/remora/internal/text/reason"
)

// Added is a note that was asked for.
type Added struct {
	store.Note
	// Fresh is false if its scope had the same text already. That note has then gained what was new.
	Fresh bool `json:"-"`
}

// Add stores a draft: its Text, and any of Kind, Tags, Pinned, Files, Commands, Enforce and Supersedes. why is for the log.
func Add(ctx context.Context, s *store.Store, p store.Project, scope memory.Scope, draft memory.Note, why string) (Added, error) {
	return store.Write(ctx, s, p, func(u *store.Update) (Added, error) { return AddIn(u, scope, draft, why) })
}

// AddIn is Add within an update.
func AddIn(u *store.Update, scope memory.Scope, draft memory.Note, why string) (added Added, err error) {
	if err := checkGuard(draft); err != nil {
		return added, err
	}
	if draft, err = u.Admit(draft); err != nil {
		return added, err
	}
	replaced, err := predecessors(u.View, scope, draft.Supersedes)
	if err != nil {
		return added, err
	}
	draft.Supersedes = nil
	for _, old := range replaced {
		draft.Supersedes = append(draft.Supersedes, old.ID)
	}
	known, err := u.Duplicate(draft.Text, scope)
	switch {
	case err != nil:
	case known != nil:
		added.Note, err = u.PutNote(known.WithLabelsOf(draft))
	default:
		added.Fresh = true
		added.Note, err = u.CreateNote(scope, draft)
	}
	if err != nil {
		return added, err
	}
	if added.Fresh {
		u.Log(eventlog.Event{Kind: eventlog.Kept, Items: []eventlog.Mention{{ID: added.ID, Why: why}}})
	}
	// The store retires other notes by itself, but only a command may write into the repository.
	for _, old := range replaced {
		if scope == memory.Team && old.ID != added.ID {
			err = errors.Join(err, u.RetireNote(old.Note, reason.With(reason.ReplacedBy, added.ID)))
		}
	}
	return added, err
}

func predecessors(v *store.View, scope memory.Scope, ids []string) (notes []store.Note, err error) {
	for _, id := range ids {
		old, err := v.FindNote(id)
		if err != nil {
			return nil, err
		}
		if (old.Scope == memory.Team) != (scope == memory.Team) {
			return nil, fmt.Errorf("a team note and one of your own cannot supersede each other, and %s is a %s note", old.ID, old.Scope)
		}
		notes = append(notes, old)
	}
	return notes, nil
}

// GiveToTeam shares one of the user's own notes. The original stays as superseded,
// so that it can be restored if the team turns the note down.
func GiveToTeam(ctx context.Context, s *store.Store, p store.Project, id string) (store.Note, error) {
	return store.Write(ctx, s, p, func(u *store.Update) (store.Note, error) {
		own, err := u.FindNote(id)
		switch {
		case err != nil:
			return own, err
		case own.Scope == memory.Team:
			return own, fmt.Errorf("%s is the team's already", own.ID)
		case own.Scope == memory.Global:
			return own, fmt.Errorf("%s serves all your projects; copy it with `remora add --team`", own.ID)
		case own.Status != memory.Active || own.Problem != "":
			return own, fmt.Errorf("%s is not in use, or needs mending; see `remora view %[1]s`", own.ID)
		}
		// Its source and its predecessors mean nothing on another machine.
		draft := memory.Note{Text: own.Text, Kind: own.Kind, Tags: own.Tags, Files: own.Files, Commands: own.Commands, Enforce: own.Enforce, Pinned: own.Pinned}
		if !u.Tombstones().HasTextSince(own.Text, own.Created) {
			draft.Created = own.Created // or else sharing it is saying it anew
		}
		shared, err := AddIn(u, memory.Team, draft, reason.ByHand)
		if err != nil {
			return own, err
		}
		return shared.Note, u.RetireNote(own.Note, reason.With(reason.GivenToTeam, shared.ID))
	})
}
