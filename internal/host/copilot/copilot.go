// Package copilot holds all that is particular to the GitHub Copilot CLI.
package copilot

import (
	"cmp"
	"path/filepath"

	"github.com/remora/remora/internal/host"
	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/system/settings"
)

const name = "copilot"

// Host describes the Copilot CLI.
func Host() host.Host {
	return host.Host{
		// The context of sessionStart is not saved with the session, and so is gone when that is resumed.
		Traits: memory.Traits{Name: name, OpensWithPrompt: true}, Instructions: instructions,
		Title: "Copilot CLI", Dir: dir, Parts: parts, Obstacle: obstacle, // no Program: AWS and VS Code each have a copilot
		Decode: decode, Encode: encode, Transcripts: transcripts(), TranscriptPaths: transcriptPaths,
	}
}

func dir(env host.Env) string {
	return cmp.Or(env.Getenv("COPILOT_HOME"), filepath.Join(env.Home, ".copilot"))
}

func instructions(env host.Env, checkout string) string {
	const own = "copilot-instructions.md"
	return host.Instructions(false, filepath.Join(dir(env), own), filepath.Join(checkout, ".github", own), filepath.Join(checkout, "AGENTS.md"))
}

func parts(env host.Env) []settings.Part {
	// A preToolUse hook that fails denies the call, so a Remora that has been deleted must not fail.
	shell, command := "bash", env.Command("hook", name)+" || true"
	if env.Windows {
		shell, command = "powershell", "try { "+env.PowerShellCommand("hook", name)+" } catch {}; exit 0"
	}
	const shells = "bash|powershell"
	matchers := map[string]string{"preToolUse": shells, "postToolUse": shells + "|view|create|edit|str_replace_editor|apply_patch"}
	hooks := map[string][]any{}
	for _, event := range []string{"sessionStart", promptEvent, "preToolUse", "postToolUse", "agentStop", "subagentStart", "preCompact", "sessionEnd"} {
		hook := map[string]any{"type": "command", shell: command, "timeoutSec": 5}
		if matchers[event] != "" {
			hook["matcher"] = matchers[event]
		}
		hooks[event] = []any{hook}
	}
	server := env.Server()
	server["type"], server["tools"], server["timeout"] = "local", []string{"*"}, host.ToolPatience.Milliseconds()
	return []settings.Part{
		settings.WholeJSON(filepath.Join(dir(env), "hooks", "remora.json"), map[string]any{"version": 1, "hooks": hooks}),
		settings.Member{JSON: file(dir(env), "mcp-config.json"), At: []string{"mcpServers", "remora"}, Value: server},
	}
}

func file(folder, name string) settings.JSON {
	return settings.JSON{Path: filepath.Join(folder, name), Syntax: settings.Commented}
}

func obstacle(env host.Env) (cause, fix string) {
	project := filepath.Join(env.Checkout, ".github", "copilot")
	for _, f := range []settings.JSON{file(dir(env), "settings.json"), file(dir(env), "config.json"), file(project, "settings.json"), file(project, "settings.local.json")} {
		if f.Read().Get("disableAllHooks").Bool() {
			return "Copilot's hooks are turned off", "remove disableAllHooks from " + f.Path
		}
	}
	return "", ""
}
