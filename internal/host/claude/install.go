package claude

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/remora/remora/internal/host"
	"github.com/remora/remora/internal/system/disk"
	"github.com/remora/remora/internal/system/settings"
)

const serverName = "remora"

func dir(env host.Env) string {
	return cmp.Or(env.Getenv("CLAUDE_CONFIG_DIR"), filepath.Join(env.Home, ".claude"))
}

func settingsFile(env host.Env) settings.JSON {
	return settings.JSON{Path: filepath.Join(dir(env), "settings.json")}
}

// serversFile lies beside the settings folder, unless that has been moved.
func serversFile(env host.Env) settings.JSON {
	return settings.JSON{Path: filepath.Join(cmp.Or(env.Getenv("CLAUDE_CONFIG_DIR"), env.Home), ".claude.json")}
}

// handler does without a shell where no quoting suits both Git Bash and PowerShell. It does so only there,
// because older versions know no args, nor do the other agents that run these hooks.
func handler(env host.Env) host.Handler {
	const seconds = 5
	args, line := env.Args("hook", name), env.Command("hook", name)
	if env.Windows && line != strings.Join(args, " ") {
		return host.Handler{Command: args[0], Args: args[1:], Timeout: seconds}
	}
	return host.Handler{Command: line, Timeout: seconds}
}

func parts(env host.Env) []settings.Part {
	file, shells := settingsFile(env), "Bash"
	if env.Windows {
		shells += "|PowerShell"
	}
	matchers := map[string]string{"PreToolUse": shells, "PostToolUse": "Read|Edit|MultiEdit|Write|NotebookEdit", "PostToolUseFailure": shells}
	var all []settings.Part
	for _, event := range []string{"SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "PostToolUseFailure", "FileChanged", "Stop", "SubagentStart", "SubagentStop", "PreCompact", "SessionEnd"} {
		all = append(all, host.NestedHook(file, event, matchers[event], handler(env)))
	}
	// A tool needs a rule, or else the user's leave each time. Remora itself asks for remember, which cannot change their instructions.
	for _, tool := range []string{"ask_live_memory", "search", "show", "recent", "remember"} {
		rule := "mcp__" + serverName + "__" + tool
		all = append(all, settings.Element{JSON: file, At: []string{"permissions", "allow"}, Value: rule,
			Ours: func(found gjson.Result) bool { return found.Str == rule }})
	}
	// Without alwaysLoad the model sees only the tools' names, and must spend a turn to get their schemas.
	args := env.Args("mcp")
	return append(all, settings.Member{JSON: serversFile(env), At: []string{"mcpServers", serverName},
		Value: map[string]any{"type": "stdio", "command": args[0], "args": args[1:], "alwaysLoad": true}})
}

// HasHooks reports whether the user's settings call Remora, so that the plugin's hooks need not.
func HasHooks(env host.Env) bool {
	ours := host.Handler{Command: "remora hook " + name}
	return slices.ContainsFunc(lookUp(settingsFile(env), "hooks.UserPromptSubmit.#.hooks|@flatten").Array(), ours.Recognise)
}

func hasPlugin(env host.Env) bool {
	return lookUp(settingsFile(env), "enabledPlugins."+gjson.Escape("remora@remora")).Bool()
}

// HasServer is HasHooks for the MCP server.
func HasServer(env host.Env) bool {
	return lookUp(serversFile(env), "mcpServers."+serverName).Exists()
}

func lookUp(file settings.JSON, path string) gjson.Result {
	data, _ := disk.ReadFile(file.Path) // a file that cannot be read sets nothing
	return gjson.GetBytes(data, path)
}
