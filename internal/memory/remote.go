package memory

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/dustin/go-humanize/english"

	"github.com/remora/remora/internal/config"
	"github.com/remora/remora/internal/disk"
	"github.com/remora/remora/internal/note"
	"github.com/remora/remora/internal/remote"
	"github.com/remora/remora/internal/state"
)

var errNoRemote = errors.New("no remote is set; run `remora config set remote.kind postgres` or `… supermemory`, or name a container there with --sm-container")

// Remote is a project's place off this machine. No hook ever uses one.
type Remote struct {
	// Name is a service's name for the project, or a database's address.
	Name string

	project *Project
	link    state.Link
	peer    peer
	// record is what this machine remembers of the remote's contents.
	record interface {
		Load() error
		LockPath() string
	}
}

// peer is what differs between kinds of remote. The record has been loaded before each call.
type peer interface {
	sync(ctx context.Context, synced *Synced, progress func(done, total int64)) error
	pull(ctx context.Context, synced *Synced, progress func(done, total int64)) error
	// find leaves out what has been changed here since it was sent.
	find(ctx context.Context, query remote.Query) ([]remote.Fact, error)
	// waiting counts the changes that have not been sent, and uses no network.
	waiting(ctx context.Context) (int, error)
}

// Synced is what went to a remote and came from it.
type Synced struct {
	remote.Pushed
	Received  Received `json:"received"`
	Conflicts []Clash  `json:"conflicts"`
}

// Received counts what came down and changed something.
type Received struct {
	Notes     int `json:"notes"`
	Turns     int `json:"turns"`
	Deletions int `json:"deletions"`
	Documents int `json:"documents"`
	Facts     int `json:"facts"`
	// Known is the number of a service's items that are here already, or were deleted here.
	Known int `json:"known"`
	// Folder holds the documents and facts.
	Folder string `json:"folder,omitempty"`
}

// Clash says that a text which another machine's change would have replaced is now a note of its own.
type Clash struct {
	ID   string `json:"id"`
	Copy string `json:"copy"`
	// Held says that the copy waits for review. Otherwise the two notes name each other in conflicts_with.
	Held bool `json:"held"`
}

// Remote returns the project's place on the configured remote. Naming a Supermemory namespace is
// consent enough to use that. An error that wraps remote.ErrNoKey comes with a Remote.
func (p *Project) Remote(namespace string) (*Remote, error) {
	settings := p.store.Config.Remote
	settings.KeyFile = p.store.KeyFile(settings.KeyFile)
	switch {
	case settings.Kind == config.None && namespace == "":
		return nil, errNoRemote
	case settings.Kind == config.Postgres && namespace != "":
		return nil, errors.New("--sm-container names a Supermemory container, but remote.kind is postgres; use --container")
	case settings.Kind == config.Postgres:
		return p.databaseRemote(settings)
	}
	return p.serviceRemote(settings, namespace)
}

// KeyFile resolves a setting that names a key's file, or is empty.
func (s *Store) KeyFile(setting string) string {
	if setting == "" {
		return ""
	}
	return s.configured(setting)
}

// IsDatabase reports whether other machines' changes come back from the remote.
func (r *Remote) IsDatabase() bool { return r.link.Database != "" }

// ShareHistory says whether turns are exchanged too. The next Sync makes that last.
func (r *Remote) ShareHistory(shared bool) error {
	d, ok := r.peer.(*database)
	if !ok {
		return errors.New("history is never sent to Supermemory; --history needs remote.kind postgres")
	}
	r.link.History, d.history = shared, shared
	return nil
}

// Uploaded reports whether the project's changes go to the configured remote unasked. They do once it
// has been synced with that one, and a container's always go to Supermemory.
func (p *Project) Uploaded() bool {
	link := p.store.State.Link(p.Name)
	switch kind := p.store.Config.Remote.Kind; {
	case kind == config.Supermemory:
		return p.container || link.Namespace != ""
	case kind == config.Postgres && link.Database != "":
		// Faulty settings are for the sync to report.
		r, err := p.Remote("")
		return err != nil || r.link == link
	}
	return false
}

// exclusively shuts out the project's other syncs, and reads the record.
func (r *Remote) exclusively(ctx context.Context, work func(*Synced) error) (Synced, error) {
	const patience = 30 * time.Minute
	synced := Synced{Pushed: remote.Pushed{Warnings: []string{}}, Conflicts: []Clash{}}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	unlock, err := disk.Lock(ctx, r.record.LockPath())
	if err != nil {
		return synced, err
	}
	defer unlock()
	if err = r.record.Load(); err == nil {
		err = work(&synced)
	}
	return synced, err
}

// Sync sends what has changed here and, from a database, takes in what has changed elsewhere.
// The project stays linked from then on.
func (r *Remote) Sync(ctx context.Context, progress func(done, total int64)) (Synced, error) {
	p := r.project
	synced, err := r.exclusively(ctx, func(synced *Synced) error {
		if err := errors.Join(p.store.State.PutLink(p.Name, r.link), disk.MakeDir(p.path(""))); err != nil {
			return err
		}
		return r.peer.sync(ctx, synced, progress)
	})
	p.store.Report(p.uploading(), err)
	return synced, err
}

// Pull brings down all that the remote has and the project lacks. It changes
// nothing there, and doing it twice changes nothing here.
func (r *Remote) Pull(ctx context.Context, progress func(done, total int64)) (Synced, error) {
	return r.exclusively(ctx, func(synced *Synced) error { return r.peer.pull(ctx, synced, progress) })
}

func (p *Project) uploading() string { return "uploading " + p.Name }

// Leave ends the link. What the remote has stays there.
func (r *Remote) Leave() error {
	r.project.store.Report(r.project.uploading(), nil)
	return r.project.store.State.PutLink(r.project.Name, state.Link{})
}

// outgoing redacts a note again, since its file may have been written by hand.
// False means that it may not leave: it is held, too long, or kept in by privacy.words.
func (s *Store) outgoing(n note.Note) (note.Note, bool) {
	n.Text, n.Extra, n.Files = strings.ReplaceAll(n.Text, "\x00", ""), s.mask(n.Extra), union(nil, n.Files)
	for i, file := range n.Files {
		n.Files[i] = s.mask(file)
	}
	admitted, err := s.admit(n)
	ok := err == nil && admitted.Status != note.Review
	admitted.Status = n.Status
	return admitted, ok
}

// uploadBriefly is the worker's part, by which what hooks have captured goes out. A slow remote must not hold up its inbox.
func (s *Store) uploadBriefly(ctx context.Context) {
	const patience = 20 * time.Second
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	_ = s.upload(ctx) // failures are reported as they happen
}

// upload syncs every linked project. A process without the key leaves that to one that has it.
func (s *Store) upload(ctx context.Context) error {
	var errs []error
	for _, p := range s.Projects() {
		if !p.Uploaded() {
			continue
		}
		r, err := p.Remote("")
		switch {
		case errors.Is(err, remote.ErrNoKey):
			continue
		case err != nil:
			s.Report(p.uploading(), err)
		default:
			_, err = r.Sync(ctx, func(_, _ int64) {})
		}
		errs = append(errs, err, p.catalog.Close())
	}
	return errors.Join(errs...)
}

// checkRemote does not call the remote: the last sync's failure is in the log's findings.
func (p *Project) checkRemote(ctx context.Context) (findings []Finding) {
	settings, link := p.store.Config.Remote, p.store.State.Link(p.Name)
	if settings.Kind == config.Postgres {
		link.Namespace = ""
	} else if settings.Kind == config.None && link.Namespace == "" {
		return nil
	}
	if path := p.store.KeyFile(settings.KeyFile); disk.Exposed(path) {
		findings = append(findings, Finding{"remote", Warning, "other users can read " + path, "run `chmod 600` on it"})
	}
	r, err := p.Remote(link.Namespace)
	if err != nil {
		findings = append(findings, Finding{"remote", Warning, err.Error(), ""})
	}
	switch {
	case r == nil:
		return findings
	case r.link != link:
		return append(findings, Finding{"remote", Fine, "this project is not uploaded; `remora sync` starts that", ""})
	}
	waiting, err := 0, r.record.Load()
	if err == nil {
		waiting, err = r.peer.waiting(ctx)
	}
	switch {
	case err != nil:
		return append(findings, Finding{"remote", Problem, err.Error(), ""})
	case waiting > 0:
		return append(findings, Finding{"remote", Warning, "the outbox holds " + english.Plural(waiting, "change", ""), "run `remora sync`"})
	}
	return append(findings, Finding{"remote", Fine, r.Name + " is up to date", ""})
}
