// Package qwen holds all that is particular to Qwen Code.
package qwen

import (
	"cmp"
	"encoding/json"
	"path/filepath"
	"strings"

	"github.com/remora/remora/internal/host"
	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/system/disk"
	"github.com/remora/remora/internal/system/settings"
	"github.com/remora/remora/internal/text/lazy"
	"github.com/remora/remora/internal/transcript"
)

const name = "qwen"

// Host describes Qwen Code.
func Host() host.Host {
	return host.Host{
		// SessionStart's context goes into the system prompt, which a resumed session does not get back.
		Traits: memory.Traits{Name: name, OpensWithPrompt: true, RecordsBranch: true}, Instructions: instructions,
		Title: "Qwen Code", Program: "qwen", Dir: dir, Parts: parts, Obstacle: obstacle,
		Decode: decode, Encode: encode, Transcripts: transcripts(), TranscriptPaths: transcriptPaths,
	}
}

func dir(env host.Env) string {
	return disk.ExpandHome(cmp.Or(env.Getenv("QWEN_HOME"), filepath.Join(env.Home, ".qwen")))
}

func instructions(env host.Env, checkout string) string {
	return host.Instructions(true, filepath.Join(dir(env), "QWEN.md"), filepath.Join(checkout, "QWEN.md"), filepath.Join(checkout, "AGENTS.md"))
}

func file(env host.Env) settings.JSON {
	return settings.JSON{Path: filepath.Join(dir(env), "settings.json"), Syntax: settings.Commented}
}

const shellTool = "run_shell_command"

// parts has no SubagentStart, whose context reaches only an agent whose own prompt asks for it.
func parts(env host.Env) (all []settings.Part) {
	handler := host.Handler{Command: env.PowerShellCommand("hook", name), Timeout: 5}
	if env.Windows {
		handler.Shell = "powershell" // or else it depends on the terminal
	}
	matchers := map[string]string{"PreToolUse": "^(" + shellTool + "|monitor)$", "PostToolUse": "^(read_file|edit|write_file|notebook_edit|" + shellTool + ")$", "PostToolUseFailure": "^" + shellTool + "$"}
	for _, event := range []string{"SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "PostToolUseFailure", "Stop", "SubagentStop", "PreCompact", "PostCompact", "SessionEnd"} {
		all = append(all, host.NestedHook(file(env), event, matchers[event], handler))
	}
	server := env.Server()
	server["alwaysLoadTools"] = true // or else the model must spend a turn to get their schemas
	return append(all, settings.Member{JSON: file(env), At: []string{"mcpServers", "remora"}, Value: server})
}

func obstacle(env host.Env) (cause, fix string) {
	for _, f := range []settings.JSON{{Path: filepath.Join(env.Checkout, ".qwen", "settings.json"), Syntax: settings.Commented}, file(env)} {
		if off := f.Read().Get("disableAllHooks"); off.Bool() {
			return "Qwen Code's hooks are turned off", "remove disableAllHooks from " + f.Path
		} else if off.Exists() {
			break // the project's setting overrides the user's
		}
	}
	for _, variable := range []string{"QWEN_CODE_SAFE_MODE", "QWEN_CODE_SIMPLE"} {
		if host.IsOn(env.Getenv(variable)) {
			return variable + " turns Qwen Code's hooks off", "unset it"
		}
	}
	return "", ""
}

type payload struct {
	Event      string `json:"hook_event_name"`
	Session    string `json:"session_id"`
	Transcript string `json:"transcript_path"`
	Dir        string `json:"cwd"`
	Source     string `json:"source"`
	// Prompt is what goes to the model, whoever wrote it. Submitted is what the person typed, if that is known.
	Prompt      string          `json:"prompt"`
	Submitted   string          `json:"submitted_prompt"`
	AgentID     string          `json:"agent_id"`
	Tool        string          `json:"tool_name"`
	ToolInput   json.RawMessage `json:"tool_input"`
	Error       string          `json:"error"`
	Interrupted bool            `json:"is_interrupt"`
}

func decode(data []byte, getenv func(string) string) (memory.Event, error) {
	var p payload
	if err := json.Unmarshal(data, &p); err != nil {
		return memory.Event{}, err
	}
	event := memory.Event{Name: p.Event, Session: p.Session, Subagent: p.AgentID, Dir: p.Dir, StartDir: getenv("QWEN_PROJECT_DIR"), Transcript: p.Transcript}
	switch p.Event {
	case "SessionStart":
		if p.Source != "compact" { // which nothing waits for
			event.Moment = host.StartMoment(p.Source)
		}
	case "UserPromptSubmit":
		if p.Submitted != "" {
			event = host.Prompt(event, name, p.Submitted, "")
		} else { // if it is the person's after all, the transcript will say so
			event = host.Prompt(event, name, typed(p.Prompt), memory.Retry)
		}
	case "PreToolUse":
		event = host.BeforeTool(event, p.Tool, p.ToolInput)
	case "PostToolUse":
		event = host.AfterTool(event, p.Tool, p.ToolInput, transcript.Outcome{})
	case "PostToolUseFailure":
		if !p.Interrupted {
			event = host.AfterTool(event, p.Tool, p.ToolInput, transcript.Outcome{Failed: true, Output: printed(p.Error)})
		}
	case "Stop":
		event.Moment = memory.AgentStop
	case "SubagentStop": // its agent_transcript_path is the parent's
		project := filepath.Dir(filepath.Dir(p.Transcript))
		event.Moment, event.Transcript = memory.SessionEnd, filepath.Join(project, "subagents", p.Session, "agent-"+unsafeInName().ReplaceAllString(p.AgentID, "_")+".jsonl")
	case "PreCompact":
		event.Moment = memory.BeforeCompaction
	case "PostCompact":
		event.Moment = memory.Compaction
	case "SessionEnd":
		event.Moment = memory.SessionEnd
	}
	return event, nil
}

var unsafeInName = lazy.Regexp(`[^\w-]`)

// encode always adds to a command. Only then does the transcript keep what was typed, beside the text that it expands to.
func encode(event memory.Event, out memory.Reply) any {
	if event.Moment == memory.Prompt && event.Turn.ByPerson() && strings.HasPrefix(event.Turn.Text, "/") {
		out.Context = cmp.Or(out.Context, "Remora has nothing to add.")
	}
	return host.NestedOutput(event, out)
}
