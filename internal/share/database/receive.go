package database

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/share/postgres"
	"github.com/remora/remora/internal/share/remote"
	"github.com/remora/remora/internal/store"
	"github.com/remora/remora/internal/store/eventlog"
	"github.com/remora/remora/internal/store/index"
	"github.com/remora/remora/internal/system/disk"
	"github.com/remora/remora/internal/text/reason"
)

// catchUp takes in the database's changes: those since the cursor, or all of them.
func (c *connection) catchUp(ctx context.Context, all bool) (head postgres.Head, err error) {
	if err := c.settlePush(ctx); err != nil {
		return head, err
	}
	if head, err = c.db.Head(ctx); err != nil {
		return head, err
	}
	if err := c.checkRestored(ctx, head); err != nil {
		return head, err
	}
	cursor := Cursor{Version: c.journal.Version, LastPush: head.Token, Turns: c.History}
	if all || c.History && !c.journal.Turns {
		cursor.Version = 0
	}
	for start := cursor.Version; cursor.Version < head.Version; {
		c.progress(cursor.Version-start, head.Version-start)
		records, err := c.db.Changes(ctx, cursor.Version, head.Version, c.History, pageRecords)
		if err != nil {
			return head, err
		}
		cursor.Version = head.Version
		if len(records) == pageRecords {
			cursor.Version = records[pageRecords-1].Version
		}
		if err := c.receive(ctx, records, cursor); err != nil {
			return head, err
		}
	}
	if cursor != c.journal.Cursor {
		err = c.journal.record(step{Cursor: cursor})
	}
	return head, err
}

// checkRestored starts over if the database has lost changes that were seen. With no bases,
// whatever it lacks is sent again, and where it differs both texts are kept.
func (c *connection) checkRestored(ctx context.Context, head postgres.Head) error {
	if last := c.journal.LastPush; last == "" || last == head.Token {
		return nil
	}
	if version, err := c.db.Landed(ctx, c.journal.LastPush); err != nil || version > 0 {
		return err
	}
	c.synced.Warnings = append(c.synced.Warnings, "the database was replaced or restored from a backup, so everything is compared again")
	c.sentHistory = disk.Unsettled
	return c.journal.reset()
}

// receive applies records, and then moves the cursor. Applying one twice changes nothing.
func (c *connection) receive(ctx context.Context, records []postgres.Record, cursor Cursor) error {
	if slices.ContainsFunc(records, func(record postgres.Record) bool { return record.Kind == remote.TurnKind }) {
		c.sentHistory = disk.Unsettled
	}
	a, err := c.receiveNotes(ctx, records, true)
	if errors.Is(err, errEdited) {
		a, err = c.receiveNotes(ctx, records, false) // the first attempt has had the folder listed again
	}
	if err != nil {
		return err
	}
	for _, apply := range a.steps() {
		if err := c.Store.Update(ctx, c.Project, func(u *store.Update) error { a.here = u; return apply() }); err != nil {
			return err
		}
	}
	all, got := c.synced, a.result.Received
	all.Received.Notes += got.Notes
	all.Received.Turns += got.Turns
	all.Received.Deletions += got.Deletions
	all.Conflicts, all.Warnings = append(all.Conflicts, a.result.Conflicts...), append(all.Warnings, a.result.Warnings...)
	return c.journal.record(step{Cursor: cursor, Bases: a.bases})
}

var errEdited = errors.New("a note was edited after the sync began")

// receiveNotes plans what records do, and writes their notes. With recheck, it first makes sure that those which
// are here still load: one that was edited in place since its folder was listed would be taken for absent.
func (c *connection) receiveNotes(ctx context.Context, records []postgres.Record, recheck bool) (*arrival, error) {
	var ids []string
	for _, record := range records {
		if record.Kind == remote.NoteKind {
			ids = append(ids, record.ID)
		}
	}
	return store.Write(ctx, c.Store, c.Project, func(u *store.Update) (*arrival, error) {
		items, err := u.Index().ItemsWithIDs(ids)
		if err != nil || recheck && len(u.LoadAll(items)) < len(items) {
			return nil, cmp.Or(err, errEdited)
		}
		a := &arrival{replica: c.replica, here: u, bases: map[string]string{},
			intent: step{Cursor: c.journal.Cursor, Bases: map[string]string{}, Arriving: map[string]string{}}}
		for _, record := range records {
			if err := a.plan(record); err != nil {
				return nil, err
			}
		}
		return a, errors.Join(a.applyNotes(), u.Forbid(a.forbidden...))
	})
}

// steps each need an Update of their own, since one does not see what it has itself changed. Deletions come last, to take their echoes among the new turns.
func (a *arrival) steps() (steps []func() error) {
	if len(a.restored) > 0 {
		steps = append(steps, func() error {
			restored, err := a.here.RestoreTurns(a.restored, true)
			a.result.Received.Turns += restored
			return err
		})
	}
	if len(a.narrowed) > 0 {
		steps = append(steps, func() error {
			erased, err := a.here.Narrow(a.narrowed)
			a.result.Received.Deletions += len(erased.Trimmed)
			return err
		})
	}
	if len(a.turns) > 0 {
		steps = append(steps, a.applyTurns)
	}
	if len(a.deleted) > 0 {
		steps = append(steps, a.applyDeletions)
	}
	return steps
}

func (a *arrival) applyTurns() error {
	var turns []memory.Turn
	for _, turn := range a.turns {
		turns = append(turns, turn.Turn)
		for _, id := range turn.Notes {
			if err := a.here.LinkNote(id, turn.Turn); err != nil {
				return err
			}
		}
	}
	// A turn that was sent a second time comes late.
	slices.SortStableFunc(turns, func(a, b memory.Turn) int { return a.Time.Compare(b.Time) })
	appended, err := a.here.AppendTurns(turns...)
	a.result.Received.Turns += len(appended.Fresh)
	return err
}

func (a *arrival) applyDeletions() error {
	items, err := a.here.Index().ItemsWithIDs(a.deleted)
	if err != nil {
		return err
	}
	var own []index.Item
	for _, found := range a.here.LoadAll(items) {
		if found.Turn != nil || a.here.InScope(found, memory.Personal) {
			own = append(own, found.Item)
		}
	}
	erased, err := a.here.Erase(own)
	a.result.Received.Deletions += len(erased.Notes) + len(erased.Turns)
	return err
}

func (a *arrival) applyNotes() error {
	if len(a.notes) > 0 {
		if err := a.journal.record(a.intent); err != nil {
			return err
		}
	}
	for i, n := range slices.Concat(a.rescued, a.notes) {
		var err error
		switch {
		case n.Path == "":
			_, err = a.here.UndeleteNote(memory.Personal, n) // planNote has weighed any deletion
		case i < len(a.rescued):
			_, err = a.here.CopyNote(n)
		default:
			_, err = a.here.PutNote(n)
		}
		if err != nil && !errors.Is(err, store.ErrExists) {
			return err
		}
	}
	for _, c := range a.result.Conflicts {
		a.here.Log(eventlog.Event{Kind: eventlog.Kept, Items: []eventlog.Mention{{ID: c.Copy, Why: reason.With(reason.ChangedTwice, c.ID)}}})
	}
	a.result.Received.Notes = len(a.notes)
	return nil
}
