package transcript

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/remora/remora/internal/memory"
)

// Message is one record of something said or done.
type Message struct {
	// ID is the host's name for the message, if it has one.
	ID string
	// Identity replaces ID in the key, where ID alone is not unique among all of a host's sessions.
	Identity string
	Time     time.Time
	Text     string
	// Via is for a prompt that was not simply typed.
	Via memory.Via
	// Calls are what the message set going, after its text.
	Calls []Call
}

// Conversation assembles turns from the messages that a Parser finds.
//
// In an exchange that has a name, keys come from that name, as PromptTurn and AnswerTurn give them.
// Otherwise they come from each message's ID.
type Conversation struct {
	State
	// Path is the file being read.
	Path string
	// Scratch is the Parser's own, for one reading. No cursor keeps it.
	Scratch any

	host string
	emit func(Entry) error
	err  error

	skipped      int
	firstSkipped string
	// fresh says that the current record can be read without those before it, given State.
	fresh bool

	// answer is held back because a later record may revise it.
	answer     *Message
	answerIsBy State
	// calls wait for the next words, and calledBy is the message that made the last of them.
	calls    []Call
	calledBy Message
	// keys and ids are those met in this exchange, and callCount is the number of its calls.
	keys, ids map[string]bool
	callCount int
	prompted  bool
	children  map[string]*Conversation
	trail
}

const (
	// maxRemembered bounds the memory that an endless exchange can take.
	maxRemembered = 50_000
	// More calls than this without a word become a turn of their own.
	maxCalls = 200
)

// Enter moves to the named exchange: a prompt and all that answers it. An empty name always begins a new one.
func (c *Conversation) Enter(exchange string) {
	if exchange != "" && exchange == c.Exchange {
		return
	}
	c.Flush()
	c.Exchange, c.fresh, c.prompted = strings.Clone(exchange), true, false
	c.keys, c.ids, c.callCount = nil, nil, 0
}

// Prompt records a message on the user's side.
func (c *Conversation) Prompt(m Message) {
	m.Text = strings.TrimSpace(m.Text)
	if m.Text == "" || c.ids[m.ID] {
		return
	}
	turn := PromptTurn(c.host, c.Session, c.Exchange, m.Text, Combine(m.Via, c.Run))
	if m.Via == memory.MidTurn {
		c.settle() // the work goes on
	} else {
		c.Flush()
	}
	remember(&c.ids, m.ID)
	switch {
	case c.Subagent || c.Muted:
	case m.Via == memory.Notice || m.Via == memory.Retry:
		// It only corrects a hook's copy. The exchange's key is left for a real prompt.
		turn.Key = cmp.Or(turn.Key, c.messageKey(m))
		turn.ID = cmp.Or(turn.ID, turn.Key)
		c.send(turn, m, c.State)
	default:
		c.prompted = true
		key := c.say(turn, m, c.State)
		if m.Via != memory.MidTurn {
			c.LastPrompt = key
		}
	}
}

// Combine gives a prompt's Via from its own and its conversation's.
func Combine(own, run memory.Via) memory.Via {
	if run.Ignored() {
		return run
	}
	return cmp.Or(own, run)
}

// Interject records words that are no message of their own, such as the person's reason
// for refusing a call, or the plan in the agent's call. They leave the exchange's keys as they are.
func (c *Conversation) Interject(role memory.Role, m Message) {
	turn := PromptTurn(c.host, c.Session, "", m.Text, Combine(m.Via, c.Run))
	if turn.Text == "" || c.Subagent || c.Muted {
		return
	}
	if role == memory.Assistant {
		turn.Role, turn.Author = role, memory.Agent
	}
	c.settle()
	turn.Key = memory.NewKey(c.host, "interjection", cmp.Or(m.Identity, m.ID, m.Time.String()), turn.Text)
	turn.ID = turn.Key
	c.send(turn, m, c.State)
}

// Answer records what the assistant said and did. A message with the ID of the one before replaces it.
func (c *Conversation) Answer(m Message) {
	m.Text = strings.TrimSpace(m.Text)
	if c.Muted || c.ids[m.ID] || m.Text == "" && len(m.Calls) == 0 {
		return
	}
	if c.answer != nil && (m.ID == "" || m.ID != c.answer.ID) {
		if c.Subagent && c.answerIsBy.Subagent {
			c.answer.Text = ""
		}
		c.settle()
		if len(c.calls) >= maxCalls && c.calls[len(c.calls)-1].answered || len(c.calls) >= 2*maxCalls {
			c.Flush()
		}
	}
	for i := range m.Calls {
		m.Calls[i].own(cmp.Or(c.Cwd, c.Dir))
	}
	c.answer, c.answerIsBy = &m, c.State
}

// Result records how the call with this id ended.
func (c *Conversation) Result(id string, outcome Outcome) {
	// Some models give every call the same id, so one that still waits comes first.
	awaits := func(call Call) bool { return call.ID == id && !call.answered }
	lists := [][]Call{c.calls}
	if c.answer != nil {
		lists = append(lists, c.answer.Calls)
		if slices.ContainsFunc(c.answer.Calls, awaits) {
			lists = lists[1:]
		}
	}
	for _, calls := range lists {
		for i := range calls {
			if calls[i].ID == id && id != "" && (!calls[i].answered || !slices.ContainsFunc(calls[i:], awaits)) {
				calls[i].End(outcome)
			}
		}
	}
}

// Silence records that the assistant chose to say nothing. Routine work that nobody asked for is then dropped.
func (c *Conversation) Silence() {
	c.settle()
	if !c.prompted {
		c.calls = nil
	}
}

// Flush emits all that is held back. Work that no words followed becomes a turn without text.
func (c *Conversation) Flush() {
	c.settle()
	if len(c.calls) > 0 {
		turn := AnswerTurn(c.host, c.answerIsBy.Session, "", "")
		turn.Key, turn.ID = c.workKey(), c.workKey()
		c.send(turn, c.calledBy, c.answerIsBy)
	}
}

// workKey is that of the waiting calls, as a turn without text. It stays the same while more are added.
func (c *Conversation) workKey() string {
	return memory.NewKey(c.host, "work", c.answerIsBy.LastPrompt, c.calls[0].ID)
}

// settle emits the answer that was held back, and queues its calls.
func (c *Conversation) settle() {
	if c.answer == nil {
		return
	}
	m, by := *c.answer, c.answerIsBy
	c.answer = nil
	remember(&c.ids, m.ID)
	if m.Text != "" {
		c.say(AnswerTurn(c.host, by.Session, by.Exchange, m.Text), m, by)
	}
	for _, call := range m.Calls {
		c.callCount++
		call.ID = cmp.Or(call.ID, memory.NewKey(by.Exchange, m.Identity, m.ID, by.LastPrompt, strconv.Itoa(c.callCount)))
		c.calls, c.calledBy = append(c.calls, call), Message{Time: m.Time}
	}
}

func (c *Conversation) messageKey(m Message) string {
	return memory.NewKey(c.host, "message", cmp.Or(m.Identity, m.ID, c.Session+m.Time.String()+m.Text))
}

// say emits a turn, under a key of its own if the exchange gives it none or has used that key already.
func (c *Conversation) say(turn memory.Turn, m Message, by State) (key string) {
	switch {
	case turn.Key == "":
		turn.Key = c.messageKey(m)
		turn.ID = cmp.Or(m.ID, turn.Key)
	case c.keys[turn.Key]:
		turn.Key = memory.NewKey(turn.Key, cmp.Or(m.ID, strconv.Itoa(len(c.keys))))
		turn.ID = cmp.Or(m.ID, turn.Key)
	}
	remember(&c.keys, turn.Key)
	c.send(turn, m, by)
	return turn.Key
}

func (c *Conversation) send(turn memory.Turn, m Message, by State) {
	// Copies, so that a short turn does not keep a long record alive.
	turn.Session, turn.ID, turn.Text = strings.Clone(turn.Session), strings.Clone(turn.ID), strings.Clone(turn.Text)
	turn.Time, turn.Branch = cmp.Or(m.Time, by.Time), by.Branch
	entry := Entry{Place: by.Place, Unprompted: !c.prompted}
	if turn.Role == memory.Assistant || turn.Interjected() {
		turn.Prompt = by.LastPrompt
	}
	if turn.Role == memory.Assistant && m.Via == "" {
		if by.Subagent {
			turn.Author = memory.Subagent
		}
		if by.Run.Ignored() {
			turn.Via = by.Run
		}
		if len(c.calls) > 0 && turn.Text != "" {
			entry.Replaces = c.workKey()
		}
		for _, call := range c.calls {
			turn.Calls = append(turn.Calls, call.ToolCall)
		}
		c.calls = nil
	}
	entry.Turn = turn
	c.add(turn.Key)
	c.Emit(entry)
}

func remember(set *map[string]bool, name string) {
	if *set == nil {
		*set = map[string]bool{}
	}
	if name != "" && len(*set) < maxRemembered {
		(*set)[strings.Clone(name)] = true
	}
}

// Emit passes on a turn that needs no assembling.
func (c *Conversation) Emit(entry Entry) {
	if c.err == nil {
		c.err = c.emit(entry)
	}
}

// Skip counts a record that could not be read.
func (c *Conversation) Skip(where string, cause error) {
	c.skipped++
	if c.skipped == 1 {
		c.firstSkipped = where + ": " + cause.Error()
	}
}

// Stopped reports that the caller of Read wants no more turns.
func (c *Conversation) Stopped() bool {
	return c.err != nil
}
