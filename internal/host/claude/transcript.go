package claude

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/remora/remora/internal/transcript"
)

const transcriptHost = "claude"

// Transcripts is the format of Claude Code's sessions and subagents.
func Transcripts() transcript.Format {
	return transcript.Lines{Name: transcriptHost, Recognise: isTranscriptLine, Parse: parseTranscriptLine}
}

// TranscriptPaths returns the existing folders where Claude Code keeps conversations.
func TranscriptPaths(home string, getenv func(string) string) []string {
	return transcript.Existing(filepath.Join(cmp.Or(getenv("CLAUDE_CONFIG_DIR"), filepath.Join(home, ".claude")), "projects"))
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
	case kind == "user":
		parseUserLine(c, line)
	case kind == "assistant":
		parseAssistantLine(c, line)
	case kind == "attachment":
		parseAttachmentLine(c, line)
	case !isBookkeeping(kind):
		return transcript.ErrUnknownRecord
	}
	return nil
}

func parseUserLine(c *transcript.Conversation, line gjson.Result) {
	promptID := line.Get("promptId").Str
	if promptID != "" {
		c.Enter(promptID)
	}
	content := line.Get("message.content")
	if content.Get("0.type").Str == "tool_result" || !isFromPerson(line) {
		return
	}
	text := cleanPrompt(transcript.Text(content))
	if text == "" {
		return
	}
	if promptID == "" {
		c.Enter("")
	}
	m := locate(c, line)
	m.Text = text
	c.Muted = c.Subagent && (text == "Warmup" || isHousekeeper(line))
	c.Prompt(m)
}

// parseAttachmentLine finds the prompts that were typed while the assistant was at work.
func parseAttachmentLine(c *transcript.Conversation, line gjson.Result) {
	attachment := line.Get("attachment")
	if attachment.Get("type").Str != "queued_command" || !isFromPerson(attachment) ||
		cmp.Or(attachment.Get("commandMode").Str, "prompt") != "prompt" {
		return
	}
	m := locate(c, line)
	m.Text = cleanPrompt(transcript.Text(attachment.Get("prompt")))
	c.Prompt(m)
}

func parseAssistantLine(c *transcript.Conversation, line gjson.Result) {
	if line.Get("isApiErrorMessage").Bool() || isHousekeeper(line) {
		return
	}
	m := locate(c, line)
	content := line.Get("message.content")
	m.Text = cleanAnswer(transcript.Text(content))
	for _, block := range content.Array() {
		if tool := block.Get("name").Str; block.Get("type").Str == "tool_use" && !strings.HasPrefix(tool, "mcp__") {
			m.AddCall(tool, block.Get("input"))
		}
	}
	c.Answer(m)
}

// locate notes whose line this is, and returns its message without content.
func locate(c *transcript.Conversation, line gjson.Result) transcript.Message {
	// A subagent's lines carry its parent's session.
	c.Session = cmp.Or(line.Get("sessionId").Str, c.Session)
	c.Subagent = line.Get("isSidechain").Bool()
	c.Muted = c.Muted && c.Subagent
	if c.Dir == "" { // later lines follow the shell into other folders
		c.Dir = strings.Clone(line.Get("cwd").Str)
	}
	return transcript.Message{ID: line.Get("uuid").Str, Time: transcript.Time(line.Get("timestamp"))}
}

func isFromPerson(record gjson.Result) bool {
	return !record.Get("isMeta").Bool() && !record.Get("isCompactSummary").Bool() &&
		cmp.Or(record.Get("origin.kind").Str, "human") == "human"
}

// isHousekeeper knows the subagents that Claude Code starts for itself.
func isHousekeeper(line gjson.Result) bool {
	return transcript.HasPrefix(line.Get("agentId").Str, "acompact", "aprompt_suggestion")
}
