package codex

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/remora/remora/internal/disk"
	"github.com/remora/remora/internal/host"
	"github.com/remora/remora/internal/host/settings"
	"github.com/remora/remora/internal/transcript"
)

const approve = "start codex, type /hooks and approve Remora's"

// Host describes the Codex CLI.
func Host() host.Host {
	return host.Host{
		Name: transcriptHost, Title: "Codex", Program: "codex", Dir: dir, Parts: parts, Obstacle: obstacle,
		Advice: "Codex runs no hook until you have approved it: " + approve + ".",
		Decode: decode, Encode: host.NestedOutput, Transcripts: Transcripts(), TranscriptPaths: TranscriptPaths,
	}
}

func dir(env host.Env) string {
	return cmp.Or(env.Getenv("CODEX_HOME"), filepath.Join(env.Home, ".codex"))
}

func files(env host.Env) (hooks settings.JSON, config settings.TOML) {
	return settings.JSON{Path: filepath.Join(dir(env), "hooks.json")}, settings.TOML{Path: filepath.Join(dir(env), "config.toml")}
}

func handler(env host.Env) host.Handler {
	return host.Handler{Command: env.PowerShellCommand("hook", transcriptHost), Timeout: 3} // the most that SessionEnd is allowed
}

func parts(env host.Env) (all []settings.Part) {
	hooks, config := files(env)
	for _, event := range []string{"SessionStart", "UserPromptSubmit", "Stop", "SubagentStop", "SessionEnd"} {
		all = append(all, host.NestedHook(hooks, event, "", handler(env)))
	}
	return append(all,
		host.NestedHook(hooks, "PostToolUse", "apply_patch", handler(env)),
		settings.Table{TOML: config, At: []string{"mcp_servers", "remora"}, Values: env.Server()})
}

// obstacle looks for the approval of the prompt hook, which Codex files under its place in hooks.json.
func obstacle(env host.Env) (cause, fix string) {
	hooks, config := files(env)
	values := config.Read()
	if values.Get("features.hooks").Type == gjson.False {
		return "Codex's hooks are turned off", "remove `hooks = false` from [features] in " + config.Path
	}
	group := slices.IndexFunc(hooks.Read().Get("hooks.UserPromptSubmit").Array(), func(group gjson.Result) bool {
		return handler(env).Recognise(group.Get("hooks.0"))
	})
	for name, state := range values.Get("hooks.state").ForEach {
		path, ours := strings.CutSuffix(name.Str, fmt.Sprintf(":user_prompt_submit:%d:0", group))
		if ours && disk.RealPath(path) == disk.RealPath(hooks.Path) && state.Get("trusted_hash").Exists() && state.Get("enabled").Type != gjson.False {
			return "", ""
		}
	}
	return "not approved", approve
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
	ToolInput       json.RawMessage `json:"tool_input"`
}

func decode(data []byte) (host.Event, error) {
	var p payload
	if err := json.Unmarshal(data, &p); err != nil {
		return host.Event{}, err
	}
	event := host.Event{Name: p.Event, Session: p.Session, Dir: p.Dir, Transcript: p.Transcript}
	switch p.Event {
	case "SessionStart":
		event.Moment = host.StartMoment(p.Source)
	case "UserPromptSubmit":
		// A subagent's prompt is its parent's words, not the user's.
		if turn, ok := LivePrompt(p.Session, p.TurnID, p.Prompt); ok && p.AgentID == "" {
			event.Moment, event.Turn = host.Prompt, turn
		}
	case "PostToolUse":
		var work transcript.Work
		work.AddPatch(gjson.GetBytes(p.ToolInput, "command").Str)
		if files := work.Bounded().Files; len(files) > 0 {
			event.Moment, event.Files, event.Session = host.Tool, files, p.Session+p.AgentID
		}
	case "Stop":
		event.Moment = host.Stop
		event.Turn, _ = LiveAnswer(p.Session, p.TurnID, p.Answer)
	case "SubagentStop":
		event.Moment, event.Transcript = host.End, p.AgentTranscript
	case "SessionEnd":
		event.Moment = host.End
	}
	return event, nil
}
