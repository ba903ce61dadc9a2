package setup

import (
	"context"
	"errors"
	"maps"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/remora/remora/internal/cli/command"
	"github.com/remora/remora/internal/host"
	"github.com/remora/remora/internal/host/all"
	"github.com/remora/remora/internal/intake"
	"github.com/remora/remora/internal/model"
	"github.com/remora/remora/internal/report"
	"github.com/remora/remora/internal/store"
)

type initOptions struct {
	noHosts, noModel, dryRun, yes bool
	since                         string
	without                       []string
}

type initResult struct {
	Home     string                     `json:"home"`
	Hosts    []attachment               `json:"hosts"`
	Imported map[string]intake.Imported `json:"imported"`
	Model    string                     `json:"model"`
	Learned  *report.Learned            `json:"learned,omitempty"`
}

func (a commands) initCommand() *cobra.Command {
	var options initOptions
	cmd := &cobra.Command{
		Use:   "init",
		Short: "Create the store, attach to every agent found and import its history",
		Long: `Create the store, attach to the agents on this machine, import the conversations that they have kept, and
download the search models. On a terminal it first shows all that, and lets you leave some out.
It is safe to run again, and keeps to what you left out and to --since.`,
		Example: `  remora init
  remora init --dry-run                   show what it would do
  remora init --since 90d --without diary
  remora init --no-model                  search by words alone, and download nothing`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return a.runInit(cmd.Context(), options) },
	}
	flags := cmd.Flags()
	flags.BoolVar(&options.noHosts, "no-hosts", false, "attach to no agent and import nothing")
	flags.BoolVar(&options.noModel, "no-model", false, "do without the embedding model")
	flags.BoolVar(&options.dryRun, "dry-run", false, "show what would be changed, imported and downloaded, and do none of it")
	flags.BoolVar(&options.yes, "yes", false, "do not ask first")
	flags.StringVar(&options.since, "since", "", "import only what was said from this `time` on: a date, an age such as 90d, or all")
	flags.StringArrayVar(&options.without, "without", nil, "leave out the agent or project with this `name`; may be repeated, or empty to leave out none")
	return cmd
}

func (a commands) runInit(ctx context.Context, options initOptions) error {
	if _, err := a.Open(); err != nil {
		return err
	}
	chosen, err := a.earlierChoices(options)
	if err != nil {
		return err
	}
	asks := !options.yes && !options.noHosts && !options.dryRun && !a.JSON && a.Interactive() && a.Out.Width > 0 && os.Getenv("CI") == ""
	if asks || options.dryRun || len(options.without) > 0 {
		plan, err := a.planInit(ctx, options, chosen)
		switch {
		case err != nil:
			return err
		case options.dryRun:
			return a.Report(plan, func() {
				a.showPlan(plan)
				a.Out.Line("\nThis was a dry run, so nothing was changed.")
			})
		case asks:
			if err := a.letChoose(ctx, plan); err != nil {
				return err
			}
		}
		chosen, options.noModel = plan.choices(), plan.Models.LeftOut
	}
	return a.carryOutInit(ctx, options, chosen)
}

// carryOutInit reports each step as it ends, and goes on after one that fails.
func (a commands) carryOutInit(ctx context.Context, options initOptions, chosen choices) error {
	project, err := a.OpenProject(ctx)
	if err == nil {
		err = a.App.Init()
	}
	if err != nil {
		return err
	}
	result := initResult{Home: a.App.Home, Hosts: []attachment{}, Imported: map[string]intake.Imported{}}
	a.Done("Memory is kept in %s", a.App.Home)
	var errs []error
	if !options.noHosts {
		errs = append(errs, a.keepChoices(chosen), a.adoptHosts(chosen, &result), a.importHistory(ctx, project, chosen, &result))
	}
	if options.noModel {
		errs = append(errs, a.App.Embedder.Decline())
	} else {
		result.Model = a.installModel(ctx)
	}
	if advice := a.App.Code().ModelAdvice(); advice != "" && !options.noHosts {
		a.Err.Line("Optional: " + advice)
	}
	if !options.noHosts {
		const shown = 3
		learned, err := a.App.Reporter().Learned(ctx, shown)
		projects := slices.DeleteFunc(a.App.Store.WithOthers(project), func(p store.Project) bool { return slices.Contains(chosen.Projects, p.Name) })
		result.Learned, errs = &learned, append(errs, err, a.App.Repos().Request(projects...))
	}
	return errors.Join(append(errs, a.Report(result, func() { a.showLearned(result, project, chosen) }))...)
}

func (a commands) adoptHosts(chosen choices, result *initResult) error {
	m, err := a.Machine()
	if err != nil {
		return err
	}
	found := installedHosts(m.Env)
	if len(found) == 0 {
		a.Err.Warn("no agent was found; once you have one, run `remora init` again, or `remora install claude` now")
	}
	result.Hosts, err = a.attach(slices.DeleteFunc(found, chosen.leavesOut))
	if m.Self != "" && !m.Managed {
		err = errors.Join(err, m.Settle())
		a.Done("Installed as %s; put its folder on your PATH", m.Remora[0])
	}
	a.showAttached(result.Hosts)
	return err
}

func installedHosts(env host.Env) []host.Host {
	return slices.DeleteFunc(all.Hosts(), func(h host.Host) bool { return !h.Installed(env) })
}

// transcriptsOf returns where an agent keeps its conversations, if those are to be kept.
func (a commands) transcriptsOf(h host.Host) []string {
	if !a.App.Config.Capture.History || a.App.UserHome == "" {
		return nil
	}
	return h.TranscriptPaths(command.UserEnv())
}

func (a commands) importHistory(ctx context.Context, project store.Project, chosen choices, result *initResult) error {
	var errs []error
	grown := map[string]int{}
	for _, h := range slices.DeleteFunc(all.Archives(), chosen.leavesOut) {
		if paths := a.transcriptsOf(h); len(paths) > 0 {
			job := intake.Import{Into: project, Lenient: true, Since: chosen.Since, Without: chosen.Projects}
			tally, err := a.RunImport(ctx, job, paths, "Reading "+h.Title+"'s history")
			result.Imported[h.Title], errs = tally, append(errs, err)
			maps.Copy(grown, tally.Projects)
			a.Done("%s: %s", h.Title, a.DescribeImport(tally))
		}
	}
	for name := range grown {
		p, err := a.App.Store.Named(name)
		if err == nil {
			err = a.App.Learner().CaptureRepeated(ctx, p)
		}
		errs = append(errs, err)
	}
	return errors.Join(errs...)
}

// installModel returns the model's name, or "" with a warning: everything works without it.
func (a commands) installModel(ctx context.Context) string {
	if downloads := a.App.Embedder.Downloads(); len(downloads) > 0 {
		a.Err.Linef("Downloading %s; --no-model does without.", describeDownloads(downloads))
	}
	progress := a.Err.Progress()
	err := a.App.Embedder.Install(ctx, progress.Of("Downloading a model"))
	progress.Clear()
	switch {
	case errors.Is(err, model.ErrWordsAlone):
	case err != nil:
		a.Err.Warn(err.Error())
		a.Err.Indented("Everything works without the model, but search is by words alone. Run `remora init --no-hosts` when you are online, " +
			"with HF_ENDPOINT set to a mirror if Hugging Face is out of reach.")
	default:
		if len(a.App.Store.Projects()) > 0 {
			a.App.WakeWorker() // it makes the vectors
		}
		a.Done("Search by meaning is on (%s)", a.App.Config.Embed.Model)
		if err := a.App.Embedder.VerifyReranker(); err != nil && !errors.Is(err, model.ErrWordsAlone) {
			a.Err.Warn(err.Error() + "; search is without its reranker until `remora init` can get it")
		}
		return a.App.Config.Embed.Model
	}
	return ""
}
