package cursor

import (
	"cmp"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/remora/remora/internal/host"
	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/transcript"
)

const transcriptsFolder = "agent-transcripts"

// transcripts is the format of Cursor's agent transcripts. They hold no ids, so an exchange is named
// by the prompts up to it, which no hook is told.
func transcripts() transcript.Format {
	return transcript.Lines{Name: name, Recognise: isTranscriptLine, Start: startTranscript, Parse: parseTranscriptLine}
}

// transcriptPaths returns the existing folders where Cursor keeps conversations.
func transcriptPaths(env host.Env) []string {
	root := cmp.Or(env.Getenv("CURSOR_DATA_DIR"), dir(env))
	return transcript.ExistingInEach(filepath.Join(root, "projects"), transcriptsFolder)
}

func isTranscriptLine(_ string, line gjson.Result) bool {
	role := line.Get("role").Str
	return (role == "user" || role == "assistant") && line.Get("message.content").Exists() && !line.Get("type").Exists()
}

// startTranscript reads the session and the workspace from the path: <id>.jsonl, <id>/<id>.jsonl or
// <id>/subagents/<other id>.jsonl, under <workspace>/agent-transcripts.
func startTranscript(path string) transcript.State {
	name, folder := filepath.Base(path), transcript.Folder(path)
	state := transcript.State{Session: strings.TrimSuffix(name, filepath.Ext(name))}
	state.Memo = state.Session
	if filepath.Base(folder) == "subagents" {
		state.Subagent, state.Session = true, filepath.Base(filepath.Dir(folder))
	}
	if project, _, ok := strings.Cut(folder, string(filepath.Separator)+transcriptsFolder); ok {
		state.Dir = workspaceOf(project)
	}
	return state
}

func parseTranscriptLine(c *transcript.Conversation, line gjson.Result) error {
	content := line.Get("message.content")
	switch cmp.Or(line.Get("role").Str, line.Get("type").Str) {
	case "user":
		parsePrompt(c, transcript.Text(content))
	case "assistant":
		// Cursor writes [REDACTED] in place of the model's thinking.
		m := transcript.Message{Text: strings.TrimSuffix(strings.TrimSpace(transcript.Text(content)), "[REDACTED]")}
		for _, block := range content.Array() {
			if block.Get("type").Str == "tool_use" {
				m.Calls = append(m.Calls, transcript.Calls("", block.Get("name").Str, block.Get("input"))...)
			}
		}
		c.Answer(m)
	case "turn_ended", "system", "tool":
	default:
		return transcript.ErrUnknownRecord
	}
	return nil
}

func parsePrompt(c *transcript.Conversation, text string) {
	query, wrapped := transcript.Inside(text, "user_query")
	if !wrapped && !strings.HasPrefix(strings.TrimSpace(text), "<") {
		query = strings.TrimSpace(text)
	}
	if query == "" {
		return
	}
	// A fork has its parent's timestamps, and so gets its keys. Without them the file's name must do.
	stamp, _ := transcript.Inside(text, "timestamp")
	c.Enter(memory.NewKey(c.Exchange, cmp.Or(stamp, c.Memo), query))
	if t, ok := parseStamp(stamp); ok {
		c.Time = t
	} else if info, err := os.Stat(c.Path); err == nil {
		c.Time = info.ModTime()
	}
	c.Prompt(transcript.Message{Text: query, Via: transcript.ViaOf(query)})
}

// parseStamp reads "Monday, Mar 2, 2026, 3:04 PM (UTC+5:30)".
func parseStamp(stamp string) (time.Time, bool) {
	clock, zone, _ := strings.Cut(strings.TrimSuffix(stamp, ")"), " (UTC")
	h, m, _ := strings.Cut(zone, ":")
	hours, _ := strconv.Atoi(h) // either may be absent
	minutes, _ := strconv.Atoi(m)
	if hours < 0 {
		minutes = -minutes
	}
	t, err := time.ParseInLocation("Monday, Jan 2, 2006, 3:04 PM", clock, time.FixedZone("", hours*3600+minutes*60))
	return t, err == nil
}
