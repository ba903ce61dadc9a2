package command

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/remora/remora/internal/cli/term"
	"github.com/remora/remora/internal/share"
	"github.com/remora/remora/internal/share/remote"
	"github.com/remora/remora/internal/share/supermemory"
	"github.com/remora/remora/internal/store"
	"github.com/remora/remora/internal/system/disk"
)

// WithNamespace gives a command --sm-container, which names the project too unless that is named.
func (a *Env) WithNamespace(cmd *cobra.Command) *cobra.Command {
	cmd.Flags().StringVar(&a.namespace, "sm-container", "", "use the Supermemory container with this `name`")
	cmd.PreRunE = func(*cobra.Command, []string) error {
		a.ProjectName = cmp.Or(a.ProjectName, a.namespace)
		if a.namespace == "" {
			return nil
		}
		return supermemory.CheckNamespace(a.namespace)
	}
	return cmd
}

// OpenRemote returns the project's place on the remote.
func (a *Env) OpenRemote(project store.Project) (*share.Remote, error) {
	a.WarnIfExposed(a.App.Remotes().Settings.KeyFile)
	return a.App.Remotes().Open(project, a.namespace)
}

// AlsoRemote calls merge if a flag asks for the remote.
func (a *Env) AlsoRemote(project store.Project, asked bool, merge func(*share.Remote) error) error {
	if !asked && a.namespace == "" {
		return nil
	}
	r, err := a.OpenRemote(project)
	if err != nil {
		return err
	}
	return merge(r)
}

// Upload follows a command that has changed a project. With no key the changes wait, so that a cron line
// goes on working for someone who has left the service. So they do away from a database, as a laptop often is.
func (a *Env) Upload(ctx context.Context, project store.Project, container bool) error {
	err := a.AlsoRemote(project, a.App.Remotes().Uploaded(project, container), func(r *share.Remote) error {
		synced, err := a.Sync(ctx, r)
		if err == nil && synced.Sent != (remote.Sent{}) {
			a.ShowSynced(r, synced)
		}
		return err
	})
	if _, missing := errors.AsType[store.MissingError](err); missing || errors.Is(err, remote.ErrNoKey) || errors.Is(err, remote.ErrAway) {
		a.Err.Warn("nothing was uploaded: " + err.Error())
		return nil
	}
	return err
}

// ThenUpload is InProject for a command that changes the project.
func (a *Env) ThenUpload(run func(context.Context, store.Project, []string) error) func(*cobra.Command, []string) error {
	return a.InProject(func(ctx context.Context, project store.Project, args []string) error {
		if err := run(ctx, project, args); err != nil {
			return err
		}
		return a.Upload(ctx, project, a.IsContainer(project))
	})
}

// Sync syncs, with progress and warnings.
func (a *Env) Sync(ctx context.Context, r *share.Remote) (remote.Synced, error) {
	progress := a.Err.Progress()
	synced, err := r.Sync(ctx, progress.Of("Syncing"))
	progress.Clear()
	a.WarnOf(synced)
	return synced, err
}

// WarnOf prints what went wrong in a sync.
func (a *Env) WarnOf(synced remote.Synced) {
	for _, warning := range synced.Warnings {
		a.Err.Warn(warning)
	}
	for _, c := range synced.Conflicts {
		if c.Held {
			a.Err.Warn("an edit of note " + term.Flat(c.ID) + " was overtaken; its text is held here as " + c.Copy + ", for `remora tidy`")
		} else {
			a.Err.Warn("note " + term.Flat(c.ID) + " was edited elsewhere too; this machine's text is now " + c.Copy + ", and `remora tidy` chooses between them")
		}
	}
}

// ShowSynced says what was sent and received.
func (a *Env) ShowSynced(r *share.Remote, synced remote.Synced) {
	a.Done("Uploaded to %s: %d added, %d replaced, %d deleted", r.Name, synced.Added, synced.Replaced, synced.Deleted)
	if synced.Received != (remote.Received{}) {
		a.ShowReceived(r, synced.Received)
	}
}

// ShowReceived says what came down.
func (a *Env) ShowReceived(r *share.Remote, got remote.Received) {
	if r.IsDatabase() {
		a.Done("Pulled %s, %s and %s from %s", term.Plural(got.Notes, "note"), term.Plural(got.Turns, "turn"), term.Plural(got.Deletions, "deletion"), r.Name)
		return
	}
	a.Done("Pulled %s, %s and %s from %s; %d known already", term.Plural(got.Notes, "note"), term.Plural(got.Documents, "document"),
		term.Plural(got.Facts, "learned fact"), r.Name, got.Known)
	if got.Documents+got.Facts > 0 {
		a.Out.Indented("Documents and facts are in " + got.Folder)
	}
}

// WarnIfExposed warns of a key's file that others can read.
func (a *Env) WarnIfExposed(keyFile string) {
	if disk.Exposed(keyFile) {
		a.Err.Warn(fmt.Sprintf("other users can read the key in %s; run `chmod 600` on it", keyFile))
	}
}
