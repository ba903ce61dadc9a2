package claude

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/remora/remora/internal/host"
	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/transcript"
)

// transcripts is the format of Claude Code's sessions and subagents.
func transcripts() transcript.Format {
	return transcript.Lines{Name: name, Recognise: isTranscriptLine, Parse: parseTranscriptLine}
}

// transcriptPaths returns the existing folders where Claude Code keeps conversations.
func transcriptPaths(env host.Env) []string {
	return transcript.Existing(filepath.Join(dir(env), "projects"))
}

func isTranscriptLine(_ string, line gjson.Result) bool {
	switch kind := line.Get("type").Str; kind {
	case "user", "assistant":
		return line.Get("message").IsObject() && line.Get("sessionId").Exists()
	case "summary":
		return line.Get("leafUuid").Exists()
	case "file-history-snapshot":
		return true
	default:
		return isBookkeeping(kind) && line.Get("sessionId").Exists() && !line.Get("text").Exists()
	}
}

// isBookkeeping knows the lines that hold no conversation, though some hold copies of it.
func isBookkeeping(kind string) bool {
	switch kind {
	case "system", "summary", "progress", "queue-operation", "last-prompt", "mode", "permission-mode", "cost-state",
		"ai-title", "custom-title", "tag", "pr-link", "tools-used", "call-started", "atis-latch",
		"attribution-snapshot", "content-replacement", "worktree-state", "bridge-session":
		return true
	}
	return transcript.HasPrefix(kind, "api-request", "file-history-", "agent-")
}

func parseTranscriptLine(c *transcript.Conversation, line gjson.Result) error {
	switch kind := line.Get("type").Str; {
	case kind == "queue-operation":
		parseQueueLine(c, line)
	case kind == "user":
		parseUserLine(c, line)
	case kind == "assistant":
		parseAssistantLine(c, line)
	case kind == "attachment":
		parseAttachmentLine(c, line)
	case !isBookkeeping(kind):
		return transcript.ErrUnknownRecord
	}
	if id := line.Get("uuid").Str; id != "" && !line.Get("isSidechain").Bool() {
		c.LastRecord = strings.Clone(id)
	}
	return nil
}

func parseUserLine(c *transcript.Conversation, line gjson.Result) {
	promptID := line.Get("promptId").Str
	if promptID != "" {
		c.Enter(promptID)
	}
	content := line.Get("message.content")
	if content.Get("0.type").Str == "tool_result" {
		parseResults(c, line)
		return
	}
	raw := transcript.Text(content)
	text, via := readPrompt(raw)
	marked, said := viaOf(line)
	if text == "" || !said {
		return
	}
	via = cmp.Or(marked, via)
	isPrompt := via != memory.Notice && via != memory.Retry
	if promptID == "" && isPrompt {
		c.Enter("")
	}
	m := locate(c, line)
	m.Text, m.Via = text, via
	c.Muted = c.Subagent && (text == "Warmup" || isHousekeeper(line))
	judgeRun(c, line, raw, via)
	if parent := line.Get("parentUuid"); parent.Exists() && isPrompt && !c.Subagent {
		c.Descend(parent.Str)
	}
	reading(c).recorded(text)
	c.Prompt(m)
}

// attended is State.Memo in a session that a person types to through an application.
const attended = "attended"

func judgeRun(c *transcript.Conversation, line gjson.Result, raw string, via memory.Via) {
	if isFromConductor(raw) {
		c.Memo = attended
	}
	switch {
	case via == memory.Observer && c.LastPrompt == "" || c.Run == memory.Observer || isObserverFolder(c.Dir):
		c.Run = memory.Observer
	case c.Memo == attended:
		c.Run = ""
	default:
		c.Run = runOf(line.Get("entrypoint").Str)
	}
}

// isObserverFolder knows where claude-mem runs the sessions that watch the user's.
func isObserverFolder(dir string) bool { return strings.HasSuffix(dir, "observer-sessions") }

// parseAttachmentLine finds the prompts that were typed while the assistant was at work.
func parseAttachmentLine(c *transcript.Conversation, line gjson.Result) {
	attachment := line.Get("attachment")
	if attachment.Get("type").Str != "queued_command" {
		return
	}
	text, via := readPrompt(transcript.Text(attachment.Get("prompt")))
	reading(c).recorded(text)
	if marked, said := viaOf(attachment); said && cmp.Or(marked, via) == "" && cmp.Or(attachment.Get("commandMode").Str, "prompt") == "prompt" {
		m := locate(c, line)
		m.Text, m.Via = text, memory.MidTurn
		c.Prompt(m)
	}
}

func parseAssistantLine(c *transcript.Conversation, line gjson.Result) {
	if line.Get("isApiErrorMessage").Bool() || isHousekeeper(line) {
		return
	}
	m, r := locate(c, line), reading(c)
	for _, queued := range r.handedOver {
		c.Interject(memory.User, queued)
	}
	r.handedOver = nil
	content := line.Get("message.content")
	m.Text = cleanAnswer(transcript.Text(content))
	plan := transcript.Message{Time: m.Time, Via: memory.Plan}
	for _, part := range content.Array() {
		if part.Get("type").Str != "tool_use" {
			continue
		}
		id, tool, input := part.Get("id").Str, part.Get("name").Str, part.Get("input")
		switch tool {
		case "SubagentHandback":
			m.Text = cmp.Or(longestString(input), m.Text)
			continue
		case "ExitPlanMode":
			plan.ID, plan.Text = id, input.Get("plan").Str
		case "AskUserQuestion", "mcp__conductor__AskUserQuestion":
			r.questions[strings.Clone(id)] = strings.Clone(input.Raw)
		}
		m.Calls = append(m.Calls, transcript.Calls(id, tool, input)...)
	}
	c.Answer(m)
	c.Interject(memory.Assistant, plan)
}

// longestString finds a subagent's report among the arguments with which it hands back, whatever their names.
func longestString(arguments gjson.Result) (longest string) {
	for _, value := range arguments.ForEach {
		if len(value.Str) > len(longest) {
			longest = value.Str
		}
	}
	return longest
}

// locate notes whose line this is, and returns its message without content.
func locate(c *transcript.Conversation, line gjson.Result) transcript.Message {
	// A subagent's lines carry its parent's session.
	c.Session = cmp.Or(line.Get("sessionId").Str, c.Session)
	c.Subagent = line.Get("isSidechain").Bool()
	c.Muted = c.Muted && c.Subagent
	if cwd := line.Get("cwd").Str; cwd != c.Cwd && cwd != "" {
		c.Cwd = strings.Clone(cwd)
		c.Dir = cmp.Or(c.Dir, c.Cwd)
	}
	if branch := line.Get("gitBranch").Str; branch == "HEAD" {
		c.Branch = ""
	} else if branch != c.Branch {
		c.Branch = strings.Clone(branch)
	}
	return transcript.Message{ID: line.Get("uuid").Str, Time: transcript.Time(line.Get("timestamp"))}
}

// viaOf reads the marks that a record has if a program wrote it. said is false for text that Claude Code only adds to the context.
func viaOf(record gjson.Result) (via memory.Via, said bool) {
	origin := cmp.Or(record.Get("origin.kind").Str, "human")
	switch {
	case record.Get("turnOrigin").Str == "scheduled" && record.Get("promptSource").Exists():
		return memory.Scheduled, true
	case origin != "human", record.Get("promptSource").Str == "system":
		return memory.Notice, true
	case record.Get("planContent").Exists():
		return memory.Plan, true
	}
	return "", !record.Get("isMeta").Bool() && !record.Get("isCompactSummary").Bool()
}

// isHousekeeper knows the subagents that Claude Code starts for itself.
func isHousekeeper(line gjson.Result) bool {
	return transcript.HasPrefix(line.Get("agentId").Str, "acompact", "aprompt_suggestion")
}
