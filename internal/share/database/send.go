package database

import (
	"context"

	"github.com/remora/remora/internal/share/postgres"
	"github.com/remora/remora/internal/share/remote"
	"github.com/remora/remora/internal/store"
	"github.com/remora/remora/internal/system/ident"
)

const (
	// pageRecords is the most that go to a database, or come from it, at once.
	pageRecords = 500
	pageBytes   = 4 << 20
)

// encode reads a turn only now, since a history need not fit in memory. False means that it has been erased meanwhile.
func (r *replica) encode(here *store.View, due change) (record postgres.Record, ok bool, err error) {
	switch {
	case due.note != nil:
		record, err = postgres.NoteRecord(*due.note)
	case due.turn != nil:
		turn, ok := r.outgoingTurn(here, *due.turn)
		record, err = postgres.TurnRecord(turn)
		return record, ok, err
	default:
		record.Kind, record.ID = remote.SplitKey(due.key)
	}
	return record, true, err
}

func (c *connection) send(ctx context.Context, due []change) error {
	for total := len(due); len(due) > 0; c.synced.Waiting = len(due) {
		c.progress(int64(total-len(due)), int64(total))
		next, err := store.Read(ctx, c.Store, c.Project, func(here *store.View) (page, error) { return c.nextPage(here, due) })
		if err == nil {
			err = c.push(ctx, next.records, next.fingerprints)
		}
		if err != nil {
			return err
		}
		due = due[next.covered:]
	}
	return nil
}

// page is the records of one push.
type page struct {
	records      []postgres.Record
	fingerprints map[string]string
	// covered counts the changes that it deals with.
	covered int
}

func (r *replica) nextPage(here *store.View, due []change) (page, error) {
	p := page{fingerprints: map[string]string{}}
	for bytes := 0; p.covered < min(len(due), pageRecords) && bytes < pageBytes; p.covered++ {
		next := due[p.covered]
		record, ok, err := r.encode(here, next)
		if err != nil {
			return p, err
		}
		if ok {
			p.records, p.fingerprints[next.key], bytes = append(p.records, record), next.fingerprint, bytes+len(record.Body)
		}
	}
	return p, nil
}

func (c *connection) push(ctx context.Context, records []postgres.Record, sending map[string]string) error {
	if len(records) == 0 {
		return nil
	}
	j := c.journal
	if err := j.record(step{Cursor: j.Cursor, Push: ident.Random(20), Sending: sending}); err != nil {
		return err
	}
	version, err := c.db.Push(ctx, j.Push, j.Version, records)
	if err != nil {
		return err
	}
	for key, fingerprint := range sending {
		switch base := j.Bases[key]; {
		case fingerprint == gone:
			c.synced.Deleted++
		case base == "" || base == gone:
			c.synced.Added++
		default:
			c.synced.Replaced++
		}
	}
	return c.confirm(version)
}

// settlePush finds out what became of a push whose answer never came.
func (c *connection) settlePush(ctx context.Context) error {
	j := c.journal
	if j.Push == "" {
		return nil
	}
	if err := c.db.Await(ctx); err != nil {
		return err
	}
	version, err := c.db.Landed(ctx, j.Push)
	switch {
	case err != nil:
		return err
	case version == 0:
		return j.record(step{Cursor: j.Cursor})
	}
	return c.confirm(version)
}

// confirm records that the pending push was stored.
func (c *connection) confirm(version int64) error {
	done := step{Cursor: c.journal.Cursor, Bases: c.journal.Sending, Authored: map[string]string{}}
	for key, fingerprint := range done.Bases {
		if reworded(c.journal.Bases[key], fingerprint) {
			done.Authored[key] = fingerprint
		}
	}
	// Unless another machine pushed in between, there is nothing up to here to take in.
	done.LastPush = c.journal.Push
	if done.Version+int64(len(done.Bases)) == version {
		done.Version = version
	}
	return c.journal.record(done)
}
