package database

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/share/postgres"
	"github.com/remora/remora/internal/share/remote"
	"github.com/remora/remora/internal/store"
	"github.com/remora/remora/internal/system/disk"
)

// replica is a project's copy in a database, under one name.
type replica struct {
	Options
	name       string
	journal    *journal
	notes      *remote.Notes
	checkpoint remote.Checkpoint[checkpoint]
}

func newReplica(o Options, name string) *replica {
	keys := []string{o.Project.Name, o.Server.Address()}
	if name != o.Project.Name {
		keys = append(keys, name)
	}
	path := o.State.Keyed("journals", keys...)
	return &replica{o, name, &journal{path: path}, remote.NewNotes(o.Store, o.Project, path), remote.NewCheckpoint[checkpoint](o.Store, o.Project, path)}
}

// connection is one sync or pull.
type connection struct {
	*replica
	synced   *remote.Synced
	db       *postgres.Conn
	progress func(done, total int64)
	// sentHistory is the stamp of a history of which the database lacks nothing, if one is known.
	sentHistory disk.Stamp
}

func (r *replica) connect(ctx context.Context, install bool, synced *remote.Synced, progress func(done, total int64), work func(*connection) error) error {
	conn, err := r.Server.Connect(ctx, r.name, install)
	if err != nil {
		return err
	}
	defer conn.Close()
	return work(&connection{replica: r, synced: synced, db: conn, progress: progress})
}

// maxRounds bounds how often other machines can get in first.
const maxRounds = 50

// sync takes in what has changed elsewhere, and sends what has changed here.
func (r *replica) sync(ctx context.Context, synced *remote.Synced, progress func(done, total int64)) error {
	last := r.lastCheckpoint()
	unchanged := last.matches(r.stamps())
	if !unchanged {
		if err := r.prepare(ctx); err != nil {
			return err
		}
	}
	return r.connect(ctx, true, synced, progress, func(c *connection) (err error) {
		if c.sentHistory = last.Files.Turns; unchanged {
			if idle, err := c.unchangedSince(ctx, last); idle || err != nil {
				return err
			}
			if err := r.prepare(ctx); err != nil {
				return err
			}
		}
		for range maxRounds {
			if err = c.round(ctx); !errors.Is(err, postgres.ErrStale) {
				return err
			}
		}
		return fmt.Errorf("%w, %d times running; sync again", err, maxRounds)
	})
}

// prepare reads the journal, and makes sure that the notes which it tells of are within reach.
func (r *replica) prepare(ctx context.Context) error {
	if err := r.journal.load(); err != nil {
		return err
	}
	return cmp.Or(r.checkMissing(ctx), r.checkFolder())
}

func (r *replica) checkFolder() error {
	p := r.Project
	if dir := p.NotesDir(memory.Personal); dir != p.Path("notes") && len(r.journal.Bases) > 0 && !disk.Exists(dir) {
		return fmt.Errorf("the notes folder %s is missing; mount or create it, or correct its notes_dir", dir)
	}
	return nil
}

// checkMissing stops a sync when many notes have gone with no tombstone. What arrived would be written to
// an empty mount point, and what reappears later would pass for an edit.
func (r *replica) checkMissing(ctx context.Context) error {
	shared := make(map[string]bool, len(r.journal.Bases))
	for key, base := range r.journal.Bases {
		if kind, _ := remote.SplitKey(key); kind == remote.NoteKind && base != gone && base != withheld {
			shared[key] = true
		}
	}
	all := len(shared)
	missing, err := r.notes.Missing(ctx, shared)
	if err == nil && (len(missing) >= store.ManyMissing || len(missing) > 0 && len(missing) == all) {
		err = store.MissingError(len(missing))
	}
	return err
}

func (c *connection) round(ctx context.Context) error {
	head, err := c.catchUp(ctx, false)
	if err != nil {
		return err
	}
	files := c.stamps()
	due, err := c.due(ctx, !files.Turns.Same(c.sentHistory))
	if err != nil {
		return err
	}
	c.synced.Waiting = len(due.changes)
	if head.Writable {
		if err = c.send(ctx, due.changes); err == nil {
			err = c.sendVectors(ctx)
		}
	} else if len(due.changes) > 0 {
		due.warnings = append(due.warnings, "this role may only read the database, so what was changed here stays here")
	}
	if !errors.Is(err, postgres.ErrStale) {
		c.synced.Warnings = append(c.synced.Warnings, due.warnings...)
	}
	if err == nil && len(due.warnings) == 0 {
		c.putCheckpoint(files)
	}
	return err
}

// pull takes in all that the database has.
func (r *replica) pull(ctx context.Context, synced *remote.Synced, progress func(done, total int64)) error {
	if err := cmp.Or(r.journal.load(), r.checkFolder()); err != nil {
		return err
	}
	return r.connect(ctx, false, synced, progress, func(c *connection) error {
		_, err := c.catchUp(ctx, true)
		return err
	})
}

// waiting counts the changes that have not been sent.
func (r *replica) waiting(ctx context.Context) (int, error) {
	if r.lastCheckpoint().matches(r.stamps()) {
		return 0, nil
	}
	if err := r.journal.load(); err != nil {
		return 0, err
	}
	due, err := r.due(ctx, true)
	return len(due.changes), err
}
