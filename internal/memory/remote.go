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
	"time"

	"github.com/dustin/go-humanize/english"

	"github.com/remora/remora/internal/catalog"
	"github.com/remora/remora/internal/config"
	"github.com/remora/remora/internal/disk"
	"github.com/remora/remora/internal/document"
	"github.com/remora/remora/internal/ident"
	"github.com/remora/remora/internal/index"
	"github.com/remora/remora/internal/note"
	"github.com/remora/remora/internal/redact"
	"github.com/remora/remora/internal/remote"
	"github.com/remora/remora/internal/remote/supermemory"
	"github.com/remora/remora/internal/state"
)

var errNoRemote = errors.New("no remote is set; run `remora config set remote.kind supermemory`, or name a container there with --sm-container")

// Remote is a project's space on a service. No hook ever uses one.
type Remote struct {
	Namespace string

	project  *Project
	service  remote.Service
	manifest *state.Manifest
}

// Remote returns the project's space on the configured service. Naming a Supermemory
// namespace is consent enough to use that. An error that wraps remote.ErrNoKey comes with a Remote.
func (p *Project) Remote(namespace string) (*Remote, error) {
	settings := p.store.Config.Remote
	if settings.Kind == config.None && namespace == "" {
		return nil, errNoRemote
	}
	settings.KeyFile = p.store.KeyFile(settings.KeyFile)
	namespace = cmp.Or(namespace, p.store.State.Link(p.Name), supermemory.NamespaceOf(p.Name))
	service, err := supermemory.New(settings, namespace)
	return &Remote{namespace, p, service, p.store.State.Manifest(p.Name, service.Address())}, err
}

// KeyFile resolves a setting that names a key's file, or is empty.
func (s *Store) KeyFile(setting string) string {
	if setting == "" {
		return ""
	}
	return s.configured(setting)
}

// Uploaded reports whether the project's changes go to the configured remote unasked:
// a container's do, and those of any project that has been synced.
func (p *Project) Uploaded() bool {
	return p.store.Config.Remote.Kind != config.None && (p.container || p.store.State.Link(p.Name) != "")
}

// open shuts out other uploads of the project, and reads the manifest.
func (r *Remote) open(ctx context.Context) (unlock func(), err error) {
	const patience = 30 * time.Minute
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	if unlock, err = disk.Lock(ctx, r.manifest.LockPath()); err != nil {
		return nil, err
	}
	if err := r.manifest.Load(); err != nil {
		unlock()
		return nil, err
	}
	return unlock, nil
}

// Push uploads what has changed and deletes what has gone. The project stays linked from then on.
func (r *Remote) Push(ctx context.Context) (pushed remote.Pushed, err error) {
	p := r.project
	defer func() { p.store.Report(p.uploading(), err) }()
	unlock, err := r.open(ctx)
	if err != nil {
		return pushed, err
	}
	defer unlock()
	if err := errors.Join(p.store.State.PutLink(p.Name, r.Namespace), disk.MakeDir(p.path(""))); err != nil {
		return pushed, err
	}
	outbox, err := r.outbox(ctx)
	if err != nil {
		return pushed, err
	}
	if pushed, err = outbox.Push(ctx, r.service); err != nil {
		err = fmt.Errorf("%w\nnothing is lost: the outbox holds %s for the next run", err, english.Plural(pushed.Waiting, "change", ""))
	}
	return pushed, err
}

func (p *Project) uploading() string { return "uploading " + p.Name }

// Leave stops the project's uploads. What the service has stays there.
func (r *Remote) Leave() error {
	r.project.store.Report(r.project.uploading(), nil)
	return r.project.store.State.PutLink(r.project.Name, "")
}

// outbox takes in the project's own active notes and its ingested documents. History never leaves the machine.
func (r *Remote) outbox(ctx context.Context) (remote.Outbox, error) {
	p := r.project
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
			if item, ok := p.store.outgoing(*record.Note); ok && record.Folder == p.NotesDir() {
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
	return remote.Outbox{Manifest: r.manifest, Local: remote.Local{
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

// outgoing redacts a note again, since its file may have been written by hand.
func (s *Store) outgoing(n note.Note) (remote.Item, bool) {
	n, err := s.admit(n)
	for i, file := range n.Files {
		n.Files[i], _ = redact.Words(redact.Text(file), s.Config.Privacy.Words)
	}
	return remote.Item{Text: n.Text, Time: n.Created, Note: &n}, err == nil && n.Status == note.Active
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

// uploadBriefly is the worker's part, by which what hooks have captured goes out. A slow remote must not hold up its inbox.
func (s *Store) uploadBriefly(ctx context.Context) {
	const patience = 20 * time.Second
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	_ = s.upload(ctx) // Push reports its own failures
}

// upload pushes every linked project. A process without the key leaves that to one that has it.
func (s *Store) upload(ctx context.Context) error {
	var errs []error
	for _, p := range s.Projects() {
		if !p.Uploaded() {
			continue
		}
		r, err := p.Remote("")
		if err == nil {
			_, err = r.Push(ctx)
		}
		if !errors.Is(err, remote.ErrNoKey) {
			errs = append(errs, err, p.catalog.Close())
		}
	}
	return errors.Join(errs...)
}

// checkRemote does not call the service: the last upload's failure is in the log's findings.
func (p *Project) checkRemote(ctx context.Context) (findings []Finding) {
	if p.store.Config.Remote.Kind == config.None && p.store.State.Link(p.Name) == "" {
		return nil
	}
	if path := p.store.KeyFile(p.store.Config.Remote.KeyFile); disk.Exposed(path) {
		findings = append(findings, Finding{"remote", Warning, "other users can read " + path, "run `chmod 600` on it"})
	}
	namespace := p.store.State.Link(p.Name)
	r, err := p.Remote(namespace)
	if err != nil {
		findings = append(findings, Finding{"remote", Warning, err.Error(), ""})
	}
	if namespace == "" {
		return append(findings, Finding{"remote", Fine, "this project is not uploaded; `remora sync` starts that", ""})
	}
	outbox, err := r.outbox(ctx)
	if err := errors.Join(err, r.manifest.Load()); err != nil {
		return append(findings, Finding{"remote", Problem, err.Error(), ""})
	}
	if send, remove := outbox.Due(); len(send)+len(remove) > 0 {
		return append(findings, Finding{"remote", Warning, "the outbox holds " + english.Plural(len(send)+len(remove), "change", ""), "run `remora sync`"})
	}
	return append(findings, Finding{"remote", Fine, "the container " + namespace + " is up to date", ""})
}
