package cli

import (
	"errors"
	"io"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/remora/remora/internal/cli/command"
	"github.com/remora/remora/internal/hook"
	"github.com/remora/remora/internal/host/all"
	"github.com/remora/remora/internal/host/claude"
	"github.com/remora/remora/internal/system/heap"
)

// hookCommand is for help alone: runHook takes every real call.
func hookCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "hook HOST",
		Short:   "Answer an agent's hook; the event is JSON on stdin",
		Long:    "Answer an agent's hook. `remora install` has agents call this. It always exits 0, within two seconds;\n`remora log` shows what it did and what went wrong.",
		Example: `  echo '{"hook_event_name":"UserPromptSubmit","prompt":"how do we deploy?"}' | remora hook claude`,
		Run:     func(*cobra.Command, []string) {},
	}
}

// runHook handles a call of `hook`, and reports whether it was one. It comes before the command
// tree, which takes time to build and which would refuse a flag that a newer Remora installed.
func (a commands) runHook(args []string) bool {
	flags := pflag.NewFlagSet("hook", pflag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.ParseErrorsAllowlist.UnknownFlags = true
	a.PlaceFlags(flags)
	plugin := flags.Bool("plugin", false, "")
	err := flags.Parse(args)
	if flags.Arg(0) != "hook" || errors.Is(err, pflag.ErrHelp) {
		return false
	}
	if *plugin && claude.HasHooks(command.UserEnv()) {
		return true // the installed hook answers this event
	}
	signal.Ignore(syscall.SIGPIPE)
	heap.ForShortRun()
	options, homeless := a.Options()
	if homeless != nil {
		a.Err.Warn(homeless.Error())
		return true
	}
	at := slices.IndexFunc(args, func(arg string) bool { return slices.Contains(all.Names(), arg) })
	if at < 0 {
		err = errors.New("name one of the hosts: " + strings.Join(all.Names(), ", "))
		a.Err.Warn(err.Error())
		options.Log().AddFailure("hook", err) // not Report: no later call could succeed and clear it
		return true
	}
	named, _ := all.Find(args[at])
	hook.Call{Host: named, App: options, Project: a.ProjectName}.Run(a.In, a.Out)
	return true
}

func (a commands) workerCommand() *cobra.Command {
	return &cobra.Command{
		Use:    "worker",
		Hidden: true,
		RunE: func(cmd *cobra.Command, _ []string) error {
			command.YieldCPU()
			remora, err := a.Open()
			if err != nil {
				return err
			}
			return remora.Worker().Work(cmd.Context())
		},
	}
}
