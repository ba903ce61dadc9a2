package memory

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/remora/remora/internal/config"
	"github.com/remora/remora/internal/disk"
	"github.com/remora/remora/internal/note"
	"github.com/remora/remora/internal/remote"
	"github.com/remora/remora/internal/remote/postgres"
	"github.com/remora/remora/internal/state"
	"github.com/remora/remora/internal/vector"
)

// database exchanges a project's notes and turns with other machines. The server only puts changes in order,
// and refuses one that was made without seeing an earlier one. So a machine takes in, merges, and then sends.
// Each write, here or there, is announced in the journal first, which lets a sync be cut short anywhere.
type database struct {
	project *Project
	server  *postgres.Server
	journal *state.Journal
	history bool
}

func (p *Project) databaseRemote(settings config.Remote) (*Remote, error) {
	server, err := postgres.New(settings)
	if err != nil {
		return nil, err
	}
	link := p.store.State.Link(p.Name)
	if link.Database != server.Address() {
		link = state.Link{Database: server.Address()}
	}
	d := &database{p, server, p.store.State.Journal(p.Name, link.Database), link.History}
	return &Remote{Name: link.Database, project: p, link: link, peer: d, record: d.journal}, nil
}

// databaseVisit is one connection's work.
type databaseVisit struct {
	*database
	*Synced
	conn     *postgres.Conn
	progress func(done, total int64)
}

func (d *database) visit(ctx context.Context, install bool, synced *Synced, progress func(done, total int64), work func(*databaseVisit) error) error {
	p := d.project
	if dir := p.NotesDir(); dir != p.path("notes") && len(d.journal.Bases) > 0 && !disk.Exists(dir) {
		return fmt.Errorf("the notes folder %s is missing; mount or create it, or correct its notes_dir", dir)
	}
	conn, err := d.server.Connect(ctx, p.Name, install)
	if err != nil {
		return err
	}
	defer conn.Close()
	return work(&databaseVisit{d, synced, conn, progress})
}

// maxRounds bounds how often other machines can get in first.
const maxRounds = 50

func (d *database) sync(ctx context.Context, synced *Synced, progress func(done, total int64)) error {
	return d.visit(ctx, true, synced, progress, func(v *databaseVisit) (err error) {
		for range maxRounds {
			if err = v.round(ctx); !errors.Is(err, postgres.ErrStale) {
				return err
			}
		}
		return fmt.Errorf("%w, %d times running; sync again", err, maxRounds)
	})
}

func (v *databaseVisit) round(ctx context.Context) error {
	head, err := v.catchUp(ctx, false)
	if err != nil {
		return err
	}
	due, warnings, err := v.due(ctx)
	if err != nil {
		return err
	}
	if v.Waiting = len(due); head.Writable {
		if err = v.send(ctx, due); err == nil {
			err = v.sendVectors(ctx)
		}
	} else if len(due) > 0 {
		warnings = append(warnings, "this role may only read the database, so what was changed here stays here")
	}
	if !errors.Is(err, postgres.ErrStale) {
		v.Warnings = append(v.Warnings, warnings...)
	}
	return err
}

func (d *database) pull(ctx context.Context, synced *Synced, progress func(done, total int64)) error {
	return d.visit(ctx, false, synced, progress, func(v *databaseVisit) error {
		_, err := v.catchUp(ctx, true)
		return err
	})
}

// catchUp takes in the database's changes: those since the cursor, or all of them.
func (v *databaseVisit) catchUp(ctx context.Context, all bool) (head postgres.Head, err error) {
	if err := v.settlePush(ctx); err != nil {
		return head, err
	}
	if head, err = v.conn.Head(ctx); err != nil {
		return head, err
	}
	if err := v.checkWitness(ctx, head); err != nil {
		return head, err
	}
	cursor := state.Cursor{Version: v.journal.Version, Witness: head.Token, Turns: v.history}
	if all || v.history && !v.journal.Turns {
		cursor.Version = 0
	}
	for start := cursor.Version; cursor.Version < head.Version; {
		v.progress(cursor.Version-start, head.Version-start)
		records, err := v.conn.Changes(ctx, cursor.Version, head.Version, v.history, pageRecords)
		if err != nil {
			return head, err
		}
		if cursor.Version = head.Version; len(records) == pageRecords {
			cursor.Version = records[pageRecords-1].Version
		}
		if err := v.receive(ctx, records, cursor); err != nil {
			return head, err
		}
	}
	if cursor != v.journal.Cursor {
		err = v.journal.Record(state.Step{Cursor: cursor})
	}
	return head, err
}

// settlePush finds out what became of a push whose answer never came.
func (v *databaseVisit) settlePush(ctx context.Context) error {
	j := v.journal
	if j.Push == "" {
		return nil
	}
	if err := v.conn.Await(ctx); err != nil {
		return err
	}
	version, err := v.conn.Landed(ctx, j.Push)
	switch {
	case err != nil:
		return err
	case version == 0:
		return j.Record(state.Step{Cursor: j.Cursor})
	}
	return v.confirm(version)
}

// confirm records that the pending push was stored.
func (v *databaseVisit) confirm(version int64) error {
	step := state.Step{Cursor: v.journal.Cursor, Bases: v.journal.Sending}
	// Unless another machine pushed in between, there is nothing up to here to take in.
	if step.Witness = v.journal.Push; step.Version+int64(len(step.Bases)) == version {
		step.Version = version
	}
	return v.journal.Record(step)
}

// checkWitness starts over if the database has lost changes that were seen. With no bases,
// whatever it lacks is sent again, and where it differs both texts are kept.
func (v *databaseVisit) checkWitness(ctx context.Context, head postgres.Head) error {
	if witness := v.journal.Witness; witness == "" || witness == head.Token {
		return nil
	}
	if version, err := v.conn.Landed(ctx, v.journal.Witness); err != nil || version > 0 {
		return err
	}
	v.Warnings = append(v.Warnings, "the database was replaced or restored from a backup, so everything is compared again")
	return v.journal.Reset()
}

func (d *database) waiting(ctx context.Context) (int, error) {
	due, _, err := d.due(ctx)
	return len(due), err
}

// find has no profile to give: the pinned notes are here already.
func (d *database) find(ctx context.Context, query remote.Query) ([]remote.Fact, error) {
	p := d.project
	if query.Text == "" || len(query.Kinds) == 0 {
		return nil, nil
	}
	if encoder, err := p.store.Encoder(); err == nil {
		query.Model, query.Vector = encoder.ID(), vector.Query(encoder, query.Text, queryTokens)
	}
	conn, err := d.server.Connect(ctx, p.Name, false)
	if err != nil {
		return nil, err
	}
	defer conn.Close()
	facts, err := conn.Search(ctx, query)
	if err != nil {
		return nil, err
	}
	err = p.read(ctx, func() error {
		facts = slices.DeleteFunc(facts, func(fact remote.Fact) bool {
			if fact.Note == nil {
				return false
			}
			ours := p.noteByID(fact.ID)
			return ours != nil && d.side(*ours).Fingerprint != d.journal.Bases[fact.Key()]
		})
		return nil
	})
	return facts, err
}

// side fingerprints a note as it would be sent, so that what only this machine redacts is no change.
func (d *database) side(n note.Note) remote.Side {
	sent, _ := d.project.store.outgoing(n)
	return remote.Side{Note: n, Fingerprint: remote.Fingerprint(sent)}
}
