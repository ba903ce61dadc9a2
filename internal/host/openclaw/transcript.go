package openclaw

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/remora/remora/internal/host"
	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/system/disk"
	"github.com/remora/remora/internal/transcript"
)

// transcripts is the format of OpenClaw's sessions: JSONL files, their archives, and the agent's database.
func transcripts() transcript.Format {
	return transcript.OneOf{
		transcript.Lines{Name: name, Recognise: isSessionLine, Start: startSession, Parse: parseSessionLine},
		transcript.Database{Name: name, Tables: []string{events, windows}, Read: readDatabase},
	}
}

// transcriptPaths returns the existing files and folders where OpenClaw's agents keep conversations.
func transcriptPaths(env host.Env) []string {
	agents := filepath.Join(dir(env), "agents")
	return slices.Concat(
		transcript.ExistingInEach(agents, "sessions"),
		transcript.ExistingInEach(agents, filepath.Join("agent", "openclaw-agent.sqlite")))
}

func isSessionLine(path string, line gjson.Result) bool {
	name := filepath.Base(path)
	if strings.Contains(name, ".trajectory.") || strings.Contains(name, ".checkpoint.") || strings.Contains(name, ".bak.") {
		return false
	}
	switch line.Get("type").Str {
	case "session":
		return line.Get("id").Exists() && line.Get("timestamp").Exists()
	case "message":
		return line.Get("message.role").Exists()
	}
	return line.Get("kind").Str == "event" && line.Get("row.event_json").Exists()
}

func startSession(path string) transcript.State {
	session, _, _ := strings.Cut(filepath.Base(path), ".")
	session, _, _ = strings.Cut(session, "-topic-")
	key, _ := lookUpInIndex(path, session)
	return stateOf(path, session, key)
}

// stateOf keeps the session's key as its Memo.
func stateOf(path, session, key string) transcript.State {
	return transcript.State{Session: session, Place: transcript.Place{Project: agentOf(path)}, Memo: key, Muted: isIncognito(key)}
}

// agentOf finds the id in agents/<id>/sessions/… and agents/<id>/agent/….
func agentOf(path string) string {
	parts := strings.Split(filepath.ToSlash(transcript.Folder(path)), "/")
	for i := len(parts) - 3; i >= 0; i-- {
		if parts[i] == "agents" && (parts[i+2] == "sessions" || parts[i+2] == "agent") {
			return parts[i+1]
		}
	}
	return ""
}

// parseSessionLine reads an event, or a row of the database as a cold archive holds it.
func parseSessionLine(c *transcript.Conversation, line gjson.Result) error {
	if line.Get("type").Exists() {
		return parseEvent(c, line)
	}
	switch line.Get("kind").Str {
	case "event":
		return parseEvent(c, gjson.Parse(line.Get("row.event_json").Str))
	case "header", "identity", "active", "index", "fts":
		return nil
	}
	return transcript.ErrUnknownRecord
}

func parseEvent(c *transcript.Conversation, event gjson.Result) error {
	defer func() { c.LastRecord = strings.Clone(event.Get("id").Str) }()
	switch event.Get("type").Str {
	case "session":
		c.Dir = event.Get("cwd").Str
		if !c.Subagent {
			c.Session = cmp.Or(event.Get("id").Str, c.Session)
		}
	case "message":
		return parseMessage(c, event)
	case "model_change", "thinking_level_change", "custom", "custom_message", "compaction", "reset",
		"branch_summary", "label", "session_info", "leaf":
	default:
		return transcript.ErrUnknownRecord
	}
	return nil
}

func parseMessage(c *transcript.Conversation, event gjson.Result) error {
	id, stamp, message := event.Get("id").Str, event.Get("timestamp"), event.Get("message")
	// Event ids can be as short as eight digits.
	m := transcript.Message{ID: id, Identity: id + stamp.String(), Time: transcript.Time(stamp)}
	switch message.Get("role").Str {
	case "user":
		c.Enter("")
		text := transcript.Text(message.Get("content"))
		if !c.Subagent && isBrief(text) {
			_, parent := lookUpInIndex(c.Path, c.Session)
			c.Subagent, c.Session = true, cmp.Or(parent, c.Session)
		}
		if cmp.Or(message.Get("provenance.kind").Str, "external_user") == "external_user" {
			m.Text = cleanPrompt(text)
		}
		if m.Text != "" {
			m.Via, c.Run = transcript.ViaOf(m.Text), ""
			if !c.Subagent && !isOwners(c, message, text) {
				c.Run = memory.Group
			}
			if parent := event.Get("parentId"); parent.Str != "" {
				c.Descend(parent.Str)
			}
			c.Prompt(m)
		}
	case "assistant":
		// Those two are the gateway's copies and notices.
		if model := message.Get("model").Str; model != "delivery-mirror" && model != "gateway-injected" {
			parseAnswer(c, m, message)
		}
	case "toolResult":
		c.Result(message.Get("toolCallId").Str, transcript.Outcome{Failed: message.Get("isError").Bool() || message.Get("details.exitCode").Int() != 0,
			Output: cmp.Or(transcript.Text(message.Get("content")), message.Get("details.error").Str)})
	case "system", "custom", "bashExecution", "compactionSummary", "branchSummary":
	default:
		return transcript.ErrUnknownRecord
	}
	return nil
}

func parseAnswer(c *transcript.Conversation, m transcript.Message, message gjson.Result) {
	content := message.Get("content")
	said := strings.TrimSpace(transcript.Text(content))
	m.Text = cleanAnswer(said)
	// A plugin's agent_end event has no event ids, but it has this timestamp and the text.
	if stamp := message.Get("timestamp"); stamp.Exists() && m.Text != "" {
		m.Identity = stamp.String() + m.Text
	}
	for _, block := range content.Array() {
		if block.Get("type").Str == "toolCall" {
			m.Calls = append(m.Calls, transcript.Calls(block.Get("id").Str, block.Get("name").Str, block.Get("arguments"))...)
		}
	}
	c.Answer(m)
	if said != "" && m.Text == "" {
		c.Silence()
	}
}

// lookUpInIndex finds a session's key, and the session that spawned it, in the sessions.json beside its file.
func lookUpInIndex(path, session string) (key, parent string) {
	data, _ := disk.ReadFile(filepath.Join(filepath.Dir(path), "sessions.json")) // without one, neither is known
	index := gjson.ParseBytes(data).Map()
	for key, entry := range index {
		if entry.Get("sessionId").Str == session {
			return key, index[entry.Get("spawnedBy").Str].Get("sessionId").Str
		}
	}
	return "", ""
}
