package database

import (
	"context"

	"github.com/remora/remora/internal/share/remote"
	"github.com/remora/remora/internal/store/index"
	"github.com/remora/remora/internal/system/disk"
)

// stamps are those of the project's files.
type stamps struct{ Notes, Turns disk.Stamp }

func (r *replica) stamps() stamps {
	return stamps{r.Store.Stamp(r.Project, index.Notes), r.Store.Stamp(r.Project, index.Turns)}
}

// checkpoint is how things stood when a sync left nothing to do. The zero value matches no files.
type checkpoint struct {
	Cursor Cursor
	Files  stamps
	// NoTurns says that no turn is shared or ever was, and so that history has no bearing.
	NoTurns bool
}

func (r *replica) lastCheckpoint() checkpoint {
	if last := r.checkpoint.Get(); last.Cursor.Turns == r.History {
		return last
	}
	return checkpoint{}
}

// matches reports whether nothing has changed here since.
func (last checkpoint) matches(now stamps) bool {
	return last.Files.Notes.Same(now.Notes) && (last.NoTurns || last.Files.Turns.Same(now.Turns))
}

// putCheckpoint takes the stamps that the files had before any was read.
func (r *replica) putCheckpoint(files stamps) {
	now := checkpoint{r.journal.Cursor, files, !r.History}
	for key := range r.journal.Bases {
		if kind, _ := remote.SplitKey(key); kind == remote.TurnKind {
			now.NoTurns = false
			break
		}
	}
	r.checkpoint.Put(now)
}

// unchangedSince reports whether the database has had no change since a checkpoint, and wants no vector.
func (c *connection) unchangedSince(ctx context.Context, last checkpoint) (bool, error) {
	head, err := c.db.Head(ctx)
	if err != nil || head.Version != last.Cursor.Version || head.Token != last.Cursor.LastPush {
		return false, err
	}
	if !head.Writable {
		return true, nil
	}
	_, wanted, err := c.unembedded(ctx)
	return len(wanted) == 0, err
}
