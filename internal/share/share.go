// Package share takes a project's memory to other people and machines: through git, a database or a service.
package share

import (
	"cmp"
	"context"
	"errors"

	"github.com/remora/remora/internal/model"
	"github.com/remora/remora/internal/share/database"
	"github.com/remora/remora/internal/share/mirror"
	"github.com/remora/remora/internal/share/postgres"
	"github.com/remora/remora/internal/share/remote"
	"github.com/remora/remora/internal/share/supermemory"
	"github.com/remora/remora/internal/store"
	"github.com/remora/remora/internal/store/eventlog"
	"github.com/remora/remora/internal/system/config"
)

var errNoRemote = errors.New("no remote is set; run `remora config set remote.kind postgres` or `… supermemory`, or name a container there with --sm-container")

// Remotes opens the projects' places off this machine. No hook ever uses one.
type Remotes struct {
	Store *store.Store
	Links Links
	// Settings has the path of any key file resolved.
	Settings config.Remote
	Embedder *model.Embedder
}

// Open returns the project's place on the configured remote. Naming a Supermemory namespace is
// consent enough to use that. An error that wraps remote.ErrNoKey comes with a Remote.
func (rs Remotes) Open(p store.Project, namespace string) (*Remote, error) {
	r := &Remote{Project: p, remotes: rs, link: rs.Links.Of(p.Name)}
	switch kind := rs.Settings.Kind; {
	case kind == config.None && namespace == "":
		return nil, errNoRemote
	case kind == config.Postgres && namespace != "":
		return nil, errors.New("--sm-container names a Supermemory container, but remote.kind is postgres; use --container")
	case kind == config.Postgres:
		server, err := postgres.New(rs.Settings)
		if err != nil {
			return nil, err
		}
		r.Name = server.Address()
		if r.link.Database != r.Name {
			r.link = Link{Database: r.Name}
		}
		r.peer = database.New(database.Options{Store: rs.Store, Project: p, State: rs.Links.State, Embedder: rs.Embedder, Server: server, History: r.link.History})
		return r, nil
	}
	r.Name = cmp.Or(namespace, r.link.Namespace, supermemory.NamespaceOf(p.Name))
	service, err := supermemory.New(rs.Settings, r.Name)
	r.link, r.peer = Link{Namespace: r.Name}, mirror.New(rs.Store, p, rs.Links.State, service)
	return r, err
}

// Uploaded reports whether the project's changes go to the configured remote unasked. They do
// once it has been synced with that one, and a container's always go to Supermemory.
func (rs Remotes) Uploaded(p store.Project, container bool) bool {
	switch link, kind := rs.Links.Of(p.Name), rs.Settings.Kind; {
	case kind == config.Supermemory:
		return container || link.Namespace != ""
	case kind == config.Postgres && link.Database != "":
		// Faulty settings are for the sync to report.
		r, err := rs.Open(p, "")
		return err != nil || r.Linked()
	}
	return false
}

// UploadAll syncs every linked project. A process without the key leaves that to one that has it.
func (rs Remotes) UploadAll(ctx context.Context) error {
	var errs []error
	for _, p := range rs.Store.Projects() {
		if !rs.Uploaded(p, false) {
			continue
		}
		r, err := rs.Open(p, "")
		switch {
		case errors.Is(err, remote.ErrNoKey):
			continue
		case err != nil:
			rs.Store.Log.Report(eventlog.Uploading(p.Name), err)
		default:
			_, err = r.Sync(ctx, func(_, _ int64) {})
		}
		errs = append(errs, err)
	}
	return errors.Join(errs...)
}
