// Package database exchanges a project's notes and turns with other machines, through PostgreSQL. The server only puts changes
// in order, and refuses one that was made without seeing an earlier one. So a machine takes in, merges, and then sends.
// Each write, here or there, is announced in the journal first, which lets a sync be cut short anywhere.
package database

import (
	"context"
	"errors"
	"slices"

	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/model"
	"github.com/remora/remora/internal/share/postgres"
	"github.com/remora/remora/internal/share/remote"
	"github.com/remora/remora/internal/store"
	"github.com/remora/remora/internal/system/disk"
	"github.com/remora/remora/internal/system/state"
)

// Options is what a Peer is made of.
type Options struct {
	Store    *store.Store
	Project  store.Project
	State    state.Dir
	Embedder *model.Embedder
	Server   *postgres.Server
	// History says that turns are exchanged too.
	History bool
}

// Peer is a project's place in a database under every name that machines may know it by. Clones are named for their origin, so a
// repository that gains or changes one has several. A machine that knows them all carries each one's changes to the others.
type Peer struct{ replicas []*replica }

// New uses no network.
func New(options Options) *Peer {
	own := options.Project.Name
	now, former := options.Store.SharedNames(options.Project)
	p := &Peer{}
	for _, name := range memory.Union([]string{own}, now, former) {
		r := newReplica(options, name)
		// A name that was made from a folder means nothing elsewhere, and nobody may ever have used a former origin's.
		if slices.Contains(now, name) || disk.Exists(r.journal.path) || name == own && (len(now) == 0 || slices.Contains(former, own)) {
			p.replicas = append(p.replicas, r)
		}
	}
	return p
}

// ShareHistory says whether turns are exchanged too.
func (p *Peer) ShareHistory(shared bool) {
	for _, r := range p.replicas {
		r.History = shared
	}
}

// LockPath is the lock that keeps syncs apart.
func (p *Peer) LockPath() string {
	r := p.replicas[0]
	return r.State.Keyed("journals", r.Project.Name, r.Server.Address()) + ".lock"
}

func (p *Peer) each(work func(*replica) error) error {
	for _, r := range p.replicas {
		if err := work(r); err != nil {
			return err
		}
	}
	return nil
}

// Sync goes through the names, and back again with what the later ones brought.
func (p *Peer) Sync(ctx context.Context, synced *remote.Synced, progress func(done, total int64)) error {
	sync := func(r *replica) error { return r.sync(ctx, synced, progress) }
	err := p.each(sync)
	if err == nil && synced.Received != (remote.Received{}) {
		err = (&Peer{p.replicas[:len(p.replicas)-1]}).each(sync)
	}
	return err
}

// Pull takes in all that the database has.
func (p *Peer) Pull(ctx context.Context, synced *remote.Synced, progress func(done, total int64)) error {
	return p.each(func(r *replica) error { return r.pull(ctx, synced, progress) })
}

// Waiting counts the changes that have not been sent under some name.
func (p *Peer) Waiting(ctx context.Context) (most int, err error) {
	for _, r := range p.replicas {
		waiting, failure := r.waiting(ctx)
		most, err = max(most, waiting), errors.Join(err, failure)
	}
	return most, err
}

// Find searches under the first name, since a sync leaves the same under all.
func (p *Peer) Find(ctx context.Context, query remote.Query) ([]remote.Fact, error) {
	return p.replicas[0].find(ctx, query)
}
