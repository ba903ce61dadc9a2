package mirror

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/share/remote"
	"github.com/remora/remora/internal/store"
	"github.com/remora/remora/internal/store/document"
	"github.com/remora/remora/internal/store/index"
	"github.com/remora/remora/internal/system/disk"
	"github.com/remora/remora/internal/system/ident"
)

type pull struct {
	*Peer
	*remote.Received
	outbox Outbox
	// bodies holds the digests of the sections that are here.
	bodies map[int64]bool
}

// Pull brings down notes as notes, and the rest as documents in the store.
func (m *Peer) Pull(ctx context.Context, synced *remote.Synced, progress func(done, total int64)) error {
	pl := pull{Peer: m, Received: &synced.Received}
	pl.Folder = m.project.PulledDir()
	items, err := m.service.List(ctx)
	if err != nil {
		return err
	}
	if pl.outbox, err = m.outbox(ctx); err != nil {
		return err
	}
	pl.readBodies()
	if err := m.adopt(items); err != nil {
		return err
	}
	var unread []string
	for i, item := range items {
		progress(int64(i), int64(len(items)))
		if c := m.Copies[item.Key()]; pl.outbox.Digests[item.Key()] != "" || c.ID != "" && !c.Foreign && !pl.outbox.Unseen(c.Key) {
			pl.Known++
			continue
		}
		if item.Text, err = m.service.Text(ctx, item.ID); err != nil {
			return err
		}
		switch {
		case strings.TrimSpace(item.Text) == "":
			unread = append(unread, item.ID)
		case item.Note != nil:
			err = pl.note(ctx, item)
		default:
			err = pl.document(item)
		}
		if err != nil {
			return err
		}
	}
	failure := pl.facts(ctx)
	_, err = m.store.CatchUp(ctx, m.project, nil)
	err = errors.Join(failure, err)
	if len(unread) > 0 {
		err = errors.Join(err, fmt.Errorf("the service has no text yet for %d of its documents, such as %s; pull again later", len(unread), unread[0]))
	}
	return err
}

// readBodies lets an entry that was uploaded by itself be recognised in its daily file.
func (pl *pull) readBodies() {
	pl.bodies = map[int64]bool{}
	for key := range pl.outbox.Digests {
		if path, isFile := remote.PathOf(key); isFile {
			d, _ := document.Read(path, pl.store.Privacy.DocumentFilter()) // at worst, its entries come down too
			for _, section := range d.Sections {
				pl.bodies[index.Digest(section.Body)] = true
			}
		}
	}
}

func (pl *pull) note(ctx context.Context, item remote.Item) error {
	n := *item.Note
	n.ID, n.Text, n.Path = cmp.Or(n.ID, ident.Derive(memory.NoteIDLength, item.Text)), item.Text, ""
	created, err := store.Write(ctx, pl.store, pl.project, func(u *store.Update) (store.Note, error) { return u.CreateNote(memory.Personal, n) })
	switch {
	case errors.Is(err, store.ErrRefused), errors.Is(err, store.ErrExists), errors.Is(err, store.ErrDeleted):
		pl.Known++
		return nil
	case err != nil:
		return err
	}
	pl.Notes++
	if created.Status != memory.Active {
		return nil
	}
	item.Text, item.Note = created.Text, &created.Note
	return pl.Record(Copy{Key: item.Key(), ID: item.ID, Digest: noteDigest(item)})
}

func (pl *pull) document(item remote.Item) error {
	text, ok := pl.store.Privacy.Document(item.Text)
	if !ok || pl.bodies[index.Digest(strings.TrimPrefix(text, item.Title))] {
		pl.Known++
		return nil
	}
	if title, ok := pl.store.Privacy.Document(item.Title); ok && title != "" {
		text = "# " + strings.Join(strings.Fields(title), " ") + "\n\n" + strings.TrimSpace(strings.TrimPrefix(text, "["+title+"]"))
	}
	// The service's id is not trusted as a path.
	written, err := pl.save(item.Time.UTC().Format(time.DateOnly)+"-"+ident.Derive(10, item.ID)+".md", text)
	if written {
		pl.Documents++
	} else {
		pl.Known++
	}
	return err
}

// facts keeps what the service worked out for itself, which no document holds.
func (pl *pull) facts(ctx context.Context) error {
	facts, err := pl.service.Facts(ctx)
	if err != nil {
		return err
	}
	tombstones, err := pl.store.Tombstones()
	if err != nil {
		return err
	}
	files := map[string]string{}
	for _, fact := range facts {
		day := fact.Time.UTC().Format(time.DateOnly)
		name := day + "-learned.md"
		if fact.Lasting {
			name = "MEMORY.md"
		}
		if text, ok := pl.store.Privacy.Document(fact.Text); ok && text != "" && pl.current(fact, pl.outbox) && !fact.Deleted(tombstones) {
			files[name] += "## " + day + "\n\n" + strings.Join(strings.Fields(text), " ") + "\n\n"
			pl.Facts++
		}
	}
	for name, text := range files {
		if _, err := pl.save(name, text); err != nil {
			return err
		}
	}
	return nil
}

func (pl *pull) save(name, text string) (written bool, err error) {
	path, text := filepath.Join(pl.Folder, name), strings.TrimSpace(text)+"\n"
	if before, err := disk.ReadFile(path); err == nil && string(before) == text {
		return false, nil
	}
	return true, disk.Write(path, []byte(text))
}
