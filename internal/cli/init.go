package cli

import (
	"context"
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"github.com/remora/remora/internal/host"
	"github.com/remora/remora/internal/memory"
)

type initOptions struct {
	noHosts, noModel bool
}

type initResult struct {
	Home     string                     `json:"home"`
	Hosts    []attachment               `json:"hosts"`
	Imported map[string]memory.Imported `json:"imported"`
	Model    string                     `json:"model"`
	Example  *memory.Example            `json:"example,omitempty"`
}

func (a *app) initCommand() *cobra.Command {
	var options initOptions
	cmd := &cobra.Command{
		Use:   "init",
		Short: "Create the store, attach to every agent found and import its history",
		Long: `Create the store, attach to every agent on this machine, import the conversations that they have
kept, and download the embedding model. It is safe to run again.`,
		Example: "  remora init\n  remora init --no-model     search by words alone, and download nothing",
		Args:    cobra.NoArgs,
		RunE: a.inProject(func(ctx context.Context, project *memory.Project, _ []string) error {
			return a.runInit(ctx, project, options)
		}),
	}
	cmd.Flags().BoolVar(&options.noHosts, "no-hosts", false, "attach to no agent and import nothing")
	cmd.Flags().BoolVar(&options.noModel, "no-model", false, "do without the embedding model")
	return cmd
}

// runInit reports each step as it ends, and goes on after one that fails.
func (a *app) runInit(ctx context.Context, project *memory.Project, options initOptions) error {
	if err := a.store.Init(); err != nil {
		return err
	}
	result := initResult{Home: a.store.Home, Hosts: []attachment{}, Imported: map[string]memory.Imported{}}
	a.done("Memory is kept in %s", a.store.Home)
	var errs []error
	if !options.noHosts {
		errs = append(errs, a.adoptHosts(ctx, project, &result))
	}
	if options.noModel {
		errs = append(errs, a.store.DeclineModel())
	} else {
		result.Model = a.installModel(ctx)
	}
	var err error
	if !options.noHosts {
		result.Example, err = project.Example(ctx)
	}
	return errors.Join(append(errs, err, a.report(result, func() { a.showExample(result.Example) }))...)
}

func (a *app) adoptHosts(ctx context.Context, project *memory.Project, result *initResult) error {
	m, err := a.machine()
	if err != nil {
		return err
	}
	found := slices.DeleteFunc(hosts(), func(h host.Host) bool { return !installed(h, m.Env) })
	result.Hosts, err = a.attach(found)
	errs := []error{err}
	if m.self != "" {
		errs = append(errs, m.settle())
		a.done("Installed as %s; put its folder on your PATH", m.Remora[0])
	}
	if a.showAttached(result.Hosts); len(found) == 0 {
		a.err.warn("no agent was found; once you have one, run `remora init` again, or `remora install claude` now")
	}
	for _, h := range archives() {
		if paths := h.TranscriptPaths(m.Home, m.Getenv); len(paths) > 0 && a.store.Config.Capture.History {
			tally, err := a.runImport(ctx, memory.Import{Into: project, Lenient: true}, paths, "Reading "+h.Title+"'s history")
			result.Imported[h.Title], errs = tally, append(errs, err)
			a.done("%s: %s", h.Title, describeImport(tally))
		}
	}
	return errors.Join(errs...)
}

// installModel returns the model's name, or "" with a warning: everything works without it.
func (a *app) installModel(ctx context.Context) string {
	progress := a.newProgress()
	err := a.store.InstallModel(ctx, progress.of("Downloading the embedding model"))
	switch progress.clear(); {
	case errors.Is(err, memory.ErrWordsAlone):
	case err != nil:
		a.err.warn(err.Error() + "; search is by words alone until `remora init` can get the model")
	default:
		a.done("Search by meaning is on (%s)", a.store.Config.Embed.Model)
		return a.store.Config.Embed.Model
	}
	return ""
}

func (a *app) showExample(example *memory.Example) {
	if example == nil {
		a.out.line("\nTell your agent \"Remember: …\" and it will know next time. `remora view` shows what is kept.")
		return
	}
	a.out.linef("\nIn %s, a prompt such as %q now brings this back:\n", example.Project, example.Prompt)
	a.out.indented(example.Context)
}
