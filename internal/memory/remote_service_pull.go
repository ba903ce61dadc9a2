package memory

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/remora/remora/internal/catalog"
	"github.com/remora/remora/internal/disk"
	"github.com/remora/remora/internal/document"
	"github.com/remora/remora/internal/ident"
	"github.com/remora/remora/internal/note"
	"github.com/remora/remora/internal/remote"
	"github.com/remora/remora/internal/state"
)

type pull struct {
	*mirror
	*Received
	outbox remote.Outbox
	// bodies holds the digests of the sections that are here.
	bodies map[int64]bool
}

// pull brings down notes as notes, and the rest as documents in the store.
func (m *mirror) pull(ctx context.Context, synced *Synced, progress func(done, total int64)) error {
	pl := pull{mirror: m, Received: &synced.Received}
	pl.Folder = m.project.pulledDir()
	items, err := m.service.List(ctx)
	if err != nil {
		return err
	}
	if pl.outbox, err = m.outbox(ctx); err != nil {
		return err
	}
	if err := errors.Join(remote.Survey(m.manifest, items), pl.readBodies()); err != nil {
		return err
	}
	var unread []string
	for i, item := range items {
		progress(int64(i), int64(len(items)))
		if c := m.manifest.Copies[item.Key()]; pl.outbox.Digests[item.Key()] != "" || c.ID != "" && !c.Foreign && !pl.outbox.Unseen(c.Key) {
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
	err = errors.Join(pl.facts(ctx), m.project.read(ctx, func() error { return nil }))
	if len(unread) > 0 {
		err = errors.Join(err, fmt.Errorf("the service has no text yet for %d of its documents, such as %s; pull again later", len(unread), unread[0]))
	}
	return err
}

// readBodies lets an entry that was uploaded by itself be recognised in its daily file.
func (pl *pull) readBodies() error {
	pl.bodies = map[int64]bool{}
	for key := range pl.outbox.Digests {
		if path, isFile := remote.PathOf(key); isFile {
			d, _ := document.Read(path, pl.project.catalog.Filter) // at worst, its entries come down too
			for _, section := range d.Sections {
				pl.bodies[catalog.Digest(section.Body)] = true
			}
		}
	}
	return pl.project.store.marks.Load()
}

func (pl *pull) note(ctx context.Context, item remote.Item) error {
	p := pl.project
	item.Note.Text = item.Text
	admitted, err := p.store.admit(*item.Note)
	if err != nil {
		pl.Known++
		return nil //nolint:nilerr // The privacy settings keep it out.
	}
	tally := Imported{Projects: map[string]int{}}
	if err := p.write(ctx, func() error { return p.restore([]note.Exported{{Note: admitted}}, Personal, &tally) }); err != nil {
		return err
	}
	if pl.Notes, pl.Known = pl.Notes+tally.Notes, pl.Known+tally.Known; tally.Notes == 0 || admitted.Status != note.Active {
		return nil
	}
	item.Text, item.Note = admitted.Text, &admitted
	return pl.manifest.Record(state.Copy{Key: item.Key(), ID: item.ID, Digest: noteDigest(item)})
}

func (pl *pull) document(item remote.Item) error {
	text, ok := pl.project.clean(item.Text)
	if !ok || pl.bodies[catalog.Digest(strings.TrimPrefix(text, item.Title))] {
		pl.Known++
		return nil
	}
	if title, ok := pl.project.clean(item.Title); ok && title != "" {
		text = "# " + strings.Join(strings.Fields(title), " ") + "\n\n" + strings.TrimSpace(strings.TrimPrefix(text, "["+title+"]"))
	}
	// The service's id is not trusted as a path.
	written, err := pl.save(item.Time.UTC().Format(time.DateOnly)+"-"+ident.Derive(10, item.ID)+".md", text)
	pl.Documents, pl.Known = pl.Documents+count(written), pl.Known+count(!written)
	return err
}

// facts keeps what the service worked out for itself, which no document holds.
func (pl *pull) facts(ctx context.Context) error {
	facts, err := pl.service.Facts(ctx)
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
		if text, ok := pl.project.clean(fact.Text); ok && text != "" && pl.current(fact, pl.outbox) && !pl.project.store.buried(fact) {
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
	if before, err := os.ReadFile(path); err == nil && string(before) == text {
		return false, nil
	}
	return true, disk.Write(path, []byte(text))
}
