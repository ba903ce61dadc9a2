package host

import (
	"net/http"

	"github.com/tidwall/gjson"
)

// Caller is what a request to a model reveals of the agent that made it.
type Caller struct {
	Host string
	// Session and Exchange are the names that its hooks and transcript use, if the request tells them.
	Session, Exchange string
	// Aside marks a request that is not the person's conversation: a title, a summary, a subagent.
	Aside bool
	// Prompt returns what the person typed of one text in a user's message, and Answer what was said to them.
	Prompt, Answer func(string) string
	// Command opens a text that the agent follows with its own expansion. Interruption opens one
	// that it puts between a prompt or a tool's result and the next prompt, in the same message.
	Command, Interruption []string
}

// Recognizer knows one agent's requests.
type Recognizer func(header http.Header, body gjson.Result) (Caller, bool)
