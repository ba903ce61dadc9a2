package pi

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/remora/remora/internal/host"
	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/system/disk"
	"github.com/remora/remora/internal/text/lazy"
	"github.com/remora/remora/internal/transcript"
)

// transcripts is the format of pi's sessions.
func transcripts() transcript.Format {
	return transcript.Lines{Name: name, Recognise: isHeader, Parse: parseEntry}
}

// transcriptPaths returns the existing folders where pi keeps conversations.
func transcriptPaths(env host.Env) []string {
	paths := []string{filepath.Join(dir(env), "sessions")}
	if moved := disk.ExpandHome(cmp.Or(env.Getenv("PI_CODING_AGENT_SESSION_DIR"), settingsFile(env).Read().Get("sessionDir").Str)); filepath.IsAbs(moved) {
		paths = append(paths, moved)
	}
	return transcript.Existing(paths...)
}

var datedName = lazy.Regexp(`^\d{4}-\d\d-\d\dT[\d-]+Z_`)

// isHeader goes by the file's place too, because OpenClaw writes the same lines into agents/<id>/sessions.
func isHeader(path string, line gjson.Result) bool {
	if line.Get("type").Str != "session" || !line.Get("id").Exists() {
		return false
	}
	folder := transcript.Folder(path)
	inOpenClaw := filepath.Base(filepath.Dir(filepath.Dir(folder))) == "agents"
	return strings.HasPrefix(filepath.Base(folder), "--") || datedName().MatchString(filepath.Base(path)) && !inOpenClaw
}

// State.Count is one of these, and State.Memo the input that the next prompt came from.
const (
	idle = iota
	working
)

func parseEntry(c *transcript.Conversation, entry gjson.Result) error {
	kind := entry.Get("type").Str
	switch kind {
	case "session":
		c.Session, c.Dir = entry.Get("id").Str, entry.Get("cwd").Str
		return nil
	case "message", "custom", "custom_message", "model_change", "thinking_level_change", "usage", "compaction", "context_edit",
		"branch_summary", "label", "session_info":
	default:
		return transcript.ErrUnknownRecord
	}
	followTree(c, entry)
	if kind == "message" {
		return parseMessage(c, entry)
	}
	if kind == "custom" && entry.Get("customType").Str == "remora" {
		c.Memo = entry.Get("data").Raw
	}
	return nil
}

// followTree takes back a branch that the person has left, unless they had it summarised to go on from.
func followTree(c *transcript.Conversation, entry gjson.Result) {
	parent := entry.Get("parentId")
	if parent.Exists() && parent.Str != c.LastRecord {
		if c.Count = idle; entry.Get("type").Str != "branch_summary" {
			c.RewindTo(parent.Str)
		}
	}
	if c.Count == idle {
		c.Mark(parent.Str)
	}
	c.LastRecord = strings.Clone(entry.Get("id").Str)
}

func parseMessage(c *transcript.Conversation, entry gjson.Result) error {
	id, stamp, message := entry.Get("id").Str, entry.Get("timestamp"), entry.Get("message")
	m := transcript.Message{ID: id, Identity: id + stamp.Str, Time: transcript.Time(stamp), Text: transcript.Text(message.Get("content"))}
	switch message.Get("role").Str {
	case "user":
		parsePrompt(c, m)
	case "assistant":
		for _, call := range message.Get(`content.#(type=="toolCall")#`).Array() {
			m.Calls = append(m.Calls, transcript.Calls(call.Get("id").Str, call.Get("name").Str, call.Get("arguments"))...)
		}
		if c.Count = idle; len(m.Calls) > 0 && message.Get("stopReason").Str != "aborted" {
			c.Count = working
		}
		c.Answer(m)
	case "toolResult":
		c.Result(message.Get("toolCallId").Str, transcript.Outcome{Failed: message.Get("isError").Bool(), Output: m.Text})
	case "system", "custom", "hookMessage", "bashExecution", "compactionSummary", "branchSummary":
	default:
		return transcript.ErrUnknownRecord
	}
	return nil
}

func parsePrompt(c *transcript.Conversation, m transcript.Message) {
	if m.Text = typed(m.Text); c.Memo != "" {
		m.Text, m.Via = readInput(gjson.Parse(c.Memo))
	}
	if m.Via = cmp.Or(transcript.ViaOf(m.Text), m.Via); c.Count == working && m.Via == "" {
		m.Via = memory.MidTurn
	} else {
		c.Enter("")
	}
	c.Memo = ""
	c.Prompt(m)
}

// typed leaves out the skills and files that pi has put into a prompt.
func typed(prompt string) string {
	return transcript.Strip(transcript.Strip(prompt, `<skill name="`, "</skill>"), `<file name="`, "</file>")
}
