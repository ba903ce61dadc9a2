// Package cli is the command line, and the place where the other doors are wired up.
// A command parses its flags, calls one use case and renders the result.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"runtime/debug"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/remora/remora/internal/memory"
)

// version is set by the linker in a release archive.
var version string

// Version returns the release, or else the module version that the Go tool recorded.
func Version() string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" {
		return strings.Trim(info.Main.Version, "()")
	}
	return version
}

// app is what every command shares.
type app struct {
	in       io.Reader
	out, err *printer

	home    string
	project string
	json    bool
	store   *memory.Store
	// namespace is what --sm-container says.
	namespace string
}

// errReported ends a command that has already said what is wrong.
var errReported = errors.New("reported")

// Main runs one command and returns the exit status: 0, or 1 after a message on stderr.
func Main(args []string, in io.Reader, out, errOut io.Writer) int {
	a := &app{in: in, out: newPrinter(out), err: newPrinter(errOut)}
	if a.runHook(args) {
		return 0
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second interrupt ends the process at once
	root := a.root()
	root.SetArgs(args)
	root.SetOut(out)
	root.SetErr(errOut)
	err := root.ExecuteContext(ctx)
	if a.store != nil {
		err = errors.Join(err, a.store.Close())
	}
	if err = errors.Join(err, a.out.err); err == nil {
		return 0
	}
	if !errors.Is(err, errReported) {
		a.err.line(a.err.paint(red, "remora:"), harmless(err.Error()))
	}
	return 1
}

func (a *app) root() *cobra.Command {
	root := &cobra.Command{
		Use:   "remora",
		Short: "Long-term memory for coding agents",
		Long:  "Remora gives coding agents a shared long-term memory of decisions, conversations and code.",
		Example: `  remora init                      attach to your agents and import their history
  remora add "We deploy with Compose"
  remora search "flaky checkout test"
  remora doctor                    why was something not remembered?`,
		Version:       Version(),
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.SetUsageFunc(plainSwitches(root.UsageFunc()))
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see `%s --help`", err, cmd.CommandPath())
	})
	a.placeFlags(root.PersistentFlags())
	root.PersistentFlags().BoolVar(&a.json, "json", false, "print JSON")
	_ = root.RegisterFlagCompletionFunc("project", a.completeProjects) // fails only for a flag that does not exist
	for _, group := range []struct {
		title    string
		commands []*cobra.Command
	}{
		{"Set up", []*cobra.Command{a.initCommand(), a.installCommand(), a.uninstallCommand(), a.configCommand(), a.doctorCommand()}},
		{"Remember and find", []*cobra.Command{a.addCommand(), a.viewCommand(), a.searchCommand(), a.recallCommand(), a.sessionsCommand(), a.editCommand(), a.deleteCommand(), a.tidyCommand()}},
		{"Documents, teams and remotes", []*cobra.Command{a.ingestCommand(), a.scribeCommand(), a.teamCommand(), a.syncCommand()}},
		{"Talk to a model", []*cobra.Command{a.chatCommand(), a.runCommand(), a.proxyCommand()}},
		{"Ask about code", []*cobra.Command{a.askCommand(), a.ledgerCommand(), a.mcpCommand(), a.serveCommand()}},
		{"Look after the store", []*cobra.Command{a.importCommand(), a.exportCommand(), a.indexCommand(), a.statsCommand(), a.logCommand()}},
	} {
		root.AddGroup(&cobra.Group{ID: group.title, Title: group.title + ":"})
		for _, command := range group.commands {
			command.GroupID = group.title
			root.AddCommand(command)
		}
	}
	root.AddCommand(hookCommand(), a.workerCommand())
	return root
}

// plainSwitches shows a switch without the values that it could be given. It is no template, since with
// text/template in the program the linker keeps every method, and every hook starts more slowly.
func plainSwitches(usage func(*cobra.Command) error) func(*cobra.Command) error {
	return func(cmd *cobra.Command) error {
		var text strings.Builder
		out := cmd.OutOrStderr()
		cmd.SetOut(&text)
		err := usage(cmd)
		cmd.SetOut(out)
		cmd.Print(strings.ReplaceAll(text.String(), "[=true|false]", "             "))
		return err
	}
}

// placeFlags say which store and project a command is about.
func (a *app) placeFlags(flags *pflag.FlagSet) {
	flags.StringVar(&a.project, "project", "", "use the project with this `name`, not the current folder's")
	flags.StringVar(&a.project, "container", "", "the same as --project `name`")
	flags.StringVar(&a.home, "home", "", "use the store in this `folder` (default $REMORA_HOME, or ~/.remora)")
}

func (a *app) options() (options memory.Options, err error) {
	if a.home == "" {
		options.Home, err = memory.DefaultHome()
	} else {
		options.Home, err = filepath.Abs(a.home)
	}
	options.Formats, options.Wake = formats(), func() error { return startWorker(options.Home) }
	return options, err
}

func (a *app) openStore() (*memory.Store, error) {
	if a.store != nil {
		return a.store, nil
	}
	options, err := a.options()
	if err == nil {
		a.store, err = memory.Open(options)
	}
	return a.store, err
}

func (a *app) openProject(ctx context.Context) (*memory.Project, error) {
	store, err := a.openStore()
	if err != nil {
		return nil, err
	}
	return store.Project(ctx, a.project, ".")
}

// inProject makes a command out of a function that works on the current project.
func (a *app) inProject(run func(context.Context, *memory.Project, []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		project, err := a.openProject(cmd.Context())
		if err != nil {
			return err
		}
		return run(cmd.Context(), project, args)
	}
}

// report prints a result as JSON if that was asked for, and otherwise calls render.
func (a *app) report(result any, render func()) error {
	if a.json {
		return a.out.json(result)
	}
	render()
	return nil
}

func scope(project *memory.Project, all bool) []*memory.Project {
	if all {
		return project.WithOthers()
	}
	return []*memory.Project{project}
}

// needs checks for at least one argument, and says what it should be.
func needs(what string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) == 0 {
			return fmt.Errorf("name %s; see `%s --help`", what, cmd.CommandPath())
		}
		return nil
	}
}

// done reports a finished step, unless the result is wanted as JSON.
func (a *app) done(format string, args ...any) {
	if !a.json {
		a.out.line(a.out.paint(green, "✓"), harmless(fmt.Sprintf(format, args...)))
	}
}
