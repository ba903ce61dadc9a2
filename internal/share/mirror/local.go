package mirror

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/share/remote"
	"github.com/remora/remora/internal/store"
	"github.com/remora/remora/internal/store/document"
	"github.com/remora/remora/internal/store/index"
	"github.com/remora/remora/internal/store/note"
	"github.com/remora/remora/internal/system/disk"
	"github.com/remora/remora/internal/system/ident"
)

// outbox takes in the project's own active notes and its ingested documents. History never leaves the machine.
func (m *Peer) outbox(ctx context.Context) (Outbox, error) {
	if err := m.Load(); err != nil {
		return Outbox{}, err
	}
	sent := make(map[string]bool, len(m.Copies))
	for key, c := range m.Copies {
		if kind, _ := remote.SplitKey(key); kind == remote.NoteKind && !c.Foreign {
			sent[key] = true
		}
	}
	missing, err := m.notes.Missing(ctx, sent)
	if err != nil {
		return Outbox{Manifest: m.Manifest}, err
	}
	local, err := store.Read(ctx, m.store, m.project, func(v *store.View) (Local, error) { return m.local(v, missing) })
	return Outbox{Manifest: m.Manifest, Local: local}, err
}

func (m *Peer) local(v *store.View, missing []string) (Local, error) {
	digests, notes, err := m.activeNotes()
	if err != nil {
		return Local{}, err
	}
	sources, files := v.Documents().Sources(), map[string]index.File{}
	own, err := m.store.OwnDocuments(m.project)
	if err != nil {
		return Local{}, err
	}
	held, err := v.Documents().Files()
	for _, file := range held {
		if key := remote.FileKey(file.Path); slices.Contains(own, file.Folder) {
			files[key], digests[key] = file.File, strconv.FormatInt(file.Sum, 36)
		}
	}
	return Local{
		Digests: digests,
		Unseen:  func(key string) bool { return unseen(key, sources, missing) },
		Load: func(key string) (remote.Item, bool) {
			file, isFile := files[key]
			if !isFile {
				item, read := notes[key]
				return item, read
			}
			d, err := document.Read(file.Path, m.store.Privacy.DocumentFilter())
			return remote.Item{Title: filepath.Base(file.Path), Text: d.Markdown(), Time: d.Time, Path: file.Path}, err == nil && d.Sum == file.Sum
		},
	}, err
}

// activeNotes returns the digest of each note that the service should have, and those notes that it may lack.
func (m *Peer) activeNotes() (digests map[string]string, items map[string]remote.Item, err error) {
	files, err := m.notes.Files()
	if err != nil {
		return nil, nil, err
	}
	digests, items = make(map[string]string, len(files)), map[string]remote.Item{}
	for _, file := range files {
		known := m.notes.Reading(file)
		key, digest := known.Key, m.Copies[known.Key].Digest
		if !known.Matches(digest) {
			n, err := note.Read(file.Path)
			if err != nil {
				continue
			}
			key, digest = "", "" // unless it is to be sent
			if n, ok := m.store.Privacy.Outgoing(n); ok && n.Status == memory.Active {
				item := remote.Item{Text: n.Text, Time: n.Created, Note: &n}
				key, digest = item.Key(), noteDigest(item)
				items[key] = item
			}
			m.notes.Remember(file, key, digest)
		}
		if key != "" {
			digests[key] = digest
		}
	}
	m.notes.Save(files)
	return digests, items, nil
}

func noteDigest(item remote.Item) string {
	n := item.Note
	return ident.Derive(12, item.Text, n.Kind, fmt.Sprint(n.Pinned, n.Tags, n.Files))
}

// unseen tells what cannot be reached from what was removed.
func unseen(key string, sources, missing []string) bool {
	path, isFile := remote.PathOf(key)
	if !isFile {
		_, id := remote.SplitKey(key)
		return slices.Contains(missing, id)
	}
	_, err := os.Stat(path)
	return slices.ContainsFunc(sources, func(source string) bool {
		root := source
		if root == path {
			root = filepath.Dir(path)
		}
		entries, _ := os.ReadDir(root) // a mount point with nothing mounted has none
		return disk.Within(source, path) && (len(entries) == 0 || errors.Is(err, fs.ErrPermission))
	})
}
