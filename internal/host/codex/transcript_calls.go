package codex

import (
	"cmp"
	"net/url"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/text/analyze"
	"github.com/remora/remora/internal/text/lazy"
	"github.com/remora/remora/internal/transcript"
)

// parseCall reads a call, or its output, as the model saw it.
func parseCall(c *transcript.Conversation, m transcript.Message, record gjson.Result) {
	m.ID = record.Get("call_id").Str
	switch record.Get("type").Str {
	case "local_shell_call":
		m.Calls = transcript.Calls(m.ID, "shell", record.Get("action"))
	case "function_call":
		tool, arguments := record.Get("name").Str, gjson.Parse(record.Get("arguments").Str)
		if namespace := record.Get("namespace").Str; strings.HasPrefix(namespace, "mcp") {
			tool = namespace + "__" + tool
		}
		if tool == "request_user_input" {
			reading(c).questions[m.ID] = arguments
		}
		m.Calls = transcript.Calls(m.ID, tool, arguments)
	case "custom_tool_call":
		// "exec" is a script, whose own calls follow as items.
		if tool := record.Get("name").Str; tool != "exec" {
			m.Calls = transcript.Calls(m.ID, tool, record.Get("input"))
		}
	case "function_call_output", "custom_tool_call_output":
		output := outputText(record.Get("output"))
		c.Result(m.ID, readOutput(output))
		if asked, ok := reading(c).questions[m.ID]; ok {
			m.Text, m.Via = readAnswers(asked, gjson.Parse(output)), memory.Answer
			c.Interject(memory.User, m)
		}
		return
	}
	c.Answer(m)
}

// parseFinishedCall reads a call and its outcome from one item.
func parseFinishedCall(c *transcript.Conversation, m transcript.Message, item gjson.Result) {
	switch item.Get("type").Str {
	case "CommandExecution":
		m.Calls = transcript.Calls(m.ID, "exec_command", item)
		for i := range m.Calls {
			if address, err := url.Parse(m.Calls[i].Dir); err == nil && address.Scheme == "file" {
				m.Calls[i].Dir = address.Path
			}
		}
	case "FileChange":
		for _, path := range item.Get("changes.@keys").Array() {
			m.Calls = append(m.Calls, transcript.Call{ID: m.ID, ToolCall: memory.ToolCall{Tool: "apply_patch", File: path.Str, Wrote: true}})
		}
	case "McpToolCall":
		m.Calls = transcript.Calls(m.ID, "mcp__"+item.Get("server").Str+"__"+item.Get("tool").Str, gjson.Result{})
	default:
		return
	}
	c.Answer(m)
	c.Result(m.ID, commandOutcome(item))
}

func commandOutcome(ended gjson.Result) transcript.Outcome {
	status := ended.Get("status").Str
	return transcript.Outcome{Failed: status == "failed" || ended.Get("exit_code").Int() != 0, Refused: status == "declined",
		Output: cmp.Or(ended.Get("aggregated_output").Str, ended.Get("stderr").Str, ended.Get("error.message").Str)}
}

var exitLine = lazy.Regexp(`(?m)^(?:Exit code:|Process exited with code) (-?\d+)$`)

// readOutput finds the outcome in what the model was told, which older versions wrap in JSON.
func readOutput(output string) transcript.Outcome {
	if code := gjson.Get(output, "metadata.exit_code"); strings.HasPrefix(output, "{") && code.Exists() {
		return transcript.Outcome{Failed: code.Int() != 0, Output: gjson.Get(output, "output").Str}
	}
	header, _, _ := strings.Cut(analyze.Clip(output, 300), "Output:")
	if found := exitLine().FindStringSubmatch(header); found != nil {
		return transcript.Outcome{Failed: found[1] != "0", Output: output}
	}
	return transcript.Outcome{Output: output, Refused: strings.Contains(header, "rejected by user") || strings.Contains(header, "aborted by user"),
		Failed: transcript.HasPrefix(output, "apply_patch verification failed", "failed to ", "failed in sandbox", "exec_command failed", "execution error")}
}

// outputText joins a string, or a list of parts that have text.
func outputText(content gjson.Result) string {
	var parts []string
	for _, part := range content.Array() {
		parts = append(parts, cmp.Or(part.Str, part.Get("text").Str))
	}
	return strings.Join(parts, "\n")
}

func readAnswers(asked, output gjson.Result) string {
	var replies []transcript.Reply
	for _, question := range asked.Get("questions").Array() {
		answer, remark, _ := strings.Cut(outputText(output.Get("answers."+gjson.Escape(question.Get("id").Str)+".answers")), "user_note: ")
		replies = append(replies, transcript.Reply{Question: question.Get("question").Str, Options: question.Get("options"), Answer: strings.TrimSpace(answer), Remark: remark})
	}
	return transcript.Replies(replies)
}

// pending is what one reading has met and may need again.
type pending struct {
	// questions holds the arguments of the agent's questions, by their calls' ids.
	questions map[string]gjson.Result
	// inherited holds the prompts of a fork's parent, once they have been read.
	inherited []string
}

func reading(c *transcript.Conversation) *pending {
	if c.Scratch == nil {
		c.Scratch = &pending{questions: map[string]gjson.Result{}}
	}
	return c.Scratch.(*pending)
}
