package cli

import (
	"fmt"
	"os/exec"
	"slices"
	"strings"

	"github.com/remora/remora/internal/disk"
	"github.com/remora/remora/internal/host"
	"github.com/remora/remora/internal/host/claude"
	"github.com/remora/remora/internal/host/claudemem"
	"github.com/remora/remora/internal/host/codex"
	"github.com/remora/remora/internal/host/cursor"
	"github.com/remora/remora/internal/host/gemini"
	"github.com/remora/remora/internal/host/openclaw"
	"github.com/remora/remora/internal/transcript"
)

// hosts lists the agents that Remora attaches to.
func hosts() []host.Host {
	return []host.Host{claude.Host(), codex.Host(), gemini.Host(), cursor.Host(), openclaw.Host()}
}

// archives lists all whose conversations can be imported. claude-mem comes after the agents that it copied from.
func archives() []host.Host {
	return append(hosts(), host.Host{Title: "claude-mem", Transcripts: claudemem.Transcripts(), TranscriptPaths: claudemem.TranscriptPaths})
}

func formats() []transcript.Format {
	var all []transcript.Format
	for _, h := range archives() {
		all = append(all, h.Transcripts)
	}
	return append(all, transcript.Plain)
}

func hostNames() (names []string) {
	for _, h := range hosts() {
		names = append(names, h.Name)
	}
	return names
}

func hostsNamed(names []string) (named []host.Host, err error) {
	for _, name := range names {
		at := slices.Index(hostNames(), strings.ToLower(name))
		if at < 0 {
			return nil, fmt.Errorf("there is no host %q; choose from %s", name, strings.Join(hostNames(), ", "))
		}
		named = append(named, hosts()[at])
	}
	return named, nil
}

func installed(h host.Host, env host.Env) bool {
	_, err := exec.LookPath(h.Program)
	return err == nil || disk.Exists(h.Dir(env))
}
