package cli

import (
	"cmp"
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/remote"
	"github.com/remora/remora/internal/remote/supermemory"
)

func (a *app) syncCommand() *cobra.Command {
	var pull, leave, history bool
	cmd := &cobra.Command{
		Use:   "sync",
		Short: "Share a project through the remote",
		Long: "Start sharing a project, and bring it up to date. From then on its changes follow by themselves.\n" +
			"PostgreSQL exchanges notes with other machines, and history if asked to. Supermemory is sent notes and documents.",
		Example: `  remora config set remote.kind postgres
  remora config set remote.url postgres://ada@db.example.com/memory
  remora sync
  remora sync --history                       share past conversations too
  remora sync --sm-container main --leave     pull everything down from Supermemory, and stop uploading`,
		Args: cobra.NoArgs,
	}
	cmd.RunE = a.inProject(func(ctx context.Context, project *memory.Project, _ []string) error {
		r, err := a.openRemote(project)
		if err == nil && cmd.Flags().Changed("history") {
			err = r.ShareHistory(history)
		}
		if err != nil {
			return err
		}
		if pull || leave {
			return a.runPull(ctx, r, leave)
		}
		synced, err := a.sync(ctx, r)
		if err != nil {
			return err
		}
		return a.report(synced, func() { a.showSynced(r, synced) })
	})
	cmd.Flags().BoolVar(&history, "history", false, "share history too, until --history=false (PostgreSQL only)")
	cmd.Flags().BoolVar(&pull, "pull", false, "bring down what only the remote has, and upload nothing")
	cmd.Flags().BoolVar(&leave, "leave", false, "pull, and then stop sharing")
	return a.withNamespace(cmd)
}

// withNamespace gives a command --sm-container, which names the project too unless that is named.
func (a *app) withNamespace(cmd *cobra.Command) *cobra.Command {
	cmd.Flags().StringVar(&a.namespace, "sm-container", "", "use the Supermemory container with this `name`")
	cmd.PreRunE = func(*cobra.Command, []string) error {
		if a.project = cmp.Or(a.project, a.namespace); a.namespace == "" {
			return nil
		}
		return supermemory.CheckNamespace(a.namespace)
	}
	return cmd
}

func (a *app) openRemote(project *memory.Project) (*memory.Remote, error) {
	a.warnIfExposed(a.store.KeyFile(a.store.Config.Remote.KeyFile))
	return project.Remote(a.namespace)
}

// alsoRemote calls merge if a flag asks for the remote.
func (a *app) alsoRemote(project *memory.Project, asked bool, merge func(*memory.Remote) error) error {
	if !asked && a.namespace == "" {
		return nil
	}
	r, err := a.openRemote(project)
	if err != nil {
		return err
	}
	return merge(r)
}

// upload follows a command that has changed a project. With no key the changes wait, so that a cron line
// goes on working for someone who has left the service. So they do away from a database, as a laptop often is.
func (a *app) upload(ctx context.Context, project *memory.Project) error {
	err := a.alsoRemote(project, project.Uploaded(), func(r *memory.Remote) error {
		synced, err := a.sync(ctx, r)
		if err == nil && synced.Sent != (remote.Sent{}) {
			a.showSynced(r, synced)
		}
		return err
	})
	if errors.Is(err, remote.ErrNoKey) || errors.Is(err, remote.ErrAway) {
		a.err.warn("nothing was uploaded: " + err.Error())
		return nil
	}
	return err
}

// thenUpload is inProject for a command that changes the project.
func (a *app) thenUpload(run func(context.Context, *memory.Project, []string) error) func(*cobra.Command, []string) error {
	return a.inProject(func(ctx context.Context, project *memory.Project, args []string) error {
		if err := run(ctx, project, args); err != nil {
			return err
		}
		return a.upload(ctx, project)
	})
}

func (a *app) sync(ctx context.Context, r *memory.Remote) (memory.Synced, error) {
	progress := a.newProgress()
	synced, err := r.Sync(ctx, progress.of("Syncing"))
	progress.clear()
	a.warnOf(synced)
	return synced, err
}

func (a *app) warnOf(synced memory.Synced) {
	for _, warning := range synced.Warnings {
		a.err.warn(warning)
	}
	for _, c := range synced.Conflicts {
		if c.Held {
			a.err.warn("an edit of note " + flat(c.ID) + " was overtaken; its text is held here as " + c.Copy + ", for `remora tidy`")
		} else {
			a.err.warn("note " + flat(c.ID) + " was edited elsewhere too; this machine's text is now " + c.Copy + ", and `remora tidy` chooses between them")
		}
	}
}

func (a *app) showSynced(r *memory.Remote, synced memory.Synced) {
	a.done("Uploaded to %s: %d added, %d replaced, %d deleted", r.Name, synced.Added, synced.Replaced, synced.Deleted)
	if synced.Received != (memory.Received{}) {
		a.showReceived(r, synced.Received)
	}
}

func (a *app) showReceived(r *memory.Remote, got memory.Received) {
	if r.IsDatabase() {
		a.done("Pulled %s, %s and %s from %s", plural(got.Notes, "note"), plural(got.Turns, "turn"), plural(got.Deletions, "deletion"), r.Name)
		return
	}
	a.done("Pulled %s, %s and %s from %s; %d known already", plural(got.Notes, "note"), plural(got.Documents, "document"),
		plural(got.Facts, "learned fact"), r.Name, got.Known)
	if got.Documents+got.Facts > 0 {
		a.out.indented("Documents and facts are in " + got.Folder)
	}
}

func (a *app) runPull(ctx context.Context, r *memory.Remote, leave bool) error {
	progress := a.newProgress()
	synced, err := r.Pull(ctx, progress.of("Pulling"))
	progress.clear()
	a.warnOf(synced)
	// A database that is gone for good must not keep anyone from leaving.
	if leave && errors.Is(err, remote.ErrAway) {
		a.err.warn("nothing was pulled: " + err.Error())
		err = nil
	}
	if err == nil && leave {
		err = r.Leave()
	}
	if err != nil {
		return err
	}
	return a.report(synced, func() {
		switch a.showReceived(r, synced.Received); {
		case leave && r.IsDatabase():
			a.out.indented("This project is no longer shared. The database still has its copy.")
		case leave:
			a.out.indented("The service still has its copy. Remove its key, and run `remora config set remote.kind none`, so that no cron line uploads again.")
		}
	})
}
