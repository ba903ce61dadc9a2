package memory

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/remora/remora/internal/config"
	"github.com/remora/remora/internal/disk"
	"github.com/remora/remora/internal/note"
	"github.com/remora/remora/internal/redact"
)

// Change is an edit of one note. What is nil stays as it is.
type Change struct {
	// Revision is that of the copy which the edit was made on. If the note has another by now,
	// the error wraps ErrConflict. Without it, the edit applies to the note as it is.
	Revision string    `json:"revision"`
	Text     *string   `json:"text"`
	Kind     *string   `json:"kind"`
	Tags     *[]string `json:"tags"`
	Pinned   *bool     `json:"pinned"`
	// Activate accepts a held note, or restores a superseded one beside its successor.
	Activate bool `json:"activate"`
}

// Amend changes the note with this id, in whichever project holds it.
func (p *Project) Amend(ctx context.Context, id string, change Change) (amended Note, err error) {
	found, err := p.Find(ctx, id)
	if err != nil {
		return amended, err
	}
	holder := found.Project
	err = holder.write(ctx, func() error {
		now, err := holder.findNote(found.ID)
		if err != nil {
			return err
		}
		if change.Revision != "" && change.Revision != now.Revision {
			return fmt.Errorf("%w; read it again", ErrConflict)
		}
		n, err := p.store.changed(now.Note, change)
		if err != nil {
			return err
		}
		if change.Activate && now.Status == note.Superseded {
			if err := holder.disownSuccessors(now); err != nil {
				return err
			}
		}
		if now.ofTeam() {
			if err := holder.admitToTeam(n); err != nil {
				return err
			}
		}
		amended = holder.place(n)
		return holder.save(n)
	})
	return amended, err
}

// changed applies a change, under the rules that a new note is subject to.
func (s *Store) changed(n note.Note, change Change) (note.Note, error) {
	if n.Problem != "" && change.Text == nil || n.Unmerged() {
		return n, fmt.Errorf("%s: %s; mend it first with `remora edit %s`", n.Path, n.Problem, n.ID)
	}
	if change.Kind != nil {
		n.Kind = strings.TrimSpace(*change.Kind)
	}
	if change.Tags != nil {
		n.Tags = *change.Tags
	}
	if change.Pinned != nil {
		n.Pinned = *change.Pinned
	}
	n = s.admitLabels(n)
	if change.Text != nil && *change.Text != n.Text {
		var err error
		n.Text, n.Problem = *change.Text, ""
		if n, err = s.admit(n); err != nil {
			return n, err
		}
	}
	if change.Activate {
		n.Status = note.Active
	}
	return n, nil
}

// disownSuccessors takes a note out of what others supersede, or the next rebuild would retire it again.
func (p *Project) disownSuccessors(old Note) error {
	projects := []*Project{p}
	if old.Scope == Global {
		projects = p.WithOthers()
	}
	notes, _, err := Notes(projects)
	if err != nil {
		return err
	}
	for _, successor := range notes {
		if slices.Contains(successor.Supersedes, old.ID) && successor.ofTeam() == old.ofTeam() && !successor.Unmerged() {
			successor.Supersedes = without(successor.Supersedes, old.ID)
			if err := p.save(successor.Note); err != nil {
				return err
			}
		}
	}
	return nil
}

func without(ids []string, id string) []string {
	return slices.DeleteFunc(slices.Clone(ids), func(other string) bool { return other == id })
}

// ErrConflict means that a note changed after the copy that an edit was made on.
var ErrConflict = errors.New("the note was changed meanwhile")

// Rewrite replaces the content of a note's file with an edit that was made on before.
func (p *Project) Rewrite(ctx context.Context, path, before, after string) (edited Note, err error) {
	after, action := p.store.screen(redact.Text(after))
	switch text := note.Parse(after).Text; {
	case text == "":
		return edited, errors.New("the note is empty; use `remora delete` to remove it")
	case action == config.Skip:
		return edited, errSensitive
	}
	err = p.write(ctx, func() error {
		if now, err := disk.ReadText(path, note.MaxFileBytes); err != nil || now != before {
			return errors.Join(ErrConflict, err)
		}
		if err := disk.Write(path, []byte(after)); err != nil {
			return err
		}
		n, err := note.Read(path)
		if edited = p.place(n); err == nil && edited.ofTeam() {
			err = p.teamState().Known().Add(edition(n))
		}
		return err
	})
	return edited, err
}
