package host

import (
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"
)

// Env is the machine that a host runs on.
type Env struct {
	Home   string
	Getenv func(string) string
	// Remora is the program, and the arguments that every call of it needs.
	Remora []string
	// Windows says that hosts may run hooks in PowerShell.
	Windows bool
	// Checkout is the one that an Obstacle is looked for in, since it may have settings of its own.
	Checkout string
}

// Args returns the whole argument list that runs one of Remora's commands.
func (e Env) Args(command ...string) []string {
	// Every shell that a host uses on Windows takes forward slashes, and Git Bash takes no others.
	args := append([]string{filepath.ToSlash(e.Remora[0])}, e.Remora[1:]...)
	return append(args, command...)
}

// Command is Args for a shell.
func (e Env) Command(command ...string) string {
	return shellquote.Join(e.Args(command...)...)
}

// PowerShellCommand is Command for a host that uses PowerShell on Windows, where a quoted path alone is only a string.
func (e Env) PowerShellCommand(command ...string) string {
	if !e.Windows {
		return e.Command(command...)
	}
	line := "&"
	for _, arg := range e.Args(command...) {
		if strings.Trim(arg, "-abcdefghijklmnopqrstuvwxyz") != "" {
			arg = "'" + strings.ReplaceAll(arg, "'", "''") + "'"
		}
		line += " " + arg
	}
	return line
}

// HookEnv is the machine as a hook sees it, for a host that leaves Remora to find its transcripts.
func HookEnv(getenv func(string) string) Env {
	if runtime.GOOS == "windows" {
		return Env{Home: getenv("USERPROFILE"), Getenv: getenv}
	}
	return Env{Home: getenv("HOME"), Getenv: getenv}
}

// IsOn reads a variable that switches something on.
func IsOn(value string) bool {
	return slices.Contains([]string{"1", "true", "yes", "on"}, strings.ToLower(strings.TrimSpace(value)))
}
