// Package kimi holds all that is particular to Kimi Code.
package kimi

import (
	"cmp"
	"encoding/json"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/remora/remora/internal/host"
	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/system/settings"
	"github.com/remora/remora/internal/transcript"
)

const name = "kimi"

// Host describes Kimi Code. Of all that its hooks say, only the answer to a prompt and a refusal reach the model.
func Host() host.Host {
	return host.Host{
		Traits: memory.Traits{Name: name, OpensWithPrompt: true}, Instructions: instructions,
		Title: "Kimi Code", Program: "kimi", Dir: dir, Parts: parts, Obstacle: obstacle,
		Decode: decode, Encode: encode, Transcripts: transcripts(), TranscriptPaths: transcriptPaths,
	}
}

func dir(env host.Env) string {
	return cmp.Or(env.Getenv("KIMI_CODE_HOME"), filepath.Join(env.Home, ".kimi-code"))
}

func instructions(env host.Env, checkout string) string {
	const own = "AGENTS.md"
	return host.Instructions(false, filepath.Join(dir(env), own), filepath.Join(env.Home, ".agents", own), filepath.Join(checkout, ".kimi-code", own), filepath.Join(checkout, own))
}

func config(env host.Env) settings.TOML {
	return settings.TOML{Path: filepath.Join(dir(env), "config.toml")}
}

func parts(env host.Env) []settings.Part {
	handler := host.Handler{Command: env.Command("hook", name), Timeout: 5}
	if env.Windows { // where cmd.exe runs it
		handler.Command = `"` + strings.Join(env.Args(), `" "`) + `" hook ` + name
	}
	hooks := settings.Tables{TOML: config(env), Name: "hooks", Ours: handler.Recognise}
	matchers := map[string]string{"PreToolUse": "^Bash$", "PostToolUse": "^(Read|Edit|Write)$"}
	for _, event := range []string{"UserPromptSubmit", "PreToolUse", "PostToolUse", "Stop", "PreCompact", "PostCompact", "SessionEnd"} {
		hook := map[string]any{"event": event, "command": handler.Command, "timeout": handler.Timeout}
		if matchers[event] != "" {
			hook["matcher"] = matchers[event]
		}
		hooks.Values = append(hooks.Values, hook)
	}
	server := env.Server()
	server["toolTimeoutMs"] = host.ToolPatience.Milliseconds()
	return []settings.Part{hooks, settings.Member{JSON: settings.JSON{Path: filepath.Join(dir(env), "mcp.json")}, At: []string{"mcpServers", "remora"}, Value: server}}
}

// obstacle knows that one key too many, in anyone's hook, costs the whole list.
func obstacle(env host.Env) (cause, fix string) {
	for _, hook := range config(env).Read().Get("hooks").Array() {
		for key := range hook.Map() {
			if key != "event" && key != "matcher" && key != "command" && key != "timeout" {
				return "Kimi Code runs none while one has the key " + key, "remove that from [[hooks]] in " + config(env).Path
			}
		}
	}
	return "", ""
}

type payload struct {
	Event     string          `json:"hook_event_name"`
	Session   string          `json:"session_id"`
	Dir       string          `json:"cwd"`
	Prompt    json.RawMessage `json:"prompt"`
	Steers    bool            `json:"is_steer"`
	Tool      string          `json:"tool_name"`
	ToolInput json.RawMessage `json:"tool_input"`
}

func decode(data []byte, getenv func(string) string) (memory.Event, error) {
	var p payload
	if err := json.Unmarshal(data, &p); err != nil {
		return memory.Event{}, err
	}
	event := memory.Event{Name: p.Event, Session: p.Session, Dir: p.Dir}
	if found := transcript.ExistingInEach(sessionsDir(host.HookEnv(getenv)), p.Session); len(found) > 0 && p.Session != "" {
		// The payload's folder is that of the process, which under `kimi web` serves many projects.
		event.Transcript, event.Dir = filepath.Join(found[0], "agents", mainAgent, wireFile), cmp.Or(workDir(found[0]), p.Dir)
	}
	switch p.Event {
	case "UserPromptSubmit":
		if event = host.Prompt(event, name, typed(gjson.ParseBytes(p.Prompt)), ""); p.Steers && event.Turn.Via == "" {
			event.Turn.Via = memory.MidTurn
		}
	case "PreToolUse":
		event = host.BeforeTool(event, p.Tool, p.ToolInput)
	case "PostToolUse":
		if event = host.AfterTool(event, p.Tool, p.ToolInput, transcript.Outcome{}); event.Moment == memory.ToolUse {
			event.Moment = memory.FileChange // which uses up no note
		}
	case "Stop":
		event.Moment = memory.AgentStop
	case "PreCompact":
		event.Moment = memory.BeforeCompaction
	case "PostCompact":
		event.Moment = memory.Compaction
	case "SessionEnd":
		event.Moment = memory.SessionEnd
	}
	return event, nil
}

// encode has no place for a receipt: whatever it prints at a prompt goes to the model.
func encode(event memory.Event, out memory.Reply) any {
	switch {
	case out.Refusal != "":
		return host.NestedOutput(event, memory.Reply{Refusal: out.Refusal})
	case out.Context != "":
		return map[string]string{"message": out.Context}
	}
	return nil
}
