package copilot

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/remora/remora/internal/host"
	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/text/lazy"
	"github.com/remora/remora/internal/transcript"
)

const eventsFile = "events.jsonl"

// transcripts is the format of Copilot's sessions, which hold their subagents' events too.
func transcripts() transcript.Format {
	return transcript.Lines{Name: name, Recognise: isStart, Parse: parseEvent}
}

// transcriptPaths returns the files where Copilot keeps conversations. Beside them lie any that its agent chose to write.
func transcriptPaths(env host.Env) []string {
	return transcript.ExistingInEach(sessionsDir(env), eventsFile)
}

func sessionsDir(env host.Env) string { return filepath.Join(dir(env), "session-state") }

func isStart(_ string, line gjson.Result) bool {
	return line.Get("type").Str == "session.start" && line.Get("data.sessionId").Exists()
}

// parseEvent keeps in State.Memo a hook's demand to go on, which comes back as a prompt like any other.
func parseEvent(c *transcript.Conversation, event gjson.Result) error {
	kind, data := event.Get("type").Str, event.Get("data")
	if !data.IsObject() { // each release has new kinds, so it is their form that is checked
		return transcript.ErrUnknownRecord
	}
	if agent := cmp.Or(data.Get("parentToolCallId").Str, event.Get("agentId").Str); agent != "" {
		c = c.Child(agent)
	}
	m := transcript.Message{ID: event.Get("id").Str, Time: transcript.Time(event.Get("timestamp")), Text: data.Get("content").Str}
	switch kind {
	case "session.start":
		c.Session, c.Muted = data.Get("sessionId").Str, data.Get("detachedFromSpawningParentSessionId").Str != ""
		enter(c, data.Get("context"))
	case "session.resume":
		enter(c, data.Get("context"))
	case "session.context_changed":
		enter(c, data)
	case "hook.end":
		if data.Get("output.decision").Str == "block" {
			c.Memo = data.Get("output.reason").Str
		}
	case "user.message":
		parsePrompt(c, m, data)
	case "assistant.message":
		parseAnswer(c, m, data.Get("toolRequests").Array())
	case "session.task_complete":
		m.Text = data.Get("summary").Str
		c.Answer(m)
	case "tool.execution_complete":
		parseResult(c, m, data)
	}
	return nil
}

func enter(c *transcript.Conversation, context gjson.Result) {
	if cwd := context.Get("cwd").Str; cwd != "" {
		c.Dir, c.Cwd, c.Branch = cmp.Or(c.Dir, cwd), cwd, context.Get("branch").Str
	}
}

func parsePrompt(c *transcript.Conversation, m transcript.Message, data gjson.Result) {
	switch source := data.Get("source").Str; {
	case m.Text == c.Memo, data.Get("isAutopilotContinuation").Bool():
		m.Via = memory.Retry
	case strings.HasPrefix(source, "schedule"):
		m.Via = memory.Scheduled
		c.Enter("")
	case source != "" && source != "user":
		m.Via = memory.Notice
	case data.Get("delivery").Str == "steering":
		m.Via = memory.MidTurn
	default:
		m.Via = transcript.ViaOf(m.Text)
		c.Enter("")
	}
	c.Memo = ""
	c.Prompt(m)
}

func parseAnswer(c *transcript.Conversation, m transcript.Message, requests []gjson.Result) {
	for _, request := range requests {
		tool, arguments := request.Get("name").Str, request.Get("arguments")
		if request.Get("mcpServerName").Exists() {
			arguments = gjson.Result{} // they may mean anything
		}
		m.Calls = append(m.Calls, transcript.Calls(request.Get("toolCallId").Str, tool, argumentsOf(tool, arguments))...)
	}
	if c.Answer(m); c.Subagent && len(requests) == 0 {
		c.Flush()
	}
}

func parseResult(c *transcript.Conversation, m transcript.Message, data gjson.Result) {
	failure, content := data.Get("error.message").Str, data.Get("result.content").Str
	outcome := outcomeOf(cmp.Or(failure, content))
	code := data.Get("error.code").Str
	outcome.Failed, outcome.Refused = outcome.Failed || !data.Get("success").Bool(), code == "denied" || code == "rejected"
	c.Result(data.Get("toolCallId").Str, outcome)
	if feedback, given := strings.CutPrefix(failure, "The user rejected this tool call. User feedback: "); given {
		m.Text, m.Via = feedback, memory.Refusal
		c.Interject(memory.User, m)
	}
}

// argumentsOf reads those that older releases wrap in a string, and those of the one tool whose "command" is no shell's.
func argumentsOf(tool string, arguments gjson.Result) gjson.Result {
	if strings.HasPrefix(arguments.Str, "{") {
		arguments = gjson.Parse(arguments.Str)
	}
	if tool == "str_replace_editor" {
		return arguments.Get("{path}")
	}
	return arguments
}

var exitLine = lazy.Regexp(`(?m)^<(?:shellId: \S+ completed|exited) with exit code (-?\d+)>`)

// outcomeOf knows that a command which exits with an error counts as a success of its tool.
func outcomeOf(result string) transcript.Outcome {
	if !strings.Contains(result, " with exit code ") {
		return transcript.Outcome{Output: result}
	}
	found := exitLine().FindAllStringSubmatchIndex(result, -1)
	if found == nil {
		return transcript.Outcome{Output: result}
	}
	last := found[len(found)-1]
	return transcript.Outcome{Failed: result[last[2]:last[3]] != "0", Output: result[:last[0]]}
}
