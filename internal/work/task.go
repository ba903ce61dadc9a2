// Package work reads history as tasks: what the person wanted, how it ended, and what was changed.
// Nothing is stored, so a task can never outlive the turns that it is made of.
package work

import (
	"cmp"
	"slices"

	"github.com/remora/remora/internal/store"
	"github.com/remora/remora/internal/store/index"
	"github.com/remora/remora/internal/text/analyze"
)

// Task is a run of exchanges on one subject.
type Task struct {
	// Exchanges are in order, and there is at least one.
	Exchanges []*Exchange

	// goal is kept once it has been found.
	goal *store.Record
}

// Exchange is a prompt and all that the agent did about it.
type Exchange struct {
	// Prompt is nil where a sitting begins with the agent's words.
	Prompt *store.Record
	// Conclusion is what the agent reported, or nil if it only narrated or acknowledged.
	Conclusion *store.Record
	// Acted means that the agent did more than acknowledge the prompt.
	Acted bool

	// replies are read only when they are needed, since they are most of history.
	replies []index.Item
	// lower is kept by lowered.
	lower string
}

// Goal returns the prompt that says what the task is for, or its first turn if none does.
func (t *Task) Goal() store.Record {
	const fewestTerms = 3 // "go on" and "/clear" say nothing
	if t.goal == nil {
		at := slices.IndexFunc(t.Exchanges, func(x *Exchange) bool {
			return x.Prompt != nil && len(analyze.Terms(analyze.Clip(x.Prompt.Text, 200))) >= fewestTerms
		})
		t.goal = t.Exchanges[max(0, at)].first()
	}
	return *t.goal
}

// ID is that of its goal.
func (t *Task) ID() string { return t.Goal().ID }

// Last returns the latest of its prompts and conclusions.
func (t *Task) Last() store.Record { return *t.Exchanges[len(t.Exchanges)-1].last() }

// Branch returns the one that it ended on.
func (t *Task) Branch() string { return t.Last().Turn.Branch }

// Answered reports whether an agent took part in it.
func (t *Task) Answered() bool {
	return slices.ContainsFunc(t.Exchanges, func(x *Exchange) bool { return len(x.replies) > 0 })
}

// concluded returns the exchanges that have a conclusion.
func (t *Task) concluded() []*Exchange {
	return slices.DeleteFunc(slices.Clone(t.Exchanges), func(x *Exchange) bool { return x.Conclusion == nil })
}

// Ending returns the exchange that tells how the task ended, or nil. A later word outranks
// an earlier one, but a line such as "Pushed." does not outrank a report.
func (t *Task) Ending() *Exchange {
	concluded := t.concluded()
	for _, x := range slices.Backward(concluded) {
		if IsReport(x.Conclusion.Text) {
			return x
		}
	}
	if len(concluded) == 0 {
		return nil
	}
	return concluded[len(concluded)-1]
}

// IsReport reports whether an agent's message is too long to be narration between two tool calls, and leads into no next step.
func IsReport(text string) bool {
	const shortest = 280 // in bytes, which a Chinese sentence fills about as fast as an English one
	return len(text) >= shortest && !leadsOn(text)
}

// Acknowledged reports whether the agent answered the prompt with a line, and did nothing.
func (x *Exchange) Acknowledged() bool { return x.Prompt != nil && len(x.replies) > 0 && !x.Acted }

// Turns returns its prompt and its conclusion, or the one that it has.
func (x *Exchange) Turns() (turns []store.Record) {
	for _, turn := range []*store.Record{x.Prompt, x.Conclusion} {
		if turn != nil {
			turns = append(turns, *turn)
		}
	}
	return turns
}

func (x *Exchange) first() *store.Record { return cmp.Or(x.Prompt, x.Conclusion) }
func (x *Exchange) last() *store.Record  { return cmp.Or(x.Conclusion, x.Prompt) }

func (x *Exchange) holds(doc index.Doc) bool {
	return x.Prompt != nil && x.Prompt.Doc == doc || slices.ContainsFunc(x.replies, func(item index.Item) bool { return item.Doc == doc })
}
