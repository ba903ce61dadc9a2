// Package codex holds all that is particular to the Codex CLI.
package codex

import (
	"cmp"
	"encoding/json"
	"path/filepath"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/remora/remora/internal/host"
	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/system/disk"
	"github.com/remora/remora/internal/system/settings"
	"github.com/remora/remora/internal/text/block"
	"github.com/remora/remora/internal/transcript"
)

const name = "codex"

// Host describes the Codex CLI.
func Host() host.Host {
	return host.Host{
		Traits: memory.Traits{Name: name, ListensBeforeCommand: true}, Title: "Codex", Program: "codex", Dir: dir, Parts: parts, Obstacle: obstacle,
		Instructions: instructions, Memos: memos,
		Advice: "Codex runs no hook until you have approved it: " + approve + ".",
		Decode: decode, Encode: host.NestedOutput, Transcripts: transcripts(), TranscriptPaths: transcriptPaths,
	}
}

func dir(env host.Env) string {
	return cmp.Or(env.Getenv("CODEX_HOME"), filepath.Join(env.Home, ".codex"))
}

func files(env host.Env) (hooks settings.JSON, config settings.TOML) {
	return settings.JSON{Path: filepath.Join(dir(env), "hooks.json")}, settings.TOML{Path: filepath.Join(dir(env), "config.toml")}
}

func handler(env host.Env, event string) host.Handler {
	h := host.Handler{Command: env.PowerShellCommand("hook", name), Timeout: 3} // the most that SessionEnd is allowed
	if slices.Contains(eventsWithContext, event) {
		// Codex reckons a token at four bytes, and by default cuts the middle out of some 3,300 Chinese characters. An answer may join two blocks.
		h.ContextLimit = 2 * block.MaxChars
	}
	return h
}

// shellTool is what hooks call the tool that runs commands.
const shellTool = "Bash"

// events are those that Remora has a hook for.
var events = []string{"SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "Stop", "SubagentStart", "SubagentStop", "PreCompact", "SessionEnd"}

// eventsWithContext are those whose answer reaches the model. Codex complains of a limit on any other.
var eventsWithContext = []string{"SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "SubagentStart"}

// server is the MCP server's table. Codex passes on only the variables that it names, and the user may have named more.
func server(env host.Env, current gjson.Result) map[string]any {
	var variables []any
	for _, variable := range current.Get("env_vars").Array() {
		variables = append(variables, variable.Value())
	}
	for _, name := range slices.Concat(host.Secrets, host.Variables) {
		if !slices.Contains(variables, any(name)) {
			variables = append(variables, name)
		}
	}
	table := env.Server()
	table["env_vars"] = variables
	if !current.Get("tool_timeout_sec").Exists() {
		table["tool_timeout_sec"] = int(host.ToolPatience.Seconds())
	}
	return table
}

func parts(env host.Env) (all []settings.Part) {
	hooks, config := files(env)
	matchers := map[string]string{"PreToolUse": shellTool, "PostToolUse": "apply_patch|" + shellTool}
	for _, event := range events {
		all = append(all, host.NestedHook(hooks, event, matchers[event], handler(env, event)))
	}
	all = append(all, settings.Table{TOML: config, At: []string{"mcp_servers", "remora"}, Values: server(env, config.Read().Get("mcp_servers.remora"))})
	for _, a := range approvals(env) {
		all = append(all, settings.Residue{Part: settings.Table{TOML: config, At: []string{"hooks", "state", a.name}}})
	}
	return all
}

type payload struct {
	Event           string          `json:"hook_event_name"`
	Session         string          `json:"session_id"`
	Transcript      string          `json:"transcript_path"`
	Dir             string          `json:"cwd"`
	Source          string          `json:"source"`
	TurnID          string          `json:"turn_id"`
	Prompt          string          `json:"prompt"`
	Answer          string          `json:"last_assistant_message"`
	AgentID         string          `json:"agent_id"`
	AgentTranscript string          `json:"agent_transcript_path"`
	Tool            string          `json:"tool_name"`
	ToolInput       json.RawMessage `json:"tool_input"`
	ToolResponse    json.RawMessage `json:"tool_response"`
}

func decode(data []byte, getenv func(string) string) (memory.Event, error) {
	var p payload
	if err := json.Unmarshal(data, &p); err != nil {
		return memory.Event{}, err
	}
	event := memory.Event{Name: p.Event, Session: p.Session, Subagent: p.AgentID, Dir: p.Dir, Transcript: p.Transcript}
	if isMemoryWriter(p, getenv) {
		return event, nil
	}
	switch p.Event {
	case "SessionStart":
		event.Moment = host.StartMoment(p.Source)
	case "UserPromptSubmit":
		text, via := readPrompt(p.Prompt)
		run := runIn(p.Transcript)
		// A subagent's prompt is its parent's words, not the user's.
		if text != "" && p.AgentID == "" && via != memory.Retry && via != memory.Observer && run != memory.Observer {
			event.Moment, event.Turn = memory.Prompt, transcript.PromptTurn(name, p.Session, p.TurnID, text, transcript.Combine(via, run))
		}
	case "PostToolUse":
		if event = host.AfterTool(event, p.Tool, p.ToolInput, transcript.Outcome{}); p.Tool == shellTool {
			event.Output = gjson.ParseBytes(p.ToolResponse).Str
		}
	case "PreToolUse":
		event = host.BeforeTool(event, p.Tool, p.ToolInput)
	case "Stop":
		event.Moment = memory.AgentStop
		if run := runIn(p.Transcript); run != memory.Embedded && run != memory.Observer {
			event.Turn = transcript.AnswerTurn(name, p.Session, p.TurnID, p.Answer)
		}
	case "SubagentStart":
		if p.AgentID != "" {
			event.Moment = memory.SubagentStart
		}
	case "SubagentStop":
		event.Moment, event.Transcript = memory.SessionEnd, p.AgentTranscript
	case "PreCompact": // it may come in the middle of a turn, of which nothing is stored yet
		event.Moment = memory.BeforeCompaction
	case "SessionEnd":
		event.Moment = memory.SessionEnd
	}
	return event, nil
}

// isMemoryWriter knows the agent that rewrites Codex's own memory, which fires hooks as a person would.
func isMemoryWriter(p payload, getenv func(string) string) bool {
	home := filepath.Dir(p.Dir)
	return p.Transcript == "" && filepath.Base(p.Dir) == "memories" && (filepath.Base(home) == ".codex" || disk.RealPath(home) == disk.RealPath(getenv("CODEX_HOME")))
}
