package intake

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/store"
	"github.com/remora/remora/internal/system/git"
	"github.com/remora/remora/internal/system/ident"
	"github.com/remora/remora/internal/system/state"
	"github.com/remora/remora/internal/text/analyze"
	"github.com/remora/remora/internal/text/reason"
)

// CopyMemos is the job that keeps notes in step with the agents' own memories, so that each agent gets the others'.
func (in Intake) CopyMemos() memory.Job {
	return memory.Once(func(ctx context.Context) error {
		_, err := in.ReadMemos(ctx, in.Store.Projects()...)
		return err
	})
}

// ReadMemos does that for some projects and for the global notes, and counts the new notes.
func (in Intake) ReadMemos(ctx context.Context, projects ...store.Project) (notes int, err error) {
	projects = slices.DeleteFunc(slices.Clone(projects), func(p store.Project) bool {
		return !in.Settings.Memories || p.Root == "" || in.Store.Privacy.Excluded(p.Root) || in.Store.Pauses.Paused(p.Name)
	})
	for i, p := range projects {
		checkouts := map[memory.Scope]string{memory.Personal: cmp.Or(git.Locate(p.Root).Main, p.Root)}
		if i == 0 {
			checkouts[memory.Global] = ""
		}
		for scope, checkout := range checkouts {
			for host, memos := range in.AgentMemos(checkout) {
				added, failure := in.copyMemos(ctx, p, scope, in.Store.State.Keyed("memos", host, checkout), draftsOf(host, memos))
				notes, err = notes+added, errors.Join(err, failure)
			}
		}
	}
	return notes, err
}

// draftsOf names each note by its text, so that one which the user has edited or deleted is not copied again.
func draftsOf(host string, memos []memory.Memo) (drafts []memory.Note) {
	for _, memo := range memos {
		if len(memo.Text) <= memory.MaxNoteBytes && len(analyze.Terms(analyze.Clip(memo.Text, 200))) > 1 {
			drafts = append(drafts, memory.Note{ID: ident.Derive(memory.NoteIDLength, host, memo.Text), Text: memo.Text, Kind: cmp.Or(memo.Kind, memory.Fact),
				By: memory.ByAgent, Source: memory.MemoSource(host, memo.Name), Created: memo.Time.Truncate(time.Second)})
		}
	}
	return drafts
}

// copied lists the notes that one memory gave this machine when it was last read.
type copied struct {
	Notes []string `json:"notes"`
}

func (in Intake) copyMemos(ctx context.Context, p store.Project, scope memory.Scope, path string, drafts []memory.Note) (added int, err error) {
	var now copied
	for i := range drafts {
		if scope != memory.Global {
			drafts[i].ID = ident.Derive(memory.NoteIDLength, p.Name, drafts[i].ID)
		}
		now.Notes = append(now.Notes, drafts[i].ID)
	}
	// A memory that seems empty is likelier out of reach than wiped.
	before, _ := state.Get[copied](path)
	if len(drafts) == 0 || slices.Equal(before.Notes, now.Notes) {
		return 0, nil
	}
	err = in.Store.Update(ctx, p, func(u *store.Update) error {
		texts := map[string]bool{}
		for _, draft := range drafts {
			known, err := u.Duplicate(draft.Text, scope)
			if texts[draft.Text] = true; err == nil && known == nil && !u.Tombstones().HasTextSince(draft.Text, time.Time{}) {
				if _, err = u.CreateNote(scope, draft); err == nil {
					added++
				}
			}
			if err != nil && !errors.Is(err, store.ErrExists) && !errors.Is(err, store.ErrDeleted) && !errors.Is(err, store.ErrRefused) {
				return err
			}
		}
		for _, id := range before.Notes {
			n := u.ByID(id).Note
			if n == nil || slices.Contains(now.Notes, id) || texts[n.Text] || n.Status != memory.Active || n.By != memory.ByAgent || n.Pinned || n.Enforce || n.IsRule() {
				continue
			}
			if err := u.RetireNote(*n, reason.MemoGone); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return added, err
	}
	return added, state.Put(path, now)
}
