package work

import (
	"slices"
	"strings"

	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/store"
	"github.com/remora/remora/internal/store/index"
	"github.com/remora/remora/internal/text/analyze"
)

// exchanges pairs the prompts among a sitting's turns with their conclusions.
func exchanges(v *store.View, items []index.Item) []*Exchange {
	all := []*Exchange{{}}
	for _, item := range items {
		if !item.Lead {
			x := all[len(all)-1]
			x.replies = append(x.replies, item)
		} else if prompt, err := v.Load(item); err == nil && prompt.InUse() && prompt.Text != "" && prompt.Turn.Author != memory.Agent {
			all = append(all, &Exchange{Prompt: &prompt})
		}
	}
	for _, x := range all {
		x.conclude(v)
	}
	return slices.DeleteFunc(all, func(x *Exchange) bool { return x.first() == nil })
}

// conclude takes the agent's last words. Where those are only a line, a report shortly before them says more.
func (x *Exchange) conclude(v *store.View) {
	const lookBack = 4
	x.Acted = len(x.replies) > 1
	last := len(x.replies) - 1
	for i := last; i >= max(0, len(x.replies)-lookBack); i-- {
		reply, err := v.Load(x.replies[i])
		if err != nil || !reply.InUse() {
			continue
		}
		x.Acted = x.Acted || len(reply.Turn.Calls) > 0
		if IsReport(reply.Text) {
			x.Conclusion, x.Acted = &reply, true
			return
		}
		if i == last && says(reply.Text) {
			x.Conclusion = &reply
		}
		if i == last && reply.Turn.Author == memory.Subagent { // it may end after the agent has answered
			last--
		}
	}
}

// says reports whether a short last message is more than "Done.", and does not announce a step that was then cut off.
func says(text string) bool {
	const fewestTerms = 2
	return len(analyze.Terms(text)) >= fewestTerms && !leadsOn(text) && !strings.HasSuffix(text, "…")
}

func leadsOn(text string) bool {
	text = strings.TrimSpace(text)
	return strings.HasSuffix(text, ":") || strings.HasSuffix(text, "：")
}

// split starts a task at each prompt that turns to something else.
func split(all []*Exchange, words *analyze.Analyzer) (tasks []*Task) {
	for _, x := range all {
		if len(tasks) == 0 || tasks[len(tasks)-1].endsBefore(x, words) {
			tasks = append(tasks, &Task{})
		}
		task := tasks[len(tasks)-1]
		task.Exchanges = append(task.Exchanges, x)
	}
	return tasks
}

func (t *Task) endsBefore(next *Exchange, words *analyze.Analyzer) bool {
	const (
		// Fewer terms than this are a reply to the agent, such as "yes, and push it".
		fewestTerms = 5
		// A follow-up takes at least a third of its terms from the last few exchanges.
		recent, sharedOneIn = 3, 3
	)
	prompt := next.Prompt.Turn
	// Nothing ends before the agent has answered, so people talking among themselves make one task.
	if prompt.Interjected() || !t.Answered() {
		return false
	}
	if branch := t.Branch(); branch != "" && prompt.Branch != "" && prompt.Branch != branch {
		return true
	}
	terms := slices.Compact(slices.Sorted(slices.Values(words.Terms(analyze.Clip(prompt.Text, 400)))))
	if len(terms) < fewestTerms {
		return false
	}
	before, wanted := t.Exchanges[max(0, len(t.Exchanges)-recent):], (len(terms)+sharedOneIn-1)/sharedOneIn
	for i, term := range terms {
		// A stem is the start of its word, and looking for it so is far quicker than stemming the rest.
		if slices.ContainsFunc(before, func(x *Exchange) bool { return strings.Contains(x.lowered(), strings.TrimSuffix(term, "i")) }) {
			wanted--
		}
		if wanted == 0 || wanted >= len(terms)-i {
			break
		}
	}
	return wanted > 0
}

// lowered returns the opening of its prompt and of its conclusion, in lower case.
func (x *Exchange) lowered() string {
	if x.lower == "" {
		for _, turn := range x.Turns() {
			x.lower += strings.ToLower(analyze.Clip(turn.Text, 3000))
		}
	}
	return x.lower
}
