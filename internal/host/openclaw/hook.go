package openclaw

import (
	"cmp"
	"encoding/json"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/remora/remora/internal/host"
	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/system/disk"
	"github.com/remora/remora/internal/transcript"
)

// payload is what plugin/index.js sends.
type payload struct {
	Event  string `json:"event"`
	Prompt string `json:"prompt"`
	// Envelope is the message as the model gets it, with OpenClaw's metadata.
	Envelope   string `json:"envelope"`
	Agent      string `json:"agentId"`
	Session    string `json:"sessionId"`
	SessionKey string `json:"sessionKey"`
	Dir        string `json:"workspaceDir"`
	StateDir   string `json:"stateDir"`
	Trigger    string `json:"trigger"`
	Origin     string `json:"origin"`
	Channel    string `json:"channel"`
	Chat       string `json:"chatId"`
	Sender     string `json:"senderId"`
	// Tool is the call of a tool event, and Output what that printed if it failed.
	Tool      string          `json:"tool"`
	Arguments json.RawMessage `json:"arguments"`
	Failed    bool            `json:"failed"`
	Output    string          `json:"output"`
}

func decode(data []byte, getenv func(string) string) (memory.Event, error) {
	var p payload
	if err := json.Unmarshal(data, &p); err != nil {
		return memory.Event{}, err
	}
	event := memory.Event{Name: p.Event, Session: p.Session, Dir: p.Dir, Container: p.Agent}
	from := audience{key: p.SessionKey, channel: p.Channel, chat: p.Chat, sender: p.Sender, text: p.Prompt + p.Envelope}
	settings := config(cmp.Or(getenv("OPENCLAW_CONFIG_PATH"), filepath.Join(p.StateDir, configName)))
	if p.Session == "" || p.Dir == "" || isIncognito(p.SessionKey) || !from.isOwner(settings.read) {
		return event, nil
	}
	event.Transcript = p.transcript()
	switch p.Event {
	case "start", "resume":
		switch {
		case p.isSubagent():
			// Nothing says who had it started, so it may be working for a group or a stranger.
		case p.Event == "start":
			event.Moment = memory.SessionStart
		default:
			event.Moment = memory.SessionResume
		}
	case "prompt":
		if p.isTyped() {
			event = host.Prompt(event, name, cleanPrompt(p.Prompt), "")
		}
	case "before_tool_call":
		if !p.isSubagent() {
			event = host.BeforeTool(event, p.Tool, p.Arguments)
		}
	case "tool_result":
		if !p.isSubagent() {
			event = host.AfterTool(event, p.Tool, p.Arguments, transcript.Outcome{Failed: p.Failed, Output: p.Output})
		}
	case "agent_end":
		event.Moment = memory.AgentStop
	case "after_compaction", "before_reset":
		event.Moment = memory.Compaction
	}
	return event, nil
}

// isTyped is false for heartbeats, cron jobs and the messages of other agents.
func (p payload) isTyped() bool {
	return cmp.Or(p.Trigger, "user") == "user" && cmp.Or(p.Origin, "external_user") == "external_user" && !p.isSubagent()
}

func (p payload) isSubagent() bool { return strings.Contains(p.SessionKey, ":subagent:") }

// transcript is the session's own file in the versions that keep an index of such files, and otherwise the agent's database.
func (p payload) transcript() string {
	agent := filepath.Join(p.StateDir, "agents", cmp.Or(p.Agent, "main"))
	index, _ := disk.ReadFile(filepath.Join(agent, "sessions", "sessions.json"))
	name := gjson.GetBytes(index, gjson.Escape(p.SessionKey)+".sessionFile").Str
	own := filepath.Join(agent, "sessions", filepath.Base(cmp.Or(name, p.Session+".jsonl")))
	// Moving to the database takes the files away, but may leave their index.
	if disk.Exists(own) {
		return own
	}
	return filepath.Join(agent, "agent", "openclaw-agent.sqlite")
}
