// Package mirror keeps a service, such as Supermemory, supplied with a copy of a project's notes and documents.
package mirror

import (
	"context"
	"fmt"
	"slices"

	"github.com/dustin/go-humanize/english"

	"github.com/remora/remora/internal/share/remote"
	"github.com/remora/remora/internal/store"
	"github.com/remora/remora/internal/store/index"
	"github.com/remora/remora/internal/system/disk"
	"github.com/remora/remora/internal/system/state"
)

// Peer is a project's place on one service.
type Peer struct {
	*Manifest
	store      *store.Store
	project    store.Project
	service    remote.Service
	notes      *remote.Notes
	checkpoint remote.Checkpoint[stamps]
}

// New uses no network.
func New(s *store.Store, p store.Project, dir state.Dir, service remote.Service) *Peer {
	manifest := NewManifest(dir, p.Name, service.Address())
	return &Peer{manifest, s, p, service, remote.NewNotes(s, p, manifest.path), remote.NewCheckpoint[stamps](s, p, manifest.path)}
}

// stamps are those of the project's files as a sync begins.
type stamps struct{ Notes, Documents disk.Stamp }

// Sync uploads what has changed and deletes what has gone.
func (m *Peer) Sync(ctx context.Context, synced *remote.Synced, _ func(done, total int64)) error {
	now := stamps{m.store.Stamp(m.project, index.Notes), m.store.Stamp(m.project, index.Documents)}
	if last := m.checkpoint.Get(); last.Notes.Same(now.Notes) && last.Documents.Same(now.Documents) {
		return nil
	}
	outbox, err := m.outbox(ctx)
	if err != nil {
		return err
	}
	if synced.Pushed, err = outbox.Push(ctx, m.service); err != nil {
		return fmt.Errorf("%w\nnothing is lost: the outbox holds %s for the next run", err, english.Plural(synced.Waiting, "change", ""))
	}
	if outbox.Matched() {
		m.checkpoint.Put(now)
	}
	return nil
}

// Waiting counts the changes that have not been sent.
func (m *Peer) Waiting(ctx context.Context) (int, error) {
	outbox, err := m.outbox(ctx)
	if err != nil {
		return 0, err
	}
	send, remove := outbox.Due()
	return len(send) + len(remove), nil
}

// Find searches the service or, for no text, returns its profile.
func (m *Peer) Find(ctx context.Context, query remote.Query) (facts []remote.Fact, err error) {
	if query.Text == "" {
		facts, err = m.service.Profile(ctx)
	} else {
		facts, err = m.service.Search(ctx, query)
	}
	if err != nil {
		return nil, err
	}
	outbox, err := m.outbox(ctx)
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(facts, func(fact remote.Fact) bool { return !m.current(fact, outbox) }), nil
}

// current is false for what came from a note or file that has been changed here since.
func (m *Peer) current(fact remote.Fact, outbox Outbox) bool {
	c, sent := m.Copies[fact.Key()]
	return !sent || c.Foreign || c.Digest != "" && c.Digest == outbox.Digests[c.Key] || outbox.Unseen(c.Key)
}
