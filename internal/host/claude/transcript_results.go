package claude

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/text/lazy"
	"github.com/remora/remora/internal/transcript"
)

// parseResults records how calls ended, and the person's words that come back as their results.
func parseResults(c *transcript.Conversation, line gjson.Result) {
	for _, result := range line.Get("message.content").Array() {
		if result.Get("type").Str != "tool_result" {
			continue
		}
		m := locate(c, line)
		m.ID = result.Get("tool_use_id").Str
		output, failed := transcript.Text(result.Get("content")), result.Get("is_error").Bool()
		refused := failed && transcript.HasPrefix(output, "The user doesn't want to", "Permission to use ", "Permission for this ", "[Request interrupted by user")
		c.Result(m.ID, transcript.Outcome{Failed: failed, Refused: refused, Output: output})
		switch {
		case refused:
			_, reason, _ := strings.Cut(output, "the user said:\n")
			reason, _, _ = strings.Cut(reason, "\n\nNote: The user's next message")
			if !strings.HasPrefix(reason, "The user wants to clarify") {
				m.Text, m.Via = transcript.StripTags(reason, "system-reminder"), memory.Refusal
			}
		case !failed && reading(c).questions[m.ID] != "":
			// Only in the result of its own question: any web page could hold the same words.
			m.Text, m.Via = readAnswers(gjson.Parse(reading(c).questions[m.ID]), line.Get("toolUseResult"), output), memory.Answer
		}
		c.Interject(memory.User, m)
	}
}

// readAnswers pairs the agent's questions with what the person answered.
func readAnswers(asked, result gjson.Result, output string) string {
	var answers []transcript.Reply
	numbered, isNumbered := strings.CutPrefix(output, "User responses:\n")
	for i, question := range asked.Get("questions").Array() {
		reply := transcript.Reply{Question: question.Get("question").Str, Options: question.Get("options")}
		key := gjson.Escape(reply.Question)
		switch {
		case result.Get("answers").IsObject():
			reply.Answer = strings.TrimPrefix(result.Get("answers."+key).Str, "(notes only)")
			reply.Remark = result.Get("annotations." + key + ".notes").Str
		case isNumbered:
			_, rest, _ := strings.Cut("\n"+numbered, fmt.Sprintf("\n%d. ", i+1))
			reply.Answer, _, _ = strings.Cut(rest, fmt.Sprintf("\n%d. ", i+2))
		default:
			_, rest, _ := strings.Cut(output, `"`+reply.Question+`"="`)
			if end := answerEnd().FindStringIndex(rest); end != nil {
				reply.Answer = rest[:end[0]]
			}
		}
		answers = append(answers, reply)
	}
	return transcript.Replies(answers)
}

var answerEnd = lazy.Regexp(`"(, "|\. You can now|\. Read the answers| user notes:| selected preview:|$)`)

// parseQueueLine finds a prompt that was handed to the agent in mid-turn and has no other record.
// Whether it has one is known only at the agent's next message.
func parseQueueLine(c *transcript.Conversation, line gjson.Result) {
	r, content := reading(c), transcript.Text(line.Get("content"))
	switch operation := line.Get("operation").Str; {
	case operation == "enqueue":
		text, via := readPrompt(content)
		if via != "" {
			text = ""
		}
		r.queued = append(r.queued, transcript.Message{Text: strings.Clone(text), Via: memory.MidTurn, Time: transcript.Time(line.Get("timestamp"))})
	case operation == "popAll":
		r.queued = nil
	case len(r.queued) > 0:
		text, _ := readPrompt(content)
		at := max(0, slices.IndexFunc(r.queued, func(m transcript.Message) bool { return m.Text == text && content != "" }))
		if operation == "remove" {
			r.handedOver = append(r.handedOver, r.queued[at])
		}
		r.queued = slices.Delete(r.queued, at, at+1)
	}
}

// pending is what one reading has met and not yet settled.
type pending struct {
	queued, handedOver []transcript.Message
	// questions holds the arguments of the agent's questions, by their calls' ids.
	questions map[string]string
}

func reading(c *transcript.Conversation) *pending {
	if c.Scratch == nil {
		c.Scratch = &pending{questions: map[string]string{}}
	}
	return c.Scratch.(*pending)
}

// recorded drops a queued prompt that has turned up in a record of its own.
func (p *pending) recorded(text string) {
	same := func(m transcript.Message) bool { return m.Text != "" && strings.Contains(text, m.Text) }
	p.handedOver = slices.DeleteFunc(p.handedOver, same)
	for i := range p.queued {
		if same(p.queued[i]) {
			p.queued[i].Text = ""
		}
	}
}
