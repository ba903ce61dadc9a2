// Package openclaw holds all that is particular to OpenClaw.
package openclaw

import (
	"cmp"
	"embed"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/remora/remora/internal/host"
	"github.com/remora/remora/internal/host/plugin"
	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/system/disk"
	"github.com/remora/remora/internal/system/settings"
)

//go:embed plugin
var pluginFiles embed.FS

const pluginID = "remora"

const name = "openclaw"

// Host describes OpenClaw. It has no command hooks, so a plugin calls Remora's.
func Host() host.Host {
	return host.Host{
		Traits: memory.Traits{Name: name, ContextLastsOneTurn: true, SharedTranscript: true},
		Title:  "OpenClaw", Program: "openclaw", Dir: dir, Parts: parts, Obstacle: obstacle,
		Advice:    "If its gateway is running, restart it: openclaw gateway restart",
		Workspace: workspaceOf, Decode: decode, Encode: plugin.Encode,
		Transcripts: transcripts(), TranscriptPaths: transcriptPaths,
	}
}

// parts has the plugin before the settings that name it, as a running gateway reads them at once.
func parts(env host.Env) (all []settings.Part) {
	entries, _ := pluginFiles.ReadDir("plugin") // what is embedded can be read
	for _, entry := range entries {
		text, _ := pluginFiles.ReadFile("plugin/" + entry.Name())
		all = append(all, settings.Whole{
			Path: filepath.Join(dir(env), "extensions", pluginID, entry.Name()),
			Text: strings.ReplaceAll(string(text), "\r\n", "\n"), // as a checkout on Windows may have them
		})
	}
	root := configOf(env)
	current := root.read()
	member := func(value any, keys ...string) settings.Member {
		file, at := root.home(keys...)
		return settings.Member{JSON: file, At: at, Value: value}
	}
	// The server finds its project by its folder, which would otherwise be the gateway's.
	server := env.Server()
	server["cwd"] = disk.ExpandHome(cmp.Or(current.Get("agents.defaults.workspace").Str, env.Getenv("OPENCLAW_WORKSPACE_DIR"), filepath.Join(profileDir(env), "workspace")))
	all = append(all,
		member(server, "mcp", "servers", pluginID),
		settings.Default(member(host.ToolPatience.Milliseconds(), "mcp", "servers", pluginID, "requestTimeoutMs")),
		member(map[string]any{
			"enabled": true,
			"hooks":   map[string]bool{"allowConversationAccess": true},
			"config":  map[string]any{"command": env.Args("hook", name)},
		}, "plugins", "entries", pluginID))
	// An empty list allows every plugin, and one that named only this would shut out the rest.
	if current.Get("plugins.allow.#").Int() > 0 {
		file, at := root.home("plugins", "allow")
		all = append(all, settings.Element{JSON: file, At: at, Value: pluginID, Ours: isPlugin})
	}
	return all
}

func isPlugin(id gjson.Result) bool { return id.Str == pluginID }

func obstacle(env host.Env) (cause, fix string) {
	root := configOf(env)
	fileOf := func(keys ...string) string {
		file, _ := root.home(keys...)
		return file.Path
	}
	switch plugins := root.read().Get("plugins"); {
	case plugins.Get("enabled").Type == gjson.False:
		return "OpenClaw's plugins are turned off", "set plugins.enabled to true in " + fileOf("plugins", "enabled")
	case slices.ContainsFunc(plugins.Get("deny").Array(), isPlugin):
		return "the plugin is denied", "remove it from plugins.deny in " + fileOf("plugins", "deny")
	case plugins.Get("entries."+pluginID+".hooks.allowPromptInjection").Type == gjson.False:
		return "the plugin may not add to prompts", "remove its allowPromptInjection from " + fileOf("plugins", "entries", pluginID)
	}
	return "", ""
}
