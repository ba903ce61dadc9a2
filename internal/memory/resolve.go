package memory

import (
	"context"
	"fmt"
	"slices"

	"github.com/remora/remora/internal/note"
	"github.com/remora/remora/internal/state"
)

// Resolve settles a concern that Review found. The notes in keep stay in use, and are not raised again
// until they change. The others are retired, which can be undone. If a note has changed
// since the review, nothing is done and the error wraps ErrConflict.
func (p *Project) Resolve(ctx context.Context, c Concern, keep ...Note) (err error) {
	if c.Kind == Broken {
		return fmt.Errorf("%s: %s; mend it with `remora edit %s`", c.Notes[0].Path, c.Why, c.Notes[0].ID)
	}
	holder := p
	if at := slices.IndexFunc(c.Notes, func(n Note) bool { return n.Project != "" }); at >= 0 {
		if holder, err = p.store.named(c.Notes[at].Project); err != nil {
			return err
		}
	}
	return holder.write(ctx, func() error {
		var kept, dropped []Note
		for _, before := range c.Notes {
			now, err := note.Read(before.Path)
			if err != nil || now.Revision() != before.Revision {
				return fmt.Errorf("%w; review it again", ErrConflict)
			}
			if slices.ContainsFunc(keep, func(n Note) bool { return n.Path == now.Path }) {
				kept = append(kept, holder.place(now))
			} else {
				dropped = append(dropped, holder.place(now))
			}
		}
		return holder.resolve(c, kept, dropped)
	})
}

func (p *Project) resolve(c Concern, kept, dropped []Note) error {
	var dismissals []string
	for i, n := range kept {
		n.Status = note.Active
		for _, other := range c.Notes {
			n.ConflictsWith = without(n.ConflictsWith, other.ID)
		}
		for _, other := range kept[i+1:] {
			n.Supersedes = without(n.Supersedes, other.ID)
			dismissals = append(dismissals, dismissal(Conflict, n, other), dismissal(Duplicate, n, other))
		}
		for _, other := range dropped {
			if i == 0 && other.Scope == n.Scope {
				n.Note = succeed(n.Note, other.Note, c.Kind == Duplicate)
			}
		}
		if n.Note.Revision() != n.Revision {
			if err := p.save(n.Note); err != nil {
				return err
			}
		}
	}
	for _, n := range dropped {
		if err := p.retire(n.Note, "tidied away as "+c.Kind); err != nil {
			return err
		}
	}
	if len(kept) == 1 && (c.Kind == Stale || c.Kind == Unused) {
		dismissals = append(dismissals, c.ID)
	}
	return p.store.State.Dismissed().Add(dismissals...)
}

// succeed has a note take the place of another and, if both say the same, its labels too.
func succeed(n, old note.Note, same bool) note.Note {
	inherited := note.Note{Supersedes: []string{old.ID}}
	if same {
		inherited.Tags, inherited.Files, inherited.Pinned = old.Tags, old.Files, old.Pinned
	}
	return merge(n, inherited)
}

func (p *Project) retire(n note.Note, why string) error {
	n.Status, n.ConflictsWith = note.Superseded, nil
	if err := p.save(n); err != nil {
		return err
	}
	p.log(state.Event{Kind: state.Superseded, Items: []state.Mention{{ID: n.ID, Why: why}}})
	return nil
}
