package kimi

import (
	"cmp"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/remora/remora/internal/host"
	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/system/disk"
	"github.com/remora/remora/internal/text/lazy"
	"github.com/remora/remora/internal/transcript"
)

// Each agent of a session writes sessions/<folder>/<session>/agents/<agent>/wire.jsonl.
const (
	wireFile  = "wire.jsonl"
	mainAgent = "main"
)

// transcripts is the format of Kimi Code's sessions, and of those that it has taken over from the Kimi CLI.
func transcripts() transcript.Format {
	return transcript.Lines{Name: name, Recognise: isHeader, Start: start, Parse: parseRecord}
}

// transcriptPaths returns the files where Kimi Code keeps conversations.
func transcriptPaths(env host.Env) (paths []string) {
	for _, folder := range transcript.ExistingInEach(sessionsDir(env), "") {
		for _, agents := range transcript.ExistingInEach(folder, "agents") {
			paths = append(paths, transcript.ExistingInEach(agents, wireFile)...)
		}
	}
	return paths
}

func sessionsDir(env host.Env) string { return filepath.Join(dir(env), "sessions") }

func workDir(session string) string {
	data, _ := disk.ReadFile(filepath.Join(session, "state.json")) // without it, the folder is unknown
	return cmp.Or(gjson.GetBytes(data, "cwd").Str, gjson.GetBytes(data, "workDir").Str)
}

func isHeader(_ string, line gjson.Result) bool {
	return line.Get("type").Str == "metadata" && line.Get("protocol_version").Exists() && line.Get("created_at").Exists()
}

func start(path string) transcript.State {
	agent := transcript.Folder(path)
	if filepath.Base(filepath.Dir(agent)) != "agents" {
		return transcript.State{} // a copy, which its header names
	}
	session := filepath.Dir(filepath.Dir(agent))
	return transcript.State{Session: filepath.Base(session), Subagent: filepath.Base(agent) != mainAgent, Place: transcript.Place{Dir: workDir(session)}}
}

func parseRecord(c *transcript.Conversation, record gjson.Result) error {
	m := transcript.Message{Time: transcript.Time(record.Get("time"))}
	switch kind := record.Get("type").Str; kind {
	case "metadata":
		c.Session, c.Time = cmp.Or(c.Session, name+"-"+record.Get("created_at").Raw), transcript.Time(record.Get("created_at"))
	case "context.append_message":
		parseMessage(c, m, record.Get("message"))
	case "context.append_loop_event":
		parseStep(c, m, record.Get("event"))
	case "context.undo":
		c.RewindBy(int(record.Get("count").Int()))
	case "subagent.completed":
		if agent := filepath.Base(record.Get("subagentId").Str); !c.Subagent && strings.HasPrefix(agent, "agent-") {
			c.Include(filepath.Join(filepath.Dir(transcript.Folder(c.Path)), agent, wireFile), transcripts())
		}
	default:
		if !strings.Contains(kind, ".") && kind != "forked" { // each release has new kinds, so it is their form that is checked
			return transcript.ErrUnknownRecord
		}
	}
	return nil
}

// parseMessage reads a prompt or, in a session from the Kimi CLI, anything. Those have no ids, so State.Count numbers them.
func parseMessage(c *transcript.Conversation, m transcript.Message, message gjson.Result) {
	c.Count++
	m.ID, m.Text = message.Get("id").Str, transcript.Text(message.Get("content"))
	m.Identity = cmp.Or(m.ID, strconv.FormatInt(c.Time.UnixMilli(), 10)+"#"+strconv.Itoa(c.Count)+m.Text)
	switch message.Get("role").Str {
	case "user":
		m.Text = typed(message.Get("content"))
		parsePrompt(c, m, message.Get("origin"))
	case "assistant":
		for _, call := range message.Get("toolCalls").Array() {
			tool, arguments := cmp.Or(call.Get("function.name").Str, call.Get("name").Str), cmp.Or(call.Get("function.arguments").Str, call.Get("arguments").Str)
			m.Calls = append(m.Calls, transcript.Calls(call.Get("id").Str, tool, gjson.Parse(arguments))...)
		}
		if message.Get("origin.kind").Str != "hook_result" {
			c.Answer(m)
		}
	case "tool":
		c.Result(message.Get("toolCallId").Str, transcript.Outcome{Failed: message.Get("isError").Bool() || strings.HasPrefix(m.Text, "<system>ERROR"),
			Output: cmp.Or(transcript.StripTags(m.Text, "system"), m.Text)})
	}
}

func parsePrompt(c *transcript.Conversation, m transcript.Message, origin gjson.Result) {
	switch kind := origin.Get("kind").Str; {
	case origin.Get("trigger").Str == "user-slash":
		m.Text = "/" + cmp.Or(origin.Get("skillName").Str, origin.Get("commandName").Str) + " " + cmp.Or(origin.Get("skillArgs").Str, origin.Get("commandArgs").Str)
	case kind == "cron_job":
		m.Via = memory.Scheduled
	case kind != "user" && kind != "":
		return
	}
	if m.Via = cmp.Or(m.Via, transcript.ViaOf(m.Text)); origin.Get("inTurn").Bool() {
		m.Via = cmp.Or(m.Via, memory.MidTurn)
	} else if c.Enter(""); m.Via != memory.Scheduled {
		c.Mark(m.ID)
	}
	c.Prompt(m)
}

func parseStep(c *transcript.Conversation, m transcript.Message, event gjson.Result) {
	m.ID = event.Get("uuid").Str
	switch call := event.Get("toolCallId").Str; event.Get("type").Str {
	case "content.part":
		m.Text = event.Get("part.text").Str
		c.Answer(m)
	case "tool.call":
		m.Calls = transcript.Calls(call, event.Get("name").Str, event.Get("args"))
		c.Answer(m)
	case "tool.result":
		output, failed := transcript.Text(event.Get("result.output")), event.Get("result.isError").Bool()
		output, _, _ = strings.Cut(output, "Command failed with exit code")
		refusal := rejected().FindStringSubmatch(output)
		c.Result(call, transcript.Outcome{Failed: failed, Refused: failed && refusal != nil, Output: output})
		if failed && refusal != nil {
			m.ID, m.Text, m.Via = event.Get("parentUuid").Str, refusal[1], memory.Refusal
			c.Interject(memory.User, m)
		}
	}
}

var rejected = lazy.Regexp(`(?s)^Tool "[^"]*" was not run because the user rejected the approval request\.(?: Reason: (.*))?`)

// typed leaves out the skills and reminders that Kimi Code puts into a prompt.
func typed(content gjson.Result) string {
	text := transcript.Strip(transcript.Text(content), "User activated the skill ", "</skill-loaded>")
	return transcript.StripTags(text, "system", "system-reminder")
}
