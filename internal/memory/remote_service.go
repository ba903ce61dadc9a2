package memory

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/dustin/go-humanize/english"

	"github.com/remora/remora/internal/catalog"
	"github.com/remora/remora/internal/config"
	"github.com/remora/remora/internal/disk"
	"github.com/remora/remora/internal/document"
	"github.com/remora/remora/internal/ident"
	"github.com/remora/remora/internal/index"
	"github.com/remora/remora/internal/note"
	"github.com/remora/remora/internal/remote"
	"github.com/remora/remora/internal/remote/supermemory"
	"github.com/remora/remora/internal/state"
)

// mirror is a service that is sent a copy of a project.
type mirror struct {
	project  *Project
	service  remote.Service
	manifest *state.Manifest
}

func (p *Project) serviceRemote(settings config.Remote, namespace string) (*Remote, error) {
	namespace = cmp.Or(namespace, p.store.State.Link(p.Name).Namespace, supermemory.NamespaceOf(p.Name))
	service, err := supermemory.New(settings, namespace)
	m := &mirror{p, service, p.store.State.Manifest(p.Name, service.Address())}
	return &Remote{Name: namespace, link: state.Link{Namespace: namespace}, project: p, peer: m, record: m.manifest}, err
}

// sync uploads what has changed and deletes what has gone.
func (m *mirror) sync(ctx context.Context, synced *Synced, _ func(done, total int64)) error {
	outbox, err := m.outbox(ctx)
	if err != nil {
		return err
	}
	if synced.Pushed, err = outbox.Push(ctx, m.service); err != nil {
		err = fmt.Errorf("%w\nnothing is lost: the outbox holds %s for the next run", err, english.Plural(synced.Waiting, "change", ""))
	}
	return err
}

func (m *mirror) waiting(ctx context.Context) (int, error) {
	outbox, err := m.outbox(ctx)
	send, remove := outbox.Due()
	return len(send) + len(remove), err
}

func (m *mirror) find(ctx context.Context, query remote.Query) (facts []remote.Fact, err error) {
	if query.Text == "" {
		facts, err = m.service.Profile(ctx)
	} else {
		facts, err = m.service.Search(ctx, query)
	}
	if err != nil {
		return nil, err
	}
	outbox, err := m.outbox(ctx)
	return slices.DeleteFunc(facts, func(fact remote.Fact) bool { return !m.current(fact, outbox) }), err
}

// current is false for what came from a note or file that has been changed here since.
func (m *mirror) current(fact remote.Fact, outbox remote.Outbox) bool {
	c, sent := m.manifest.Copies[fact.Key()]
	return !sent || c.Foreign || c.Digest != "" && c.Digest == outbox.Digests[c.Key] || outbox.Unseen(c.Key)
}

// outbox takes in the project's own active notes and its ingested documents. History never leaves the machine.
func (m *mirror) outbox(ctx context.Context) (remote.Outbox, error) {
	p := m.project
	var sources []catalog.Source
	var digests map[string]string
	var notes map[string]remote.Item
	var files map[string]index.File
	err := p.read(ctx, func() (err error) {
		digests, notes, files = map[string]string{}, map[string]remote.Item{}, map[string]index.File{}
		active, err := p.catalog.Labelled(index.Notes, catalog.ActiveLabel)
		if err != nil {
			return err
		}
		for _, record := range p.catalog.LoadAll(active) {
			if n, ok := p.store.outgoing(*record.Note); ok && n.Status == note.Active && record.Folder == p.NotesDir() {
				item := remote.Item{Text: n.Text, Time: n.Created, Note: &n}
				notes[item.Key()], digests[item.Key()] = item, noteDigest(item)
			}
		}
		if sources, err = p.documentSources(); err != nil {
			return err
		}
		held, err := p.catalog.Documents()
		for _, file := range held {
			if key := remote.FileKey(file.Path); file.Folder != p.pulledDir() {
				files[key], digests[key] = file, strconv.FormatInt(file.Sum, 36)
			}
		}
		return err
	})
	return remote.Outbox{Manifest: m.manifest, Local: remote.Local{
		Digests: digests,
		Unseen:  func(key string) bool { return p.unseen(key, sources) },
		Load: func(key string) (remote.Item, bool) {
			file, isFile := files[key]
			if !isFile {
				return notes[key], true
			}
			d, err := document.Read(file.Path, p.catalog.Filter)
			return remote.Item{Title: filepath.Base(file.Path), Text: d.Markdown(), Time: d.Time, Path: file.Path}, err == nil && d.Sum == file.Sum
		},
	}}, err
}

func noteDigest(item remote.Item) string {
	n := item.Note
	return ident.Derive(12, item.Text, n.Kind, fmt.Sprint(n.Pinned, n.Tags, n.Files))
}

// unseen tells what cannot be reached from what was removed.
func (p *Project) unseen(key string, sources []catalog.Source) bool {
	path, isFile := remote.PathOf(key)
	if !isFile {
		return !disk.Exists(p.NotesDir())
	}
	_, err := os.Stat(path)
	return slices.ContainsFunc(sources, func(source catalog.Source) bool {
		root := source.Path
		if root == path {
			root = filepath.Dir(path)
		}
		return disk.Within(source.Path, path) && (!disk.Exists(root) || errors.Is(err, fs.ErrPermission))
	})
}
