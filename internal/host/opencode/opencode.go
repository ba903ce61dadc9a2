// Package opencode holds all that is particular to OpenCode.
package opencode

import (
	"cmp"
	_ "embed"
	"encoding/json"
	"path/filepath"

	"github.com/tidwall/gjson"

	"github.com/remora/remora/internal/host"
	"github.com/remora/remora/internal/host/plugin"
	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/system/settings"
	"github.com/remora/remora/internal/transcript"
)

const name = "opencode"

//go:embed plugin.js
var source string

// Host describes OpenCode. It has no command hooks, so a plugin calls Remora's.
func Host() host.Host {
	return host.Host{
		Traits: memory.Traits{Name: name, OpensWithPrompt: true, SharedTranscript: true}, Instructions: instructions,
		Title: "OpenCode", Program: "opencode", Dir: dir, Parts: parts, Obstacle: obstacle,
		Decode: decode, Encode: plugin.Encode, Transcripts: transcripts(), TranscriptPaths: transcriptPaths,
	}
}

func dir(env host.Env) string {
	return filepath.Join(cmp.Or(env.Getenv("XDG_CONFIG_HOME"), filepath.Join(env.Home, ".config")), name)
}

func instructions(env host.Env, checkout string) string {
	return host.Instructions(false, filepath.Join(dir(env), "AGENTS.md"), host.FirstIn(checkout, "AGENTS.md", "CLAUDE.md"))
}

// config is the one of OpenCode's files that has Remora's server, or else the first that exists. It reads them all.
func config(env host.Env) settings.JSON {
	names := []string{"opencode.jsonc", "opencode.json", "config.json"}
	file := settings.JSON{Syntax: settings.Commented}
	for _, name := range names {
		if file.Path = filepath.Join(dir(env), name); file.Read().Get("mcp.remora").Exists() {
			return file
		}
	}
	file.Path = cmp.Or(host.FirstIn(dir(env), names...), filepath.Join(dir(env), "opencode.json"))
	return file
}

func parts(env host.Env) []settings.Part {
	file := config(env)
	return append(plugin.Files(filepath.Join(dir(env), "plugins"), source, env.Args("hook", name)),
		// OpenCode would add this itself, and the file could then not be given back as it was.
		settings.Default{JSON: file, At: []string{"$schema"}, Value: "https://opencode.ai/config.json"},
		settings.Member{JSON: file, At: []string{"mcp", "remora"}, Value: map[string]any{"type": "local", "command": env.Args("mcp"), "timeout": host.ToolPatience.Milliseconds()}})
}

func obstacle(env host.Env) (cause, fix string) {
	if host.IsOn(env.Getenv("OPENCODE_PURE")) {
		return "OPENCODE_PURE turns OpenCode's plugins off", "unset it"
	}
	if file := config(env); file.Read().Get("mcp.remora.enabled").Type == gjson.False {
		return "Remora's MCP tools are turned off", "remove mcp.remora.enabled from " + file.Path
	}
	return "", ""
}

// payload is what plugin.js sends.
type payload struct {
	Event string `json:"event"`
	// Sessions begins with the event's own, and ends with the person's.
	Sessions []struct {
		ID         string          `json:"id"`
		Dir        string          `json:"directory"`
		Permission json.RawMessage `json:"permission"`
	} `json:"sessions"`
	Parts     json.RawMessage `json:"parts"`
	Tool      string          `json:"tool"`
	Arguments json.RawMessage `json:"args"`
	Failed    bool            `json:"failed"`
	Output    string          `json:"output"`
}

func decode(data []byte, getenv func(string) string) (memory.Event, error) {
	var p payload
	if err := json.Unmarshal(data, &p); err != nil || len(p.Sessions) == 0 {
		return memory.Event{}, err
	}
	own, top := p.Sessions[0], p.Sessions[len(p.Sessions)-1]
	event := memory.Event{Name: p.Event, Session: top.ID, Dir: own.Dir, StartDir: top.Dir, Transcript: database(host.HookEnv(getenv))}
	if own.ID != top.ID {
		event.Subagent = own.ID
	}
	switch p.Event {
	case "session.created":
		if event.Subagent == "" {
			event.Moment = memory.SessionStart
		}
	case "chat.message":
		if event.Subagent != "" {
			event.Moment = memory.SubagentStart
			break
		}
		run := runOf(gjson.ParseBytes(own.Permission))
		event = host.Prompt(event, name, typed(gjson.ParseBytes(p.Parts).Array(), run), run)
	case "tool.execute.before":
		event = host.BeforeTool(event, p.Tool, p.Arguments)
	case "tool.execute.after":
		event = host.AfterTool(event, p.Tool, p.Arguments, transcript.Outcome{Failed: p.Failed, Output: p.Output})
	case "session.idle":
		event.Moment = memory.AgentStop
	case "session.compacting":
		event.Moment = memory.BeforeCompaction
	case "session.compacted":
		event.Moment = memory.Compaction
	}
	return event, nil
}
