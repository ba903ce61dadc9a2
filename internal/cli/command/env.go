// Package command holds what the commands share: their streams and flags, the opened store, and how results are shown.
package command

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/remora/remora/internal/app"
	"github.com/remora/remora/internal/cli/term"
	"github.com/remora/remora/internal/store"
)

// Env is what every command shares.
type Env struct {
	In       io.Reader
	Out, Err *term.Printer
	Version  string
	// ProjectName and JSON are what the flags say.
	ProjectName string
	JSON        bool
	// App is set by Open.
	App *app.App

	home string
	// namespace is what --sm-container says.
	namespace string
	titles    map[string]string
}

// ErrReported ends a command that has already said what is wrong.
var ErrReported = errors.New("reported")

// PlaceFlags say which store and project a command is about.
func (a *Env) PlaceFlags(flags *pflag.FlagSet) {
	flags.StringVar(&a.ProjectName, "project", "", "use the project with this `name`, not the current folder's")
	flags.StringVar(&a.ProjectName, "container", "", "the same as --project `name`")
	flags.StringVar(&a.home, "home", "", "use the store in this `folder` (default $REMORA_HOME, or ~/.remora)")
}

// Options are those for opening the store that the flags name.
func (a *Env) Options() (options app.Options, err error) {
	if a.home == "" {
		options.Home, err = app.DefaultHome()
	} else {
		options.Home, err = filepath.Abs(a.home)
	}
	now, unclear := clock()
	options.Now, options.Off, options.UserHome = now, switchedOff(), UserEnv().Home
	options.StartWorker = func() error { return startWorker(options.Home) }
	return options, errors.Join(err, unclear)
}

// Open sets App, unless that is done.
func (a *Env) Open() (*app.App, error) {
	if a.App != nil {
		return a.App, nil
	}
	options, err := a.Options()
	if err == nil {
		a.App, err = app.Open(options)
	}
	if err == nil && len(a.App.Config.Unknown) > 0 {
		a.Err.Warn(a.App.Config.Warning())
	}
	return a.App, err
}

// OpenProject returns the project that the flags name, or else the current folder's.
func (a *Env) OpenProject(ctx context.Context) (store.Project, error) {
	remora, err := a.Open()
	if err != nil {
		return store.Project{}, err
	}
	return remora.Project(ctx, a.ProjectName, ".")
}

// InProject makes a command out of a function that works on the current project.
func (a *Env) InProject(run func(context.Context, store.Project, []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		project, err := a.OpenProject(cmd.Context())
		if err != nil {
			return err
		}
		existed := project.Exists()
		err = run(cmd.Context(), project, args)
		if a.ProjectName != "" && !existed && project.Exists() && project.Root == "" {
			a.Err.Linef("No project was called %q, so that is a new one. `remora projects` lists them.", project.Name)
		}
		return err
	}
}

// Report prints a result as JSON if that was asked for, and otherwise calls render.
func (a *Env) Report(result any, render func()) error {
	if a.JSON {
		return a.Out.JSON(result)
	}
	render()
	return nil
}

// Needs checks for at least one argument, and says what it should be.
func Needs(what string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) == 0 {
			return fmt.Errorf("name %s; see `%s --help`", what, cmd.CommandPath())
		}
		return nil
	}
}

// Done reports a finished step, unless the result is wanted as JSON.
func (a *Env) Done(format string, args ...any) {
	if !a.JSON {
		a.Out.Line(a.Out.Paint(term.Green, "✓"), term.Harmless(fmt.Sprintf(format, args...)))
	}
}

// IsContainer reports whether a project was asked for by its very own name, as an assistant's is.
func (a *Env) IsContainer(p store.Project) bool { return a.ProjectName == p.Name }

// switchedOff reads REMORA_OFF. Whatever is not plainly "no" keeps Remora out.
func switchedOff() bool {
	return !slices.Contains([]string{"", "0", "false", "no"}, strings.ToLower(strings.TrimSpace(os.Getenv("REMORA_OFF"))))
}
