// Package cursor holds all that is particular to Cursor.
package cursor

import (
	"encoding/json"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/remora/remora/internal/host"
	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/system/settings"
	"github.com/remora/remora/internal/transcript"
)

const name = "cursor"

// Host describes Cursor.
func Host() host.Host {
	return host.Host{
		Traits: memory.Traits{Name: name, Untimed: true}, Instructions: instructions,
		Title: "Cursor", Program: "cursor", Dir: dir, Parts: parts,
		Decode: decode, Encode: encode, Transcripts: transcripts(), TranscriptPaths: transcriptPaths,
	}
}

func dir(env host.Env) string { return filepath.Join(env.Home, ".cursor") }

func instructions(_ host.Env, checkout string) string {
	return host.Instructions(false, filepath.Join(checkout, "AGENTS.md"))
}

const promptEvent = "beforeSubmitPrompt"

func parts(env host.Env) []settings.Part {
	hooks := settings.JSON{Path: filepath.Join(dir(env), "hooks.json"), Syntax: settings.Commented}
	handler := host.Handler{Command: env.PowerShellCommand("hook", name), Timeout: 5}
	all := []settings.Part{settings.Default{JSON: hooks, At: []string{"version"}, Value: 1}}
	// There is no preToolUse: Cursor may block a call unless that hook approves it, which Remora never does.
	for _, event := range []string{"sessionStart", promptEvent, "postToolUse", "afterAgentResponse", "stop", "preCompact", "sessionEnd"} {
		value := struct {
			host.Handler
			Matcher string `json:"matcher,omitempty"`
		}{Handler: handler}
		if event == "postToolUse" {
			value.Matcher = "Read|Write|Delete|Shell"
		}
		all = append(all, settings.Element{JSON: hooks, At: []string{"hooks", event}, Value: value, Ours: handler.Recognise})
	}
	servers := settings.JSON{Path: filepath.Join(dir(env), "mcp.json"), Syntax: settings.Commented}
	return append(all, settings.Member{JSON: servers, At: []string{"mcpServers", "remora"}, Value: env.Server()})
}

type payload struct {
	Event      string          `json:"hook_event_name"`
	Session    string          `json:"conversation_id"`
	Transcript string          `json:"transcript_path"`
	Roots      []string        `json:"workspace_roots"`
	Prompt     string          `json:"prompt"`
	Answer     string          `json:"text"`
	Loops      int             `json:"loop_count"`
	Tool       string          `json:"tool_name"`
	ToolInput  json.RawMessage `json:"tool_input"`
	ToolOutput json.RawMessage `json:"tool_output"`
}

func decode(data []byte, _ func(string) string) (memory.Event, error) {
	var p payload
	if err := json.Unmarshal(data, &p); err != nil {
		return memory.Event{}, err
	}
	event := memory.Event{Name: p.Event, Session: p.Session, Transcript: p.Transcript}
	if len(p.Roots) == 0 {
		return event, nil // no folder is open, so there is no project
	}
	event.Dir = localPath(p.Roots[0])
	switch p.Event {
	case "sessionStart":
		event.Moment = memory.SessionStart
	case promptEvent:
		event = host.Prompt(event, name, p.Prompt, "")
	case "postToolUse":
		result := gjson.Parse(gjson.ParseBytes(p.ToolOutput).String())
		event = host.AfterTool(event, p.Tool, p.ToolInput, transcript.Outcome{Failed: result.Get("exitCode").Int() != 0,
			Output: result.Get("output").Str + "\n" + result.Get("stdout").Str + "\n" + result.Get("stderr").Str})
	case "afterAgentResponse":
		if p.Transcript == "" { // otherwise it is read from there, at stop
			event.Moment, event.Turn = memory.AgentStop, transcript.AnswerTurn(name, p.Session, "", p.Answer)
		}
	case "stop":
		event.Moment, event.Retried = memory.AgentStop, p.Loops > 0
	case "preCompact":
		event.Moment = memory.Compaction
	case "sessionEnd":
		event.Moment = memory.SessionEnd
	}
	return event, nil
}

// localPath undoes the "/c:/src" in which Cursor names a workspace on Windows.
func localPath(root string) string {
	if rest := strings.TrimPrefix(root, "/"); filepath.VolumeName(rest) != "" {
		return filepath.Clean(rest)
	}
	return root
}

// encode has no place for a receipt: Cursor shows a hook's message only when it blocks the prompt.
func encode(event memory.Event, out memory.Reply) any {
	answer := map[string]any{}
	if event.Name == promptEvent {
		answer["continue"] = true
	}
	if out.Context != "" {
		answer["additional_context"] = out.Context
	}
	return answer
}
