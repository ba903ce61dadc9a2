package transcript

import (
	"time"

	"github.com/remora/remora/internal/memory"
)

// State is all that a Parser may remember from one exchange to the next.
type State struct {
	Session string `json:"session,omitempty"`
	Place
	// Exchange is set by Conversation.Enter.
	Exchange string `json:"exchange,omitempty"`
	// Branch is the one that is checked out at this point.
	Branch string `json:"branch,omitempty"`
	// Time stands in for that of a message that has none.
	Time time.Time `json:"time,omitzero"`
	// Subagent drops prompts, which come from the parent agent, and all but the final answer.
	Subagent bool `json:"subagent,omitempty"`
	// Muted drops everything, for an agent that the host runs for its own ends.
	Muted bool `json:"muted,omitempty"`
	// Run is how the whole conversation came about, if it is not a person's at a terminal.
	Run memory.Via `json:"run,omitempty"`
	// LastPrompt is the key of the prompt that is being answered.
	LastPrompt string `json:"prompt,omitempty"`
	// LastRecord is the id of the record before, in a format whose records name their parents.
	LastRecord string `json:"record,omitempty"`
	// Memo and Count are the Parser's own.
	Memo  string `json:"memo,omitempty"`
	Count int    `json:"count,omitempty"`
}

// Place is what a source says about where a conversation belongs. Any of it may be unknown.
type Place struct {
	// Dir is the folder that it began in, and DirHash the SHA-256 of that, in hex.
	Dir     string `json:"dir,omitempty"`
	DirHash string `json:"dir_hash,omitempty"`
	// Origin is its repository's address.
	Origin string `json:"origin,omitempty"`
	// Project is the source's own name for the project.
	Project string `json:"project,omitempty"`
	// Cwd is where the agent's shell has got to.
	Cwd string `json:"cwd,omitempty"`
}
