// Package claude is all that is particular to Claude Code: its settings, hook payloads and transcripts.
package claude

import (
	"cmp"
	"encoding/json"

	"github.com/remora/remora/internal/host"
	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/transcript"
)

const name = "claude"

// Host describes Claude Code.
func Host() host.Host {
	return host.Host{
		Traits: memory.Traits{Name: name, RecordsBranch: true, ListensBeforeCommand: true}, Title: "Claude Code", Program: "claude", Dir: dir, Parts: parts, HasPlugin: hasPlugin, Obstacle: obstacle,
		Instructions: instructions, Memos: memos,
		Decode: decode, Encode: encode, Transcripts: transcripts(), TranscriptPaths: transcriptPaths,
	}
}

type payload struct {
	Event           string          `json:"hook_event_name"`
	Session         string          `json:"session_id"`
	Transcript      string          `json:"transcript_path"`
	Dir             string          `json:"cwd"`
	Source          string          `json:"source"`
	PromptID        string          `json:"prompt_id"`
	Prompt          string          `json:"prompt"`
	Answer          string          `json:"last_assistant_message"`
	AgentID         string          `json:"agent_id"`
	AgentType       string          `json:"agent_type"`
	AgentTranscript string          `json:"agent_transcript_path"`
	Changed         string          `json:"file_path"`
	Tool            string          `json:"tool_name"`
	ToolInput       json.RawMessage `json:"tool_input"`
	Error           string          `json:"error"`
	Interrupted     bool            `json:"is_interrupt"`
	CursorVersion   string          `json:"cursor_version"`
	CopilotTime     json.RawMessage `json:"timestamp"`
}

func decode(data []byte, getenv func(string) string) (memory.Event, error) {
	var p payload
	if err := json.Unmarshal(data, &p); err != nil {
		return memory.Event{}, err
	}
	event := memory.Event{Name: p.Event, Session: p.Session, Subagent: p.AgentID, Dir: p.Dir, StartDir: getenv("CLAUDE_PROJECT_DIR"), Transcript: p.Transcript}
	// The variable alone is also inherited by a Claude Code that Copilot has started.
	if p.CursorVersion != "" || p.CopilotTime != nil && getenv("COPILOT_CLI") != "" {
		return event, nil // those two run these hooks as well as their own
	}
	if isObserverFolder(p.Dir) {
		return event, nil
	}
	run := runOf(getenv("CLAUDE_CODE_ENTRYPOINT"))
	switch p.Event {
	case "SessionStart":
		event.Moment = host.StartMoment(p.Source)
	case "UserPromptSubmit":
		event.Turn = Prompt(p.Session, p.PromptID, p.Prompt, cmp.Or(viaOfSource(p.Source), run))
		if via := event.Turn.Via; event.Turn.Text != "" && via != memory.Notice && via != memory.Retry && via != memory.Observer {
			event.Moment = memory.Prompt
		}
	case "PostToolUse":
		event = host.AfterTool(event, p.Tool, p.ToolInput, transcript.Outcome{})
	case "PostToolUseFailure":
		if !p.Interrupted {
			event = host.AfterTool(event, p.Tool, p.ToolInput, transcript.Outcome{Failed: true, Output: p.Error})
		}
	case "PreToolUse":
		event = host.BeforeTool(event, p.Tool, p.ToolInput)
	case "FileChanged":
		if p.Changed != "" {
			event.Moment, event.Calls = memory.FileChange, []memory.ToolCall{{File: p.Changed, Wrote: true}}
		}
	case "Stop":
		event.Moment = memory.AgentStop
		if run != memory.Embedded { // the transcript tells whether a person is behind the application
			event.Turn = transcript.AnswerTurn(name, p.Session, p.PromptID, cleanAnswer(p.Answer))
		}
	case "SubagentStart":
		if p.AgentID != "" {
			event.Moment = memory.SubagentStart
		}
	case "SubagentStop":
		if p.AgentType != "" { // compaction fires it too, with no type
			event.Moment, event.Transcript = memory.SessionEnd, p.AgentTranscript
		}
	case "PreCompact":
		event.Moment = memory.BeforeCompaction
	case "SessionEnd":
		event.Moment = memory.SessionEnd
	}
	return event, nil
}

// viaOfSource reads what the hook says of a prompt. It does not always say.
func viaOfSource(source string) memory.Via {
	switch source {
	case "loop_wakeup", "schedule_wakeup":
		return memory.Scheduled
	case "system", "poll_event":
		return memory.Notice
	}
	return ""
}

// encode also asks, when a session starts, to be told of changes to the files that were lately worked on.
func encode(event memory.Event, out memory.Reply) any {
	if len(out.Watch) == 0 || event.Name != "SessionStart" {
		return host.NestedOutput(event, out)
	}
	type specific struct {
		Event   string   `json:"hookEventName"`
		Context string   `json:"additionalContext,omitempty"`
		Watch   []string `json:"watchPaths"`
	}
	return struct {
		Message  string   `json:"systemMessage,omitempty"`
		Specific specific `json:"hookSpecificOutput"`
	}{out.Message, specific{event.Name, out.Context, out.Watch}}
}
