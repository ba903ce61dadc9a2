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
	var pull, leave bool
	cmd := &cobra.Command{
		Use:   "sync",
		Short: "Upload a project to the remote, or pull it down",
		Long:  "Upload the project's notes and documents to the remote, and delete there what has gone here.\nFrom then on its changes follow by themselves. History is never uploaded.",
		Example: `  remora config set remote.kind supermemory
  remora sync --container main
  remora sync --sm-container main --leave     pull everything down, and stop uploading`,
		Args: cobra.NoArgs,
		RunE: a.inProject(func(ctx context.Context, project *memory.Project, _ []string) error {
			r, err := a.openRemote(project)
			if err != nil {
				return err
			}
			if pull || leave {
				return a.runPull(ctx, r, leave)
			}
			pushed, err := a.push(ctx, r)
			if err != nil {
				return err
			}
			return a.report(pushed, func() { a.showPushed(r, pushed) })
		}),
	}
	cmd.Flags().BoolVar(&pull, "pull", false, "bring down what only the remote has, and upload nothing")
	cmd.Flags().BoolVar(&leave, "leave", false, "pull, and then stop uploading")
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

// upload follows a command that has changed a project. With no key the changes wait,
// so that a cron line goes on working for someone who has left the service.
func (a *app) upload(ctx context.Context, project *memory.Project) error {
	err := a.alsoRemote(project, project.Uploaded(), func(r *memory.Remote) error {
		pushed, err := a.push(ctx, r)
		if err == nil && pushed.Added+pushed.Replaced+pushed.Deleted > 0 {
			a.showPushed(r, pushed)
		}
		return err
	})
	if errors.Is(err, remote.ErrNoKey) {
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

func (a *app) push(ctx context.Context, r *memory.Remote) (remote.Pushed, error) {
	pushed, err := r.Push(ctx)
	for _, warning := range pushed.Warnings {
		a.err.warn(warning)
	}
	return pushed, err
}

func (a *app) showPushed(r *memory.Remote, pushed remote.Pushed) {
	a.done("Uploaded to %s: %d added, %d replaced, %d deleted", r.Namespace, pushed.Added, pushed.Replaced, pushed.Deleted)
}

func (a *app) runPull(ctx context.Context, r *memory.Remote, leave bool) error {
	progress := a.newProgress()
	pulled, err := r.Pull(ctx, progress.of("Pulling"))
	if progress.clear(); err == nil && leave {
		err = r.Leave()
	}
	if err != nil {
		return err
	}
	return a.report(pulled, func() {
		a.done("Pulled %s, %s and %s from %s; %d known already", plural(pulled.Notes, "note"), plural(pulled.Documents, "document"),
			plural(pulled.Facts, "learned fact"), r.Namespace, pulled.Known)
		if pulled.Documents+pulled.Facts > 0 {
			a.out.indented("Documents and facts are in " + pulled.Folder)
		}
		if leave {
			a.out.indented("The service still has its copy. Remove its key, and run `remora config set remote.kind none`, so that no cron line uploads again.")
		}
	})
}
