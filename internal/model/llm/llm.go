// Package llm talks to language models: Anthropic's Messages, OpenAI's Chat Completions and
// the servers that copy it, and the programs Claude Code, Codex and Gemini CLI.
package llm

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
)

// The roles of a Message.
const (
	User      = "user"
	Assistant = "assistant"
)

// thinkingTokens are added to a request's limit, because servers count a model's thinking against it.
const thinkingTokens = 8192

// Request is one call of a model.
type Request struct {
	System   string
	Messages []Message
	Tools    []Tool
	// MustAnswer forbids tool calls. Tools stay declared, so caches and reasoning stay valid.
	MustAnswer bool
	// Schema is a JSON Schema for the reply. It is put to the model in words, and enforced by servers
	// that are known to be able to, so the caller still checks the reply.
	Schema json.RawMessage
	// MaxTokens is the room that the reply needs, 4,096 by default. It may also use what its thinking leaves over.
	MaxTokens int
	// Cache asks the provider to keep the system prompt and the conversation for the next call.
	Cache bool
	// OnText, if set, gets the reply's text as it arrives.
	OnText func(string)
}

// Message is one turn. Pass a Response's Message back as it is: it also holds the model's reasoning,
// which is valid only while the system prompt, the tools and every earlier message are unchanged.
type Message struct {
	Role string
	Text string
	// Calls are the assistant's, and Results the user's answers to all of them, in the next message.
	Calls   []ToolCall
	Results []ToolResult
	// Cache marks the end of a prefix that other conversations share. The last two marks count.
	Cache bool

	blocks    []block
	reasoning string
	// extras hold, by call, what the server attached to it and wants back.
	extras map[string]json.RawMessage
}

// Tool is a function that the model may call.
type Tool struct {
	Name        string
	Description string
	// Schema is the JSON Schema of its input, an object.
	Schema json.RawMessage
}

// ToolCall is the model's request to run a Tool. Input is always a JSON object, empty if the model garbled it.
type ToolCall struct {
	ID    string
	Name  string
	Input json.RawMessage
}

// ToolResult answers the ToolCall with the same ID.
type ToolResult struct {
	ID     string
	Text   string
	Failed bool
}

// Stop is why a reply ended.
type Stop string

// The values of Stop.
const (
	Finished    Stop = "finished"
	CalledTools Stop = "called tools"
	CutOff      Stop = "cut off"
	Refused     Stop = "refused"
)

// Response is a model's reply.
type Response struct {
	Message
	Stop  Stop
	Usage Usage
}

// Errors that callers tell apart.
var (
	// ErrIncomplete is wrapped by the error of Response.Whole.
	ErrIncomplete = errors.New("the model gave no whole answer")
	// ErrTooLong matches a server's complaint that a request does not fit the model's window.
	ErrTooLong = errors.New("the request does not fit the model's window")
	// ErrNoTools means that the provider cannot call tools: see Client.CallsTools.
	ErrNoTools = errors.New("this provider cannot call tools")
)

// Whole returns an error if the reply was cut off or refused.
func (r Response) Whole() error {
	if r.Stop == CutOff && r.Text == "" && len(r.Calls) == 0 {
		return fmt.Errorf("%w: it was cut off while it was still thinking; set a model.name that thinks less", ErrIncomplete)
	}
	if r.Stop == CutOff || r.Stop == Refused {
		return fmt.Errorf("%w: its reply was %s", ErrIncomplete, r.Stop)
	}
	return nil
}

// Decode reads the JSON of a reply, around which a model may have put its thoughts, a fence or a courtesy.
func Decode(text string, into any) error {
	if _, after, thought := strings.Cut(text, "</think>"); thought && strings.HasPrefix(strings.TrimSpace(text), "<think>") {
		text = after
	}
	start := strings.IndexByte(text, '{')
	if start < 0 || json.NewDecoder(strings.NewReader(text[start:])).Decode(into) != nil {
		return errors.New("it is not the JSON that was asked for")
	}
	return nil
}

// Usage counts tokens. Input leaves out those read from or written to the provider's cache.
type Usage struct {
	Input      int `json:"input"`
	Output     int `json:"output"`
	CacheRead  int `json:"cache_read"`
	CacheWrite int `json:"cache_write"`
}

// Add returns the sum of two counts.
func (u Usage) Add(v Usage) Usage {
	return Usage{u.Input + v.Input, u.Output + v.Output, u.CacheRead + v.CacheRead, u.CacheWrite + v.CacheWrite}
}

// Charged is what counts against a daily limit. A token read from a cache counts a tenth, much as it is billed.
func (u Usage) Charged() int { return u.Input + u.Output + u.CacheWrite + u.CacheRead/10 }

// Tokens estimates a text's tokens, on the high side: three letters, or one Chinese character, are three bytes.
func Tokens(text string) int { return (len(text) + 2) / 3 }

// Tokens estimates the message's tokens.
func (m Message) Tokens() int {
	const framing = 4
	count := framing + Tokens(m.Text)
	for _, call := range m.Calls {
		count += framing + Tokens(string(call.Input))
	}
	for _, result := range m.Results {
		count += framing + Tokens(result.Text)
	}
	return count
}

// Tokens estimates the request's input tokens.
func (r Request) Tokens() int {
	count := Tokens(r.System)
	for _, tool := range r.Tools {
		count += Tokens(tool.Name + tool.Description + string(tool.Schema))
	}
	for _, message := range r.Messages {
		count += message.Tokens()
	}
	return count
}

// input reads the arguments of a tool call.
func input(text string) json.RawMessage {
	var fields map[string]json.RawMessage
	if json.Unmarshal([]byte(text), &fields) != nil || fields == nil {
		text = "{}"
	}
	return json.RawMessage(text)
}

// object is a JSON object on its way to a server.
type object = map[string]any
