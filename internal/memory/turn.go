package memory

import (
	"slices"
	"strings"
	"time"

	"github.com/remora/remora/internal/system/ident"
	"github.com/remora/remora/internal/text/echo"
)

// Role is the side of a conversation that a turn is on.
type Role string

// The two roles that are kept. Tool output and system text never are.
const (
	User      Role = "user"
	Assistant Role = "assistant"
)

// Author says who wrote a turn. Only the person's words carry the person's authority.
type Author string

// The authors.
const (
	Person   Author = "person"
	Program  Author = "program"
	Agent    Author = "agent"
	Subagent Author = "subagent"
	// Stranger is someone other than the owner of the memory, as in a group chat.
	Stranger Author = "stranger"
)

// Via says how a turn came about. It is empty for a typed prompt and an ordinary answer.
type Via string

// How the person's words arrive.
const (
	// Headless is a prompt on a command line or through the proxy, which a script may have sent.
	Headless Via = "headless"
	// MidTurn is typed while the agent works, Answer is given to its question, and Refusal is the reason for refusing its call.
	MidTurn Via = "mid-turn"
	Answer  Via = "answer"
	Refusal Via = "refusal"
)

// How a program's do.
const (
	// Plan is the agent's own, as it proposes it or as it is handed back to be carried out.
	Plan      Via = "plan"
	Scheduled Via = "scheduled"
	// Template is the fixed text of a button, or of a script that drives the agent.
	Template Via = "template"
	// Notice tells the agent of a task or a teammate, and Retry is a hook's demand that it go on.
	Notice Via = "notice"
	Retry  Via = "retry"
)

// These mark both sides of a conversation that is not the owner's.
const (
	// Embedded is an application's, through an agent's SDK, and Observer that of a tool which watches sessions.
	Embedded Via = "embedded"
	Observer Via = "observer"
	Group    Via = "group"
)

// Ignored reports whether memory has no use for what came about in this way.
func (v Via) Ignored() bool {
	return v == Notice || v == Retry || v == Embedded || v == Observer || v == Group
}

// Turn is one thing said, with the work that led up to it.
type Turn struct {
	// Key tells turns apart. Meeting a turn again, live or in a copy of its transcript, gives the same key.
	Key     string `json:"key"`
	Host    string `json:"host,omitempty"`
	Session string `json:"session"`
	// ID is the turn's name in its transcript.
	ID string `json:"id"`
	// Prompt is the key of the prompt that this follows, if it is not one itself and that is known.
	Prompt  string    `json:"prompt,omitempty"`
	Role    Role      `json:"role"`
	Author  Author    `json:"author"`
	Via     Via       `json:"via,omitempty"`
	Speaker string    `json:"speaker,omitempty"`
	Time    time.Time `json:"time,omitzero"`
	// Checkout is the top of the worktree that the agent was in, and Branch what that had checked out.
	Checkout string `json:"checkout,omitempty"`
	Branch   string `json:"branch,omitempty"`
	// Text is empty only for work that was never followed by words.
	Text  string     `json:"text"`
	Calls []ToolCall `json:"calls,omitempty"`
	// Guessed marks a turn from format 1, whose author was taken from its role and whose calls have no order or outcome.
	Guessed bool `json:"guessed,omitempty"`
}

// ToolCall is one thing that an agent did. Its paths start at the top of the checkout, if they lie in it.
type ToolCall struct {
	// Tool is the host's name for it.
	Tool string `json:"tool,omitempty"`
	// Command was run in Dir, which is empty for the top.
	Command string `json:"command,omitempty"`
	Dir     string `json:"dir,omitempty"`
	// Unsandboxed means that the agent asked to run it outside its host's sandbox.
	Unsandboxed bool `json:"unsandboxed,omitempty"`
	// File was read or, if Wrote is set, changed.
	File  string `json:"file,omitempty"`
	Wrote bool   `json:"wrote,omitempty"`
	// Error holds the telling lines of a call that failed.
	Failed bool   `json:"failed,omitempty"`
	Error  string `json:"error,omitempty"`
	// Made is the id of the commit, or the address of the pull request, that a command made.
	Made string `json:"made,omitempty"`
}

// Refused is the Error of a call that was not allowed to run.
const Refused = "refused"

// KeyLength is long enough that a million turns do not collide.
const KeyLength = 12

// NewKey derives a turn's key from whatever identifies it.
func NewKey(parts ...string) string {
	return ident.Derive(KeyLength, parts...)
}

// Source names the turn as a note's front matter does.
func (t Turn) Source() string {
	return strings.TrimSuffix(t.Host+"/"+t.Session+"#"+t.ID, "#")
}

// ByPerson reports whether the turn is the user's own words to an agent. A plain
// transcript is anybody's conversation, so nothing in it is.
func (t Turn) ByPerson() bool { return t.Author == Person && t.Host != "" }

// Interjected reports whether the turn is words that the person put in while the agent was at work.
func (t Turn) Interjected() bool { return t.Via == MidTurn || t.Via == Answer || t.Via == Refusal }

// Ignored reports whether memory has no use for the turn. It is not stored or, if it was before that was known, never found.
func (t Turn) Ignored() bool { return t.Via.Ignored() }

// Commands returns those of its calls, without repeats.
func (t Turn) Commands() []string { return t.distinct(func(c ToolCall) string { return c.Command }) }

// Files returns those of its calls, without repeats.
func (t Turn) Files() []string { return t.distinct(func(c ToolCall) string { return c.File }) }

func (t Turn) distinct(field func(ToolCall) string) (values []string) {
	for _, call := range t.Calls {
		if value := field(call); value != "" && !slices.Contains(values, value) {
			values = append(values, value)
		}
	}
	return values
}

// Reworded returns the turn with change applied to each of the texts that can repeat what someone said.
func (t Turn) Reworded(change func(string) string) Turn {
	t.Text, t.Calls = change(t.Text), slices.Clone(t.Calls)
	for i := range t.Calls {
		call := &t.Calls[i]
		call.Command, call.Error = change(call.Command), change(call.Error)
	}
	return t
}

// Wording returns those texts, in order.
func (t Turn) Wording() []string {
	texts := []string{t.Text}
	for _, call := range t.Calls {
		texts = append(texts, call.Command, call.Error)
	}
	return texts
}

// Struck reports whether a deletion has taken sentences out of the turn.
func (t Turn) Struck() bool {
	return slices.ContainsFunc(t.Wording(), func(text string) bool { return strings.Contains(text, echo.Mark) })
}
