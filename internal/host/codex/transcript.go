package codex

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/remora/remora/internal/host"
	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/transcript"
)

// transcripts is the format of Codex's rollouts.
func transcripts() transcript.Format {
	return transcript.Lines{Name: name, Recognise: isRolloutLine, Start: startRollout, Parse: parseRolloutLine}
}

// transcriptPaths returns the existing folders where Codex keeps conversations.
func transcriptPaths(env host.Env) []string {
	return transcript.Existing(filepath.Join(dir(env), "sessions"), filepath.Join(dir(env), "archived_sessions"))
}

func isRolloutLine(_ string, line gjson.Result) bool {
	switch line.Get("type").Str {
	case "session_meta", "event_msg", "response_item", "turn_context":
		return line.Get("payload").IsObject()
	}
	return isEarlyHeader(line) || line.Get("record_type").Str == "state"
}

// isEarlyHeader knows the first line of a rollout from before its records had a type and a payload.
func isEarlyHeader(line gjson.Result) bool {
	return !line.Get("type").Exists() && line.Get("id").Exists() && line.Get("timestamp").Exists() && line.Get("instructions").Exists()
}

// State.Memo says how far a rollout has named things itself. Until it names
// its turns, a fork's has its parent's session after sessionNamed.
const (
	sessionNamed = "session"
	turnsNamed   = "turns"
)

// startRollout takes the session from the file's name, in case its first line is damaged.
func startRollout(path string) transcript.State {
	const uuidLength = 36
	name, _, _ := strings.Cut(filepath.Base(path), ".")
	return transcript.State{Session: name[max(0, len(name)-uuidLength):]}
}

func parseRolloutLine(c *transcript.Conversation, line gjson.Result) error {
	payload := line.Get("payload")
	m := transcript.Message{Time: transcript.Time(line.Get("timestamp"))}
	switch kind := line.Get("type").Str; {
	case kind == "session_meta":
		parseSessionMeta(c, payload)
	case kind == "turn_context":
		enterTurn(c, payload)
		c.Cwd = cmp.Or(payload.Get("cwd").Str, c.Cwd)
		c.Dir = cmp.Or(c.Dir, c.Cwd)
	case kind == "event_msg":
		parseEvent(c, m, payload)
	case kind == "response_item":
		// Its messages repeat the events, mixed with injected context. Older rollouts record calls only here.
		parseCall(c, m, payload)
	case isEarlyHeader(line):
		c.Time = m.Time
		parseSessionMeta(c, line)
	case kind == "message":
		parseEarlyMessage(c, line)
	case strings.HasSuffix(kind, "_call"), strings.HasSuffix(kind, "_call_output"):
		parseCall(c, m, line)
	case !line.Get("record_type").Exists() && !isBookkeeping(kind):
		return transcript.ErrUnknownRecord
	}
	return nil
}

func isBookkeeping(kind string) bool {
	switch kind {
	case "compacted", "world_state", "token_usage_record", "dynamic_tools_updated", "security_risk_score", "realtime_item", "reasoning":
		return true
	}
	return strings.HasPrefix(kind, "inter_agent_communication")
}

func parseSessionMeta(c *transcript.Conversation, meta gjson.Result) {
	if c.Memo != "" {
		return // a fork replays its parent's
	}
	c.Memo, c.Session, c.Run = sessionNamed+meta.Get("forked_from_id").Str, cmp.Or(meta.Get("id").Str, c.Session), runOf(meta)
	c.Dir, c.Origin, c.Branch = meta.Get("cwd").Str, meta.Get("git.repository_url").Str, meta.Get("git.branch").Str
	if subagent := meta.Get("source.subagent"); subagent.Exists() {
		// One that the model did not spawn reviews, compacts or approves for Codex itself.
		parent := subagent.Get("thread_spawn.parent_thread_id").Str
		c.Subagent, c.Muted, c.Session = true, parent == "", cmp.Or(parent, c.Session)
	}
}

// runOf tells from a session's description how it came about.
func runOf(meta gjson.Result) memory.Via {
	switch source := meta.Get("source"); {
	case source.Get("internal").Exists():
		return memory.Observer
	case strings.Contains(meta.Get("originator").Str, "sdk"), source.Str == "mcp":
		return memory.Embedded
	case meta.Get("thread_source").Str == "automation":
		return memory.Scheduled
	case source.Str == "exec", meta.Get("originator").Str == "codex_exec":
		return memory.Headless
	}
	return ""
}

func enterTurn(c *transcript.Conversation, payload gjson.Result) {
	// Early versions counted turns from zero in each session, which names nothing.
	if id := payload.Get("turn_id").Str; strings.Trim(id, "0123456789") != "" {
		c.Enter(id)
		c.Memo = turnsNamed
	}
}

func parseEvent(c *transcript.Conversation, m transcript.Message, event gjson.Result) {
	switch event.Get("type").Str {
	case "task_started":
		enterTurn(c, event)
	case "user_message":
		prompt(c, m, event.Get("message").Str)
	case "agent_message":
		m.Text = event.Get("message").Str
		c.Answer(m)
	case "item_completed":
		parseItem(c, m, event)
	case "exec_command_end":
		c.Result(event.Get("call_id").Str, commandOutcome(event))
	case "thread_rolled_back":
		c.RewindBy(int(event.Get("num_turns").Int()))
	}
}

func parseItem(c *transcript.Conversation, m transcript.Message, event gjson.Result) {
	item := event.Get("item")
	m.ID = item.Get("id").Str
	switch item.Get("type").Str {
	case "UserMessage":
		enterTurn(c, event)
		prompt(c, m, transcript.Text(item.Get("content")))
	case "AgentMessage":
		enterTurn(c, event)
		m.Text = transcript.Text(item.Get("content"))
		c.Answer(m)
	case "Plan":
		m.Text, m.Via = item.Get("text").Str, memory.Plan
		c.Interject(memory.Assistant, m)
	default:
		parseFinishedCall(c, m, item)
	}
}

func parseEarlyMessage(c *transcript.Conversation, message gjson.Result) {
	text := outputText(message.Get("content"))
	switch message.Get("role").Str {
	case "user":
		if dir, found := transcript.Inside(text, "cwd"); found && strings.HasPrefix(text, "<environment_context>") {
			c.Dir, c.Cwd = cmp.Or(c.Dir, dir), dir
		}
		prompt(c, transcript.Message{}, text)
	case "assistant":
		c.Answer(transcript.Message{Text: text})
	}
}

func prompt(c *transcript.Conversation, m transcript.Message, raw string) {
	m.Text, m.Via = readPrompt(raw)
	if m.Text == "" {
		return
	}
	if c.Memo != turnsNamed && m.Via != memory.Retry {
		// Without turn ids an exchange is named by its session and the prompts so far.
		c.Enter(memory.NewKey(c.Session, c.Exchange, m.Text))
		skipInherited(c, m.Text)
	}
	if m.Via == "" && c.LastPrompt == transcript.PromptTurn(name, "", c.Exchange, "", "").Key {
		m.Via = memory.MidTurn
	}
	if m.Via != memory.Retry {
		c.Mark("")
	}
	c.Prompt(m)
}

// readPrompt takes the wrappers off a message on the user's side, and tells whether a program wrote it.
func readPrompt(raw string) (text string, via memory.Via) {
	text = transcript.StripTags(raw, "environment_context", "user_instructions", "turn_aborted", "subagent_notification", "user_shell_command", "skill")
	// The editor extension and the app put open files and selections first.
	if _, request, ok := strings.Cut(text, "## My request for Codex:"); ok && strings.HasPrefix(text, "# ") {
		text = strings.TrimSpace(request)
	}
	switch {
	case strings.HasPrefix(text, "# AGENTS.md instructions"):
		return "", ""
	case strings.HasPrefix(text, "<hook_prompt"):
		return text, memory.Retry
	case text == "Implement the plan.", strings.HasPrefix(text, "Generate a file named AGENTS.md that serves as a contributor guide"):
		return text, memory.Template
	case strings.HasPrefix(text, "PLEASE IMPLEMENT THIS PLAN:"), strings.HasPrefix(text, "A previous agent produced the plan below"):
		return text, memory.Plan
	case strings.HasPrefix(text, "Automation: ") && strings.Contains(text, "\nAutomation ID: "):
		return text, memory.Scheduled
	}
	return text, transcript.ViaOf(text)
}
