// Package host describes an agent that Remora attaches to. Each agent has a package below this one.
package host

import (
	"os/exec"

	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/system/disk"
	"github.com/remora/remora/internal/system/settings"
	"github.com/remora/remora/internal/transcript"
)

// Host is all that is particular to one agent.
type Host struct {
	memory.Traits
	// Title is how people spell its name.
	Title string
	// Program is its command, and Dir the folder of its settings. Either shows that it is installed.
	Program string
	Dir     func(Env) string
	// Parts are what attaching adds to its settings. Advice is what the user must then do by hand, if anything.
	Parts  func(Env) []settings.Part
	Advice string
	// Obstacle, if set, names what in its settings keeps attached hooks from running, and how to remove it.
	Obstacle func(Env) (cause, fix string)
	// HasPlugin, if set, reports whether a plugin of Remora's is turned on, which stands in for Parts.
	HasPlugin func(Env) bool

	// Decode reads a hook's payload and environment. Encode writes the answer to it, and may give nothing.
	Decode func(payload []byte, getenv func(string) string) (memory.Event, error)
	Encode func(memory.Event, memory.Reply) any

	// Instructions, if set, returns the text of the files that it reads by itself in a checkout, such as AGENTS.md.
	Instructions func(env Env, checkout string) string
	// Workspace, if set, returns the folder of its assistant with this name, or "" if it has none such.
	Workspace func(env Env, name string) string
	// Memos, if set, returns what it wrote in its own memory about a repository or, for "", about all.
	Memos func(env Env, checkout string) []memory.Memo

	// Transcripts is the format of its conversations, and TranscriptPaths lists the existing files and folders that hold them.
	Transcripts     transcript.Format
	TranscriptPaths func(Env) []string
}

// Lines is an answer of several JSON values, a line each.
type Lines []any

// Installed reports whether the agent is on this machine.
func (h Host) Installed(env Env) bool {
	_, err := exec.LookPath(h.Program)
	return err == nil || disk.Exists(h.Dir(env))
}
