package store

import (
	"context"
	"errors"
	"maps"
	"os"
	"slices"

	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/store/index"
	"github.com/remora/remora/internal/system/project"
)

// EraseProject erases all of a project's own notes and history, and its end users', and forgets its documents and commits.
// No import brings any of it back. unlink is first told of each, since what others share through a remote is not this machine's to erase.
func (s *Store) EraseProject(ctx context.Context, p Project, unlink func(project string) error) (Erased, error) {
	if err := s.checkUnconfigured(p); err != nil {
		return Erased{}, err
	}
	if err := unlink(p.Name); err != nil {
		return Erased{}, err
	}
	var erased Erased
	for _, other := range s.Projects() {
		if project.Parent(other.Name) != p.Name {
			continue
		}
		theirs, err := s.EraseProject(ctx, other, unlink)
		if erased.Add(theirs); err != nil {
			return erased, err
		}
	}
	own, err := Write(ctx, s, p, (*Update).eraseAll)
	if erased.Add(own); err != nil {
		return erased, err
	}
	return erased, s.reconciler(p).locked(ctx, func() error {
		return errors.Join(s.removeCaches(p), s.places.PutFollowed(p, nil), os.RemoveAll(p.Path("")))
	})
}

func (u *Update) eraseAll() (erased Erased, err error) {
	sessions := map[string]bool{}
	for _, m := range u.store.Inbox.Messages() {
		if m.Project == u.Project.Name {
			sessions[m.Session], err = true, errors.Join(err, m.Done())
		}
	}
	groups, failure := u.Sittings()
	for _, group := range groups {
		sessions[group.Name] = true
	}
	turns, unlisted := u.ItemsOf(groups...)
	groups, unread := u.Index().LatestGroups(index.Notes, -1)
	notes, lost := u.ItemsOf(groups...)
	if err := errors.Join(err, failure, unlisted, unread, lost, u.ForbidSessions(slices.Collect(maps.Keys(sessions))...)); err != nil {
		return erased, err
	}
	if err := u.prune(turns); err != nil {
		return erased, err
	}
	erased, err = u.Erase(slices.DeleteFunc(notes, func(item index.Item) bool { return item.Folder != u.Project.NotesDir(memory.Personal) }))
	for _, turn := range turns {
		erased.Turns = append(erased.Turns, turn.ID)
	}
	return erased, err
}

// removeCaches deletes all that was derived from a project's files and repository. The caller holds the lock.
func (s *Store) removeCaches(p Project) error {
	return errors.Join(s.catalog.Close(), index.Remove(p.IndexPath()), p.GitCache().Remove(), os.RemoveAll(p.WorkCache()), os.RemoveAll(p.SyncCache()))
}
