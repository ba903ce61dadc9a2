// Package gemini holds all that is particular to the Gemini CLI.
package gemini

import (
	"cmp"
	"encoding/json"
	"path/filepath"

	"github.com/tidwall/gjson"

	"github.com/remora/remora/internal/host"
	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/system/settings"
	"github.com/remora/remora/internal/transcript"
)

const name = "gemini"

// Host describes the Gemini CLI.
func Host() host.Host {
	return host.Host{
		Title: "Gemini CLI", Program: "gemini", Dir: dir, Parts: parts, Obstacle: obstacle,
		Advice: "It runs hooks only in folders that you have told it to trust.",
		Decode: decode, Encode: encode, Transcripts: transcripts(), TranscriptPaths: transcriptPaths,
		// Headless, SessionStart's context goes in front of the prompt, and a resumed session drops every message that begins so.
		Traits: memory.Traits{Name: name, OpensWithPrompt: true}, Instructions: instructions,
	}
}

func dir(env host.Env) string {
	return filepath.Join(cmp.Or(env.Getenv("GEMINI_CLI_HOME"), env.Home), ".gemini")
}

func instructions(env host.Env, checkout string) string {
	return host.Instructions(true, filepath.Join(dir(env), "GEMINI.md"), filepath.Join(checkout, "GEMINI.md"))
}

func file(env host.Env) settings.JSON {
	return settings.JSON{Path: filepath.Join(dir(env), "settings.json"), Syntax: settings.Commented}
}

const shellTool = "run_shell_command"

func handler(env host.Env) host.Handler {
	const milliseconds = 5000
	return host.Handler{Command: env.PowerShellCommand("hook", name), Timeout: milliseconds}
}

func parts(env host.Env) []settings.Part {
	hook := func(event, matcher string) settings.Part {
		return host.NestedHook(file(env), event, matcher, handler(env))
	}
	all := []settings.Part{
		hook("SessionStart", ""), hook("BeforeAgent", ""), hook("AfterTool", "^(read_file|replace|write_file|"+shellTool+"|"+subagentTool+")$"), hook("AfterAgent", ""), hook("SessionEnd", ""),
		hook("BeforeTool", "^("+subagentTool+"|"+shellTool+")$"),
		// The "auto" kind fires before every request, whether or not anything is then compressed.
		hook("PreCompress", "manual"),
		settings.Member{JSON: file(env), At: []string{"mcpServers", "remora"}, Value: env.Server()},
	}
	for _, name := range host.Secrets { // the CLI fills in each value when it starts
		all = append(all, settings.Default{JSON: file(env), At: []string{"mcpServers", "remora", "env", name}, Value: "$" + name})
	}
	return all
}

type payload struct {
	Event        string          `json:"hook_event_name"`
	Session      string          `json:"session_id"`
	Transcript   string          `json:"transcript_path"`
	Dir          string          `json:"cwd"`
	Source       string          `json:"source"`
	Trigger      string          `json:"trigger"`
	Prompt       string          `json:"prompt"`
	Answer       string          `json:"prompt_response"`
	Retried      bool            `json:"stop_hook_active"`
	Tool         string          `json:"tool_name"`
	ToolInput    json.RawMessage `json:"tool_input"`
	ToolResponse json.RawMessage `json:"tool_response"`
}

func decode(data []byte, getenv func(string) string) (memory.Event, error) {
	var p payload
	if err := json.Unmarshal(data, &p); err != nil {
		return memory.Event{}, err
	}
	event := memory.Event{Name: p.Event, Session: p.Session, Dir: p.Dir, StartDir: getenv("GEMINI_PROJECT_DIR"), Transcript: p.Transcript}
	switch p.Event {
	case "SessionStart":
		event.Moment = host.StartMoment(p.Source)
	case "BeforeAgent":
		if event = host.Prompt(event, name, cleanPrompt(p.Prompt), ""); event.Moment == memory.Prompt {
			event.Compacted = lastCompression(p.Transcript)
		}
	case "BeforeTool":
		event = startSubagent(host.BeforeTool(event, p.Tool, p.ToolInput), p)
	case "AfterTool":
		response := gjson.ParseBytes(p.ToolResponse)
		if p.Tool == subagentTool {
			event.Moment = memory.SubagentReturn
		} else if failure := response.Get("error"); !failure.IsObject() { // or else the CLI drops what a hook says
			event = host.AfterTool(event, p.Tool, p.ToolInput, readResult(p.Tool, response.Get("llmContent").Str, ""))
		}
	case "AfterAgent":
		event.Moment, event.Turn = memory.AgentStop, transcript.AnswerTurn(name, p.Session, "", p.Answer)
		event.Retried = p.Retried
	case "PreCompress":
		if p.Trigger == "manual" {
			event.Moment = memory.Compaction
		}
	case "SessionEnd":
		event.Moment = memory.SessionEnd
	}
	return event, nil
}
