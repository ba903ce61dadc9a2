package share

import (
	"context"
	"errors"
	"time"

	"github.com/remora/remora/internal/share/database"
	"github.com/remora/remora/internal/share/remote"
	"github.com/remora/remora/internal/store"
	"github.com/remora/remora/internal/store/eventlog"
	"github.com/remora/remora/internal/store/privacy"
	"github.com/remora/remora/internal/system/disk"
)

// Remote is one project's place.
type Remote struct {
	// Name is a service's name for the project, or a database's address.
	Name    string
	Project store.Project

	remotes Remotes
	link    Link
	peer    remote.Peer
}

// Linked reports whether the project has been synced with this remote, and has not left it.
func (r *Remote) Linked() bool { return r.link == r.remotes.Links.Of(r.Project.Name) }

// IsDatabase reports whether other machines' changes come back from the remote.
func (r *Remote) IsDatabase() bool { return r.link.Database != "" }

// ShareHistory says whether turns are exchanged too. The next Sync makes that last.
func (r *Remote) ShareHistory(shared bool) error {
	d, ok := r.peer.(*database.Peer)
	if !ok {
		return errors.New("history is never sent to Supermemory; --history needs remote.kind postgres")
	}
	r.link.History = shared
	d.ShareHistory(shared)
	return nil
}

// exclusively shuts out the project's other syncs.
func (r *Remote) exclusively(ctx context.Context, work func(*remote.Synced) error) (remote.Synced, error) {
	const patience = 30 * time.Minute
	synced := remote.Synced{Pushed: remote.Pushed{Warnings: []string{}}, Conflicts: []remote.Clash{}}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	unlock, err := disk.Lock(ctx, r.peer.LockPath())
	if err != nil {
		return synced, err
	}
	defer unlock()
	defer r.remotes.Store.ListOnce()()
	err = work(&synced)
	return synced, err
}

// Sync sends what has changed here and, from a database, takes in what has changed elsewhere.
// The project stays linked from then on.
func (r *Remote) Sync(ctx context.Context, progress func(done, total int64)) (remote.Synced, error) {
	synced, err := r.exclusively(ctx, func(synced *remote.Synced) error {
		if err := errors.Join(r.remotes.Links.put(r.Project.Name, r.link), r.Project.Create()); err != nil {
			return err
		}
		return r.peer.Sync(ctx, synced, progress)
	})
	r.remotes.Store.Log.Report(eventlog.Uploading(r.Project.Name), err)
	return synced, err
}

// Pull brings down all that the remote has and the project lacks. It changes
// nothing there, and doing it twice changes nothing here.
func (r *Remote) Pull(ctx context.Context, progress func(done, total int64)) (remote.Synced, error) {
	return r.exclusively(ctx, func(synced *remote.Synced) error { return r.peer.Pull(ctx, synced, progress) })
}

// Leave ends the link. What the remote has stays there.
func (r *Remote) Leave() error {
	r.remotes.Store.Log.Report(eventlog.Uploading(r.Project.Name), nil)
	return r.remotes.Links.Remove(r.Project.Name)
}

// Waiting counts the changes that have not been sent, and uses no network.
func (r *Remote) Waiting(ctx context.Context) (int, error) {
	defer r.remotes.Store.ListOnce()()
	return r.peer.Waiting(ctx)
}

// Find returns the remote's answer to a query or, for no text, its profile. It leaves out what is out of date or may not be kept here.
func (r *Remote) Find(ctx context.Context, query remote.Query) (current []remote.Fact, err error) {
	s := r.remotes.Store
	defer s.ListOnce()()
	query.Text = s.Privacy.Mask(privacy.Scrub(query.Text))
	facts, err := r.peer.Find(ctx, query)
	if err != nil {
		return nil, err
	}
	tombstones, err := s.Tombstones()
	if err != nil {
		return nil, err
	}
	for _, fact := range facts {
		var allowed bool
		fact.Text, allowed = s.Privacy.Document(fact.Text)
		if allowed && !fact.Deleted(tombstones) {
			current = append(current, fact)
		}
	}
	return current, nil
}
