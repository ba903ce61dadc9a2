// Package all lists the agents. Each package that must know them all asks here.
package all

import (
	"fmt"
	"slices"
	"strings"

	"github.com/remora/remora/internal/host"
	"github.com/remora/remora/internal/host/claude"
	"github.com/remora/remora/internal/host/claudemem"
	"github.com/remora/remora/internal/host/codex"
	"github.com/remora/remora/internal/host/copilot"
	"github.com/remora/remora/internal/host/cursor"
	"github.com/remora/remora/internal/host/gemini"
	"github.com/remora/remora/internal/host/kimi"
	"github.com/remora/remora/internal/host/openclaw"
	"github.com/remora/remora/internal/host/opencode"
	"github.com/remora/remora/internal/host/pi"
	"github.com/remora/remora/internal/host/qwen"
	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/transcript"
)

// Hosts lists the agents that Remora attaches to.
func Hosts() []host.Host {
	return []host.Host{claude.Host(), codex.Host(), gemini.Host(), cursor.Host(), openclaw.Host(),
		opencode.Host(), copilot.Host(), qwen.Host(), kimi.Host(), pi.Host()}
}

// Archives lists all whose conversations can be imported. claude-mem comes after the agents that it copied from.
func Archives() []host.Host {
	return append(Hosts(), claudemem.Host())
}

// Formats lists the transcripts that can be read. The last listed is asked first, since only it can tell its files from those that they resemble.
func Formats() []transcript.Format {
	var formats []transcript.Format
	for _, h := range slices.Backward(Archives()) {
		formats = append(formats, h.Transcripts)
	}
	return append(formats, transcript.Plain)
}

// Names lists what commands call the Hosts.
func Names() (names []string) {
	for _, h := range Hosts() {
		names = append(names, h.Name)
	}
	return names
}

// Find returns the host with this name. If there is none, it returns the first and false.
func Find(name string) (host.Host, bool) {
	hosts := Hosts()
	at := slices.IndexFunc(hosts, func(h host.Host) bool { return h.Name == name })
	return hosts[max(0, at)], at >= 0
}

// Named returns the hosts with these names.
func Named(names []string) (named []host.Host, err error) {
	for _, name := range names {
		h, found := Find(strings.ToLower(name))
		if !found {
			return nil, fmt.Errorf("there is no host %q; choose from %s", name, strings.Join(Names(), ", "))
		}
		named = append(named, h)
	}
	return named, nil
}

// Callers recognise the agents that can be pointed at the proxy.
func Callers() []host.Recognizer {
	return []host.Recognizer{claude.Caller, codex.Caller, openclaw.Caller}
}

// TranscriptPaths lists where the agents keep their conversations.
func TranscriptPaths(env host.Env) (paths []string) {
	for _, h := range Archives() {
		if env.Home != "" {
			paths = append(paths, h.TranscriptPaths(env)...)
		}
	}
	return paths
}

// Instructions returns the text of the files that a host reads by itself in a checkout.
func Instructions(env host.Env, name, checkout string) string {
	if h, found := Find(name); found && h.Instructions != nil && checkout != "" && env.Home != "" {
		return h.Instructions(env, checkout)
	}
	return ""
}

// Memos returns, by host, what each wrote in its own memory about a repository or, for "", about all.
func Memos(env host.Env, checkout string) map[string][]memory.Memo {
	memos := map[string][]memory.Memo{}
	for _, h := range Hosts() {
		if h.Memos != nil && env.Home != "" {
			memos[h.Name] = h.Memos(env, checkout)
		}
	}
	return memos
}

// Workspace returns the folder of the assistant with this name, or "".
func Workspace(env host.Env, name string) (dir string) {
	for _, h := range Hosts() {
		if h.Workspace != nil && env.Home != "" && dir == "" {
			dir = h.Workspace(env, name)
		}
	}
	return dir
}
