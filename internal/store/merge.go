package store

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/store/index"
	"github.com/remora/remora/internal/store/internal/history"
	"github.com/remora/remora/internal/store/internal/marks"
	"github.com/remora/remora/internal/system/disk"
)

// Merge makes one project part of another, with nothing doubled. Its name and folders lead to the other from then on.
func (s *Store) Merge(ctx context.Context, from, to Project) error {
	if from.Name == to.Name {
		return fmt.Errorf("both names mean %s", s.Title(to.Name))
	}
	if err := s.checkUnconfigured(from); err != nil {
		return err
	}
	return s.merge(ctx, from, to)
}

// ErrConfigured is wrapped by the error for merging or erasing a project that the settings name.
var ErrConfigured = errors.New(`is set up in config.json; take it out of "projects" there first`)

func (s *Store) checkUnconfigured(p Project) error {
	if _, configured := s.options.Projects[p.Name]; configured {
		return fmt.Errorf("%s %w", p.Name, ErrConfigured)
	}
	return nil
}

// merge redirects last, so that one which was cut short can be asked for again.
func (s *Store) merge(ctx context.Context, from, to Project) error {
	err := s.reconciler(to).locked(ctx, func() error {
		// Without its index, the former project cannot mistake the move for a deletion.
		if err := s.removeCaches(from); err != nil {
			return err
		}
		err := errors.Join(disk.MoveAll(from.Path("notes"), to.NotesDir(memory.Personal)), disk.MoveAll(from.HistoryDir(), to.HistoryDir()),
			disk.MoveAll(from.Format1History(), to.Format1History()), s.places.MoveDocuments(from, to), s.Pauses.Move(from.Name, to.Name))
		if s.options.OnMerge != nil {
			err = errors.Join(err, s.options.OnMerge(ctx, from, to))
		}
		return err
	})
	if err != nil {
		return err
	}
	if err := s.Update(ctx, to, func(u *Update) error { return errors.Join(u.joinSameNotes(), history.Deduplicate(to.HistoryDir())) }); err != nil {
		return err
	}
	if err := s.places.Registry.Redirect(ctx, from.Name, to.Name); err != nil {
		return err
	}
	_ = os.Remove(from.Path("")) // only if nothing else is in it
	return nil
}

// joinSameNotes keeps the oldest of the project's notes that say the same and have the same status, with the labels and origins of all.
func (u *Update) joinSameNotes() error {
	u.store.catalog.CloseFiles()
	notes, err := u.Project.PersonalNotes()
	if err != nil {
		return err
	}
	type sameness struct {
		digest int64
		status memory.Status
	}
	kept := map[sameness]memory.Note{}
	var gone []string
	for _, n := range slices.Backward(notes) {
		key := sameness{index.Digest(n.Text), n.Status}
		first, seen := kept[key]
		if !seen || first.Problem != "" || n.Problem != "" || n.Extra != "" && n.Extra != first.Extra {
			kept[key] = n.Note
			continue
		}
		kept[key] = first.WithLabelsOf(n.Note)
		if _, err := u.PutNote(kept[key]); err != nil {
			return err
		}
		for _, turn := range u.Origins().TurnsOf(n.ID) {
			if err := u.LinkNote(first.ID, memory.Turn{Key: turn}); err != nil {
				return err
			}
		}
		if err := u.store.absences(u.Project).Put(marks.Absence{ID: n.ID, Cause: marks.Joined}); err != nil {
			return err
		}
		gone = append(gone, n.Path)
	}
	for _, path := range gone {
		if err := u.store.catalog.Forget(u.Project.NoteSource(memory.Personal), path); err != nil {
			return err
		}
		if err := disk.Remove(path); err != nil {
			return err
		}
	}
	return nil
}
