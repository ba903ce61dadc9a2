// Package claude is all that is particular to Claude Code: its settings, hook payloads and transcripts.
package claude

import (
	"cmp"
	"encoding/json"
	"path/filepath"

	"github.com/remora/remora/internal/host"
	"github.com/remora/remora/internal/host/settings"
)

// Host describes Claude Code.
func Host() host.Host {
	return host.Host{
		Name: transcriptHost, Title: "Claude Code", Program: "claude", Dir: dir, Parts: parts,
		Decode: decode, Encode: host.NestedOutput, Transcripts: Transcripts(), TranscriptPaths: TranscriptPaths,
	}
}

func dir(env host.Env) string {
	return cmp.Or(env.Getenv("CLAUDE_CONFIG_DIR"), filepath.Join(env.Home, ".claude"))
}

func parts(env host.Env) []settings.Part {
	file := settings.JSON{Path: filepath.Join(dir(env), "settings.json")}
	handler := host.Handler{Command: env.Command("hook", transcriptHost), Timeout: 5}
	var all []settings.Part
	for _, event := range []string{"SessionStart", "UserPromptSubmit", "PostToolUse", "Stop", "SubagentStop", "PreCompact", "SessionEnd"} {
		matcher := ""
		if event == "PostToolUse" {
			matcher = "Read|Edit|MultiEdit|Write|NotebookEdit"
		}
		all = append(all, host.NestedHook(file, event, matcher, handler))
	}
	return all
}

type payload struct {
	Event           string `json:"hook_event_name"`
	Session         string `json:"session_id"`
	Transcript      string `json:"transcript_path"`
	Dir             string `json:"cwd"`
	Source          string `json:"source"`
	PromptID        string `json:"prompt_id"`
	Prompt          string `json:"prompt"`
	Answer          string `json:"last_assistant_message"`
	AgentID         string `json:"agent_id"`
	AgentType       string `json:"agent_type"`
	AgentTranscript string `json:"agent_transcript_path"`
	ToolInput       struct {
		File     string `json:"file_path"`
		Notebook string `json:"notebook_path"`
	} `json:"tool_input"`
	CursorVersion string `json:"cursor_version"`
}

func decode(data []byte) (host.Event, error) {
	var p payload
	if err := json.Unmarshal(data, &p); err != nil {
		return host.Event{}, err
	}
	event := host.Event{Name: p.Event, Session: p.Session, Dir: p.Dir, Transcript: p.Transcript}
	if p.CursorVersion != "" {
		return event, nil // Cursor runs these hooks as well as its own
	}
	switch p.Event {
	case "SessionStart":
		event.Moment = host.StartMoment(p.Source)
	case "UserPromptSubmit":
		if turn, ok := LivePrompt(p.Session, p.PromptID, p.Prompt); ok {
			event.Moment, event.Turn = host.Prompt, turn
		}
	case "PostToolUse":
		if file := cmp.Or(p.ToolInput.File, p.ToolInput.Notebook); file != "" {
			// A subagent has a context of its own, so what it is shown is still news to its parent.
			event.Moment, event.Files, event.Session = host.Tool, []string{file}, p.Session+p.AgentID
		}
	case "Stop":
		event.Moment = host.Stop
		event.Turn, _ = LiveAnswer(p.Session, p.PromptID, p.Answer)
	case "SubagentStop":
		if p.AgentType != "" { // compaction fires it too, with no type
			event.Moment, event.Transcript = host.End, p.AgentTranscript
		}
	case "PreCompact":
		event.Moment = host.Compacting
	case "SessionEnd":
		event.Moment = host.End
	}
	return event, nil
}
