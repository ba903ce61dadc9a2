package opencode

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/text/lazy"
	"github.com/remora/remora/internal/transcript"
)

// message is one of the person's or the model's, with its parts in order.
type message struct {
	id    string
	info  gjson.Result
	parts []gjson.Result
}

func (m message) isPrompt() bool { return m.info.Get("role").Str == "user" && typed(m.parts, "") != "" }

// runOf knows a session of `opencode run` by its having nobody to ask.
func runOf(permissions gjson.Result) memory.Via {
	if permissions.Get(`#(permission=="question").action`).Str == "deny" {
		return memory.Headless
	}
	return ""
}

// typed returns what the person wrote of a prompt's parts.
func typed(parts []gjson.Result, run memory.Via) string {
	var texts []string
	for _, part := range parts {
		if part.Get("type").Str == "text" && !part.Get("synthetic").Bool() && !part.Get("ignored").Bool() {
			texts = append(texts, cmp.Or(part.Get("metadata.remora.typed").Str, part.Get("text").Str))
		}
	}
	text := strings.TrimSpace(strings.Join(texts, "\n"))
	if run == memory.Headless {
		if found := quotedArgument().FindStringSubmatch(text); found != nil {
			return strings.ReplaceAll(found[1], `\"`, `"`) + found[2]
		}
	}
	return text
}

// quotedArgument matches the quotes that `opencode run` puts round its argument, and what was piped in.
var quotedArgument = lazy.Regexp(`(?s)^"((?:[^"]|\\")*)"(\n.*)?$`)

func parseMessage(c *transcript.Conversation, m message) {
	created := m.info.Get("time.created")
	// A fork gives its copies new ids, and keeps their times.
	said := func(id, text string) transcript.Message {
		return transcript.Message{ID: id, Identity: created.Raw + text, Time: transcript.Time(created), Text: text}
	}
	if m.isPrompt() {
		prompt := said(m.id, typed(m.parts, c.Run))
		prompt.Via = transcript.ViaOf(prompt.Text)
		c.Enter("")
		c.Prompt(prompt)
	}
	if m.info.Get("role").Str != "assistant" || m.info.Get("summary").Bool() {
		return
	}
	var texts []string
	var calls []gjson.Result
	for _, part := range m.parts {
		switch kind := part.Get("type").Str; {
		case kind == "text" && !part.Get("synthetic").Bool():
			texts = append(texts, part.Get("text").Str)
		case kind == "tool":
			calls = append(calls, part)
		}
	}
	answer := said(m.id, strings.Join(texts, "\n"))
	for _, call := range calls {
		answer.Calls = append(answer.Calls, transcript.Calls(call.Get("callID").Str, call.Get("tool").Str, argumentsOf(call))...)
	}
	c.Answer(answer)
	for _, call := range calls {
		parseResult(c, said("", call.Get("callID").Str), call)
	}
}

// argumentsOf returns none for a tool that is not OpenCode's own. Nothing in its name marks an MCP tool.
func argumentsOf(call gjson.Result) gjson.Result {
	if slices.Contains([]string{"bash", "read", "edit", "multiedit", "write", "patch", "apply_patch"}, call.Get("tool").Str) {
		return call.Get("state.input")
	}
	return gjson.Result{}
}

func parseResult(c *transcript.Conversation, words transcript.Message, call gjson.Result) {
	state := call.Get("state")
	status, failure := state.Get("status").Str, state.Get("error").Str
	if status != "completed" && status != "error" {
		return
	}
	rejected := strings.HasPrefix(failure, "The user rejected permission")
	c.Result(call.Get("callID").Str, transcript.Outcome{Failed: status == "error" || state.Get("metadata.exit").Int() != 0, Refused: rejected, Output: cmp.Or(failure, state.Get("output").Str)})
	if rejected {
		_, words.Text, _ = strings.Cut(failure, " with the following feedback: ")
		words.Via = memory.Refusal
		c.Interject(memory.User, words)
	}
	if call.Get("tool").Str == "question" {
		words.Text, words.Via = readAnswers(state.Get("input.questions").Array(), state.Get("metadata.answers").Array()), memory.Answer
		c.Interject(memory.User, words)
	}
}

func readAnswers(questions, answers []gjson.Result) string {
	var replies []transcript.Reply
	for i, question := range questions[:min(len(questions), len(answers))] {
		var chosen []string
		for _, answer := range answers[i].Array() {
			chosen = append(chosen, answer.Str)
		}
		replies = append(replies, transcript.Reply{Question: question.Get("question").Str, Options: question.Get("options"), Answer: strings.Join(chosen, ", ")})
	}
	return transcript.Replies(replies)
}
