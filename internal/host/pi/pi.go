// Package pi holds all that is particular to the pi coding agent.
package pi

import (
	"cmp"
	_ "embed"
	"encoding/json"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/remora/remora/internal/host"
	"github.com/remora/remora/internal/host/plugin"
	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/system/disk"
	"github.com/remora/remora/internal/system/settings"
	"github.com/remora/remora/internal/transcript"
)

const name = "pi"

//go:embed extension.js
var extension string

// Host describes pi. It has no command hooks, so an extension calls Remora's.
func Host() host.Host {
	return host.Host{
		Traits: memory.Traits{Name: name, OpensWithPrompt: true}, Instructions: instructions,
		Title: "pi", Dir: dir, Parts: parts, Obstacle: obstacle, // no Program: Debian has another called pi
		Decode: decode, Encode: plugin.Encode, Transcripts: transcripts(), TranscriptPaths: transcriptPaths,
	}
}

func dir(env host.Env) string {
	return disk.ExpandHome(cmp.Or(env.Getenv("PI_CODING_AGENT_DIR"), filepath.Join(env.Home, ".pi", "agent")))
}

func instructions(env host.Env, checkout string) string {
	names := []string{"AGENTS.override.md", "AGENTS.md", "CLAUDE.md"}
	return host.Instructions(false, host.FirstIn(dir(env), names...), host.FirstIn(checkout, names...))
}

func settingsFile(env host.Env) settings.JSON {
	return settings.JSON{Path: filepath.Join(dir(env), "settings.json")}
}

func parts(env host.Env) []settings.Part {
	server := env.Server()
	server["exposure"] = "direct" // or else only a script that the model writes can call the tools
	server["timeout"] = host.ToolPatience.Seconds()
	return append(plugin.Files(filepath.Join(dir(env), "extensions"), extension, env.Args("hook", name)),
		settings.Member{JSON: settings.JSON{Path: filepath.Join(dir(env), "mcp.json")}, At: []string{"mcpServers", "remora"}, Value: server})
}

func obstacle(env host.Env) (cause, fix string) {
	file := settingsFile(env)
	for _, entry := range file.Read().Get("extensions").Array() {
		switch {
		case transcript.HasPrefix(entry.Str, "-", "!") && strings.HasSuffix(entry.Str, "remora.js"):
			cause = "the extension is turned off"
		case entry.Str == "-builtin:mcp":
			cause = "pi's MCP tools are turned off"
		default:
			continue
		}
		return cause, "remove " + entry.Raw + " from extensions in " + file.Path
	}
	return "", ""
}

// payload is what extension.js sends.
type payload struct {
	Event      string          `json:"event"`
	Session    string          `json:"session"`
	Transcript string          `json:"transcript"`
	Dir        string          `json:"cwd"`
	Reason     string          `json:"reason"`
	Input      json.RawMessage `json:"input"`
	Tool       string          `json:"tool"`
	Arguments  json.RawMessage `json:"arguments"`
	Failed     bool            `json:"failed"`
	Output     string          `json:"output"`
}

func decode(data []byte, _ func(string) string) (memory.Event, error) {
	var p payload
	if err := json.Unmarshal(data, &p); err != nil {
		return memory.Event{}, err
	}
	event := memory.Event{Name: p.Event, Session: p.Session, Dir: p.Dir, Transcript: p.Transcript}
	switch p.Event {
	case "session_start":
		event.Moment = host.StartMoment(p.Reason)
	case "prompt":
		text, via := readInput(gjson.ParseBytes(p.Input))
		if p.Transcript == "" { // --no-session, which is also how extensions start subagents
			via = memory.Embedded
		}
		event = host.Prompt(event, name, text, via)
	case "tool_call":
		event = host.BeforeTool(event, p.Tool, p.Arguments)
	case "tool_result":
		event = host.AfterTool(event, p.Tool, p.Arguments, transcript.Outcome{Failed: p.Failed, Output: p.Output})
	case "agent_settled":
		event.Moment = memory.AgentStop
	case "session_before_compact":
		event.Moment = memory.BeforeCompaction
	case "session_compact":
		event.Moment = memory.Compaction
	case "session_shutdown":
		event.Moment = memory.SessionEnd
	}
	return event, nil
}

// readInput reads what extension.js knows of a prompt, which it gives to the hook and writes into the session.
func readInput(input gjson.Result) (text string, via memory.Via) {
	switch {
	case input.Get("source").Str == "extension":
		via = memory.Template
	case input.Get("mode").Str != "tui":
		via = memory.Headless
	}
	return typed(input.Get("text").Str), via
}
