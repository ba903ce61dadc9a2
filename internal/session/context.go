package session

import (
	"cmp"
	"time"

	"github.com/remora/remora/internal/recall"
	"github.com/remora/remora/internal/system/disk"
	"github.com/remora/remora/internal/system/state"
)

// Contexts remembers what each session's context holds. It is safe for concurrent use.
type Contexts struct{ State state.Dir }

// Context is what an agent has been given.
type Context struct {
	recall.Audience
	// Hooked says that hooks serve the session, so the proxy need not.
	Hooked bool
	// Opened says that it has been given a brief, and has not been compacted since.
	Opened bool
	// Ended says that it is over, until it is resumed.
	Ended bool
	// Dir is the folder that it began in, and LastPrompt the WordsKey of its last prompt that had no key.
	Dir, LastPrompt string

	path string
	// atTool marks what is shown from now on as following a tool call, and shownAtTools is all that did.
	// That may have gone to a subagent instead, so it can be shown again once one has returned.
	atTool       bool
	shownAtTools []int64
}

// answered is Context.LastPrompt once the agent has stopped.
const answered = "answered"

type contextLine struct {
	Shown      []int64   `json:"shown"`
	AtTool     bool      `json:"at_tool,omitempty"`
	Returned   bool      `json:"returned,omitempty"`
	Compacted  time.Time `json:"compacted,omitzero"`
	Hooked     bool      `json:"hooked,omitempty"`
	Opened     bool      `json:"opened,omitempty"`
	Ended      *bool     `json:"ended,omitempty"`
	Dir        string    `json:"dir,omitempty"`
	LastPrompt string    `json:"last_prompt,omitempty"`
}

// Load returns a session's. One that cannot be read counts as new.
func (all Contexts) Load(session string) *Context {
	c := &Context{Audience: recall.Audience{Session: session, Shown: map[int64]bool{}}, path: all.State.Keyed("sessions", session)}
	records, _ := state.Read[contextLine](c.path)
	for _, record := range records {
		c.apply(record)
	}
	return c
}

// Expire forgets sessions that have been quiet for longer than hosts keep them.
func (all Contexts) Expire() error { return state.Expire(all.State.Path("sessions"), 60*24*time.Hour) }

func (c *Context) apply(line contextLine) {
	for _, digest := range line.Shown {
		c.Shown[digest] = true
	}
	if line.AtTool {
		c.shownAtTools = append(c.shownAtTools, line.Shown...)
	}
	if line.Returned {
		for _, digest := range c.shownAtTools {
			delete(c.Shown, digest)
		}
		c.shownAtTools = nil
	}
	c.Hooked, c.Opened, c.Compacted = c.Hooked || line.Hooked, c.Opened || line.Opened, cmp.Or(line.Compacted, c.Compacted)
	c.Ended = *cmp.Or(line.Ended, &c.Ended)
	c.Dir, c.LastPrompt = cmp.Or(line.Dir, c.Dir), cmp.Or(line.LastPrompt, c.LastPrompt)
}

func (c *Context) append(line contextLine) error {
	if c.apply(line); c.path == "" { // it is only rehearsed
		return nil
	}
	return disk.AppendUnsynced(c.path, state.Lines(line))
}

// occasion says which brief is due, where a host gives no notice of that but its next prompt.
func (c *Context) occasion() recall.Occasion {
	switch {
	case !c.Compacted.IsZero() && !c.Opened:
		return recall.Compacted
	case c.Opened:
		return recall.Resumed
	}
	return recall.NewSession
}

// begin records where the session began, unless that is known.
func (c *Context) begin(dir string) error {
	if c.Dir != "" || c.Session == "" {
		return nil
	}
	return c.append(contextLine{Dir: disk.RealPath(dir)})
}

// end records whether the session is over.
func (c *Context) end(ended bool) error {
	if c.Ended == ended || c.Session == "" {
		return nil
	}
	return c.append(contextLine{Ended: &ended})
}

// show records that texts are now in the context.
func (c *Context) show(digests ...int64) error {
	if len(digests) == 0 {
		return nil
	}
	return c.append(contextLine{Shown: digests, AtTool: c.atTool})
}

// mark sets those of the two that are true.
func (c *Context) mark(hooked, opened bool) error {
	if (c.Hooked || !hooked) && (c.Opened || !opened) {
		return nil
	}
	return c.append(contextLine{Hooked: hooked, Opened: opened})
}

// compact records that the context has been cut down, so that anything may be shown again.
func (c *Context) compact(now time.Time) error {
	c.Compacted, c.Opened = now.UTC(), false
	return c.resetShown()
}

// resetShown is compact for a context that still has the conversation itself.
func (c *Context) resetShown() error {
	clear(c.Shown)
	return state.Put(c.path, contextLine{Compacted: c.Compacted, Hooked: c.Hooked, Opened: c.Opened, Dir: c.Dir, LastPrompt: c.LastPrompt})
}
