package gemini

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

// transcripts is the format of the Gemini CLI's chats, as JSONL or as the older single document.
// Turns are keyed by message id, which no hook is told.
func transcripts() transcript.Format {
	return transcript.OneOf{
		transcript.Document{Name: name, Recognise: isChatDocument, Start: startChat, Records: "messages", Parse: parseChatRecord},
		transcript.Lines{Name: name, Recognise: isChatLine, Start: startChat, Parse: parseChatRecord},
	}
}

// transcriptPaths returns the existing folders where the Gemini CLI keeps conversations.
func transcriptPaths(env host.Env) []string {
	return transcript.ExistingInEach(filepath.Join(dir(env), "tmp"), "chats")
}

func isHeader(record gjson.Result) bool {
	return record.Get("sessionId").Exists() && record.Get("projectHash").Exists()
}

func isChatDocument(head gjson.Result) bool {
	return isHeader(head) && head.Get("messages").IsArray()
}

func isChatLine(_ string, line gjson.Result) bool {
	kind := line.Get("type").Str
	return isHeader(line) || line.Get("$set.lastUpdated").Exists() || kind == "gemini" && line.Get("id").Exists()
}

// startChat finds the working folder. Chats lie in <project>/chats, those of subagents one folder
// deeper under their parent's session, and <project>/.project_root holds the path.
func startChat(path string) transcript.State {
	name := filepath.Base(path)
	state := transcript.State{Session: strings.TrimSuffix(name, filepath.Ext(name))}
	chats := transcript.Folder(path)
	if filepath.Base(chats) != "chats" {
		chats = filepath.Dir(chats)
	}
	if root, err := disk.ReadFile(filepath.Join(filepath.Dir(chats), ".project_root")); err == nil {
		state.Dir = strings.TrimSpace(string(root))
	}
	return state
}

// begun is State.Memo once the file has held something that was said.
const begun = "begun"

func parseChatRecord(c *transcript.Conversation, record gjson.Result) error {
	switch {
	case record.Get("id").Exists():
		return parseMessage(c, record)
	case record.Get("$set").Exists():
		// Later lists restate the chat after a resume or a compression, at times under new ids.
		if c.Memo != begun {
			for _, message := range record.Get("$set.messages").Array() {
				if err := parseMessage(c, message); err != nil {
					return err
				}
			}
		}
	case isHeader(record):
		c.Session, c.Subagent = record.Get("sessionId").Str, record.Get("kind").Str == "subagent"
		c.DirHash = record.Get("projectHash").Str
		if parent := filepath.Base(transcript.Folder(c.Path)); c.Subagent && parent != "chats" {
			c.Session = parent
		}
	case record.Get("$rewindTo").Exists():
		c.RewindTo(record.Get("$rewindTo").Str)
	case !record.Get("$patch").Exists():
		return transcript.ErrUnknownRecord
	}
	return nil
}

func parseMessage(c *transcript.Conversation, message gjson.Result) error {
	m := transcript.Message{ID: message.Get("id").Str, Time: transcript.Time(message.Get("timestamp"))}
	switch message.Get("type").Str {
	case "user":
		// displayContent is the prompt before commands and files were expanded into it.
		m.Text = cleanPrompt(cmp.Or(partsText(message.Get("displayContent")), partsText(message.Get("content"))))
		if m.Text != "" {
			m.Via = transcript.ViaOf(m.Text)
			c.Enter("")
			c.Mark(m.ID)
			c.Prompt(m)
			c.Memo = begun
		}
	case "gemini":
		m.Text = partsText(message.Get("content"))
		if m.Text == acknowledgement {
			return nil
		}
		parseAnswer(c, m, message.Get("toolCalls").Array())
	case "info", "warning", "error":
	default:
		return transcript.ErrUnknownRecord
	}
	return nil
}

func parseAnswer(c *transcript.Conversation, m transcript.Message, calls []gjson.Result) {
	for _, call := range calls {
		m.Calls = append(m.Calls, transcript.Calls(call.Get("id").Str, call.Get("name").Str, call.Get("args"))...)
	}
	c.Answer(m)
	for _, call := range calls {
		id, response := call.Get("id").Str, call.Get("result.0.functionResponse.response")
		outcome := readResult(call.Get("name").Str, response.Get("output").Str, response.Get("error").Str)
		outcome.Failed, outcome.Refused = outcome.Failed || call.Get("status").Str == "error", call.Get("status").Str == "cancelled"
		if response.Exists() || outcome.Failed || outcome.Refused {
			c.Result(id, outcome)
		}
		words := transcript.Message{ID: id, Time: m.Time}
		switch call.Get("name").Str {
		case "ask_user":
			words.Text, words.Via = readAnswers(call.Get("args"), gjson.Parse(outcome.Output)), memory.Answer
		case "exit_plan_mode":
			_, words.Text, _ = strings.Cut(outcome.Output, "Plan rejected. User feedback: ")
			words.Text, _, _ = strings.Cut(words.Text, "\n\nThe plan is stored at")
			words.Via = memory.Refusal
		}
		c.Interject(memory.User, words)
	}
}

var exitLine = lazy.Regexp(`(?m)^Exit Code: -?[1-9]`)

// readResult knows that a command which exits with an error counts as a success of its tool.
func readResult(tool, output, failure string) transcript.Outcome {
	output = transcript.StripTags(output, "hook_context")
	return transcript.Outcome{Failed: failure != "" || tool == shellTool && exitLine().MatchString(output), Output: cmp.Or(failure, output)}
}

func readAnswers(asked, output gjson.Result) string {
	var replies []transcript.Reply
	for i, question := range asked.Get("questions").Array() {
		replies = append(replies, transcript.Reply{Question: question.Get("question").Str, Options: question.Get("options"), Answer: output.Get("answers").Map()[strconv.Itoa(i)].Str})
	}
	return transcript.Replies(replies)
}

// partsText joins the text of a string, a part or a list of parts, leaving out thoughts.
func partsText(content gjson.Result) string {
	var texts []string
	for _, part := range content.Array() {
		if text := cmp.Or(part.Str, part.Get("text").Str); text != "" && !part.Get("thought").Bool() {
			texts = append(texts, text)
		}
	}
	return strings.Join(texts, "\n")
}

// cleanPrompt returns what the person typed, if anything, of a prompt in a chat or in a hook's payload.
func cleanPrompt(text string) string {
	text = transcript.StripTags(text, "hook_context", "session_context", "system_note", "state_snapshot")
	text, _, _ = strings.Cut(text, "--- Content from referenced files ---")
	if transcript.HasPrefix(text, "System: Please continue.", "System: Potential loop detected", "This is the Gemini CLI. We are setting up",
		"Here is the user's editor context", "Here is a summary of changes in the user's editor context",
		"I ran the following shell command:") {
		return ""
	}
	return strings.TrimSpace(text)
}
