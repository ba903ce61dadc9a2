package qwen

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

// transcripts is the format of Qwen Code's sessions and subagents.
func transcripts() transcript.Format {
	return transcript.Lines{Name: name, Recognise: isRecord, Parse: parseRecord}
}

// transcriptPaths returns the existing folders where Qwen Code keeps conversations.
func transcriptPaths(env host.Env) []string {
	projects := filepath.Join(cmp.Or(disk.ExpandHome(env.Getenv("QWEN_RUNTIME_DIR")), dir(env)), "projects")
	return slices.Concat(transcript.ExistingInEach(projects, "chats"), transcript.ExistingInEach(projects, "subagents"))
}

// isRecord knows Claude Code's lines with Gemini's messages in them.
func isRecord(_ string, line gjson.Result) bool {
	return line.Get("uuid").Exists() && line.Get("sessionId").Exists() && (line.Get("message.parts").IsArray() || line.Get("systemPayload").Exists())
}

// parseRecord keeps in State.Memo the command that the next prompt is the expansion of.
func parseRecord(c *transcript.Conversation, record gjson.Result) error {
	kind := record.Get("type").Str
	if !slices.Contains([]string{"user", "assistant", "tool_result", "system"}, kind) {
		return transcript.ErrUnknownRecord
	}
	c.Session, c.Subagent, c.Cwd, c.Branch = record.Get("sessionId").Str, record.Get("isSidechain").Bool(), record.Get("cwd").Str, record.Get("gitBranch").Str
	c.Dir = cmp.Or(c.Dir, c.Cwd)
	parts := record.Get("message.parts")
	m := transcript.Message{ID: record.Get("uuid").Str, Time: transcript.Time(record.Get("timestamp")), Text: textOf(parts)}
	switch subtype := record.Get("subtype").Str; {
	case kind == "user":
		parsePrompt(c, m, record)
	case kind == "assistant":
		for _, call := range parts.Get("#.functionCall").Array() {
			m.Calls = append(m.Calls, transcript.Calls(call.Get("id").Str, call.Get("name").Str, call.Get("args"))...)
		}
		c.Answer(m)
	case kind == "tool_result":
		parseResult(c, m, record)
	case subtype == "rewind":
		c.RewindTo(record.Get("parentUuid").Str)
	case subtype == "slash_command" && record.Get("systemPayload.sentToModel").Bool():
		c.Memo = record.Get("systemPayload.rawCommand").Str
	}
	return nil
}

func parsePrompt(c *transcript.Conversation, m transcript.Message, record gjson.Result) {
	m.Text, c.Memo = typed(cmp.Or(record.Get("systemPayload.displayText").Str, c.Memo, m.Text)), ""
	switch record.Get("subtype").Str {
	case "":
		m.Via = transcript.ViaOf(m.Text)
		c.Enter("")
		c.Mark(record.Get("parentUuid").Str)
	case "mid_turn_user_message":
		m.Via = memory.MidTurn
	case "cron":
		m.Via = memory.Scheduled
		c.Enter("")
	default:
		return
	}
	c.Prompt(m)
}

func parseResult(c *transcript.Conversation, m transcript.Message, record gjson.Result) {
	for _, result := range record.Get("message.parts.#.functionResponse").Array() {
		failure := result.Get("response.error").Str
		c.Result(result.Get("id").Str, transcript.Outcome{Failed: failure != "" || record.Get("toolCallResult.resultDisplay.exitCode").Int() != 0,
			Refused: strings.HasPrefix(failure, "[Operation Cancelled]"), Output: printed(cmp.Or(failure, result.Get("response.output").Str))})
	}
	var replies []transcript.Reply
	for _, reply := range record.Get("toolCallResult.resultDisplay.answers").Array() {
		// The options are not at hand here, so any answer may be one that was only picked.
		replies = append(replies, transcript.Reply{Question: reply.Get("question").Str, Answer: reply.Get("answer").Str, Options: reply.Get("answer")})
	}
	m.Text, m.Via = transcript.Replies(replies), memory.Answer
	c.Interject(memory.User, m)
}

func textOf(parts gjson.Result) string {
	var texts []string
	for _, part := range parts.Array() {
		if text := part.Get("text").Str; text != "" && !part.Get("thought").Bool() {
			texts = append(texts, text)
		}
	}
	return strings.Join(texts, "\n")
}

// typed leaves out what Qwen Code and its hooks have added to a prompt.
func typed(prompt string) string {
	prompt, _, _ = strings.Cut(prompt, "--- Content from referenced files ---")
	return transcript.StripTags(prompt, "qwen:user-prompt-submit-context", "system-reminder")
}

// printed takes a command's output out of the form that Qwen Code reports it in.
func printed(report string) string {
	_, output, framed := strings.Cut(report, "\nOutput: ")
	if end := strings.LastIndex(output, "\nExit Code: "); framed && end >= 0 && strings.HasPrefix(report, "Command: ") {
		return strings.TrimPrefix(strings.TrimSuffix(output[:end], "\nError: (none)"), "(empty)")
	}
	return report
}
