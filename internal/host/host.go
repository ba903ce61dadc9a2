// Package host describes an agent that Remora attaches to. Each agent has a package below this one.
package host

import (
	"path/filepath"
	"runtime"
	"strings"

	"github.com/kballard/go-shellquote"

	"github.com/remora/remora/internal/history"
	"github.com/remora/remora/internal/settings"
	"github.com/remora/remora/internal/transcript"
)

// Host is all that is particular to one agent.
type Host struct {
	// Name is how commands spell it, and Title how people do.
	Name, Title string
	// Program is its command, and Dir the folder of its settings. Either shows that it is installed.
	Program string
	Dir     func(Env) string
	// Parts are what attaching adds to its settings. Advice is what the user must then do by hand, if anything.
	Parts  func(Env) []settings.Part
	Advice string
	// Obstacle, if set, names what in its settings keeps attached hooks from running, and how to remove it.
	Obstacle func(Env) (cause, fix string)

	// Decode reads a hook's payload. Encode writes the answer to it, and may give nothing.
	Decode func(payload []byte) (Event, error)
	Encode func(Event, Output) any
	// Forgetful says that what a hook adds to the context lasts for one turn only.
	Forgetful bool
	// OpensLate holds back what a session opens with until its next prompt.
	OpensLate bool

	Transcripts     transcript.Format
	TranscriptPaths func(home string, getenv func(string) string) []string
	// SharedTranscript says that the transcript of a hook's session holds other sessions too.
	SharedTranscript bool
}

// Env is the machine that a host runs on.
type Env struct {
	Home   string
	Getenv func(string) string
	// Remora is the program, and the arguments that every call of it needs.
	Remora []string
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
	if runtime.GOOS != "windows" {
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

// Server returns the entry by which hosts start Remora's MCP server.
func (e Env) Server() map[string]any {
	args := e.Args("mcp")
	return map[string]any{"command": args[0], "args": args[1:]}
}

// Moment is a point in a conversation at which a host calls a hook.
type Moment int

// The moments. Remora has no use for any other.
const (
	Other Moment = iota
	Start
	Resume
	Prompt
	Tool
	// Changed is a watched file's change, by anyone. Nothing said in answer reaches the model.
	Changed
	Stop
	// Compacting comes before the context is cut down, and Compacted after.
	Compacting
	Compacted
	// Cut stands for both, in a host that takes no context afterwards.
	Cut
	End
)

// Event is a hook's payload, in the same terms for every host.
type Event struct {
	Moment Moment
	// Name is the host's own word for the moment.
	Name                     string
	Session, Dir, Transcript string
	// Turn is the prompt, or the answer that the agent stopped with. It has a key only if the transcript's copy will have the same.
	Turn history.Turn
	// Files are those that a tool read or changed.
	Files []string
	// Wrote is set if they were changed.
	Wrote bool
}

// Output is what a hook has to say.
type Output struct {
	// Context is for the model, and Message for the user.
	Context, Message string
	// Watch holds files whose changes the host should report, if it can.
	Watch []string
}
