package cli

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/remora/remora/internal/hook"
	"github.com/remora/remora/internal/host/claude"
	"github.com/remora/remora/internal/memory"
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
func (a *app) runHook(args []string) bool {
	flags := pflag.NewFlagSet("hook", pflag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.ParseErrorsAllowlist.UnknownFlags = true
	a.placeFlags(flags)
	plugin := flags.Bool("plugin", false, "")
	err := flags.Parse(args)
	if flags.Arg(0) != "hook" || errors.Is(err, pflag.ErrHelp) {
		return false
	}
	if *plugin && claude.HasHooks(userEnv()) {
		return true // the installed hook answers this event
	}
	signal.Ignore(syscall.SIGPIPE)
	debug.SetGCPercent(800) // the process is over before a collection could pay
	options, homeless := a.options()
	if homeless != nil {
		a.err.warn(homeless.Error())
		return true
	}
	at := slices.IndexFunc(args, func(arg string) bool { return slices.Contains(hostNames(), arg) })
	if at < 0 {
		err = errors.New("name one of the hosts: " + strings.Join(hostNames(), ", "))
		a.err.warn(err.Error())
		memory.LogFailure(options.Home, "hook", err) // not Report: no later call could succeed and clear it
		return true
	}
	named, _ := hostsNamed([]string{args[at]})
	hook.Call{Host: named[0], Store: options, Project: a.project}.Run(a.in, a.out)
	return true
}

func (a *app) workerCommand() *cobra.Command {
	return &cobra.Command{
		Use:    "worker",
		Hidden: true,
		RunE: func(cmd *cobra.Command, _ []string) error {
			yieldCPU()
			store, err := a.openStore()
			if err != nil {
				return err
			}
			return store.Work(cmd.Context())
		},
	}
}

// startWorker leaves a worker running that shares no stream, folder or session with this process.
func startWorker(home string) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	worker := exec.Command(self, "worker", "--home", home)
	worker.Dir, worker.SysProcAttr = os.TempDir(), detached()
	if err := worker.Start(); err != nil {
		return err
	}
	go func() { _ = worker.Wait() }() // a server would otherwise collect dead workers
	return nil
}
