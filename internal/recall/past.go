package recall

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/rank"
	"github.com/remora/remora/internal/statement"
	"github.com/remora/remora/internal/store"
	"github.com/remora/remora/internal/text/analyze"
	"github.com/remora/remora/internal/text/block"
	"github.com/remora/remora/internal/text/reason"
	"github.com/remora/remora/internal/work"
)

// One prompt is told of so many past tasks, and of so many of the agent's conclusions in each.
const mostTasks, mostConclusions = 2, 2

// passage is the part of a task that a match leads to: a prompt with its conclusion, or one of the two.
type passage struct {
	offer
	task     *work.Task
	exchange work.Exchange
	turns    []store.Record
	// worth is the chance that it helps, now that it has been read.
	worth float64
}

// offerTasks gives the passages of the likeliest tasks, in what the notes have left of the budget.
func (c chooser) offerTasks(offers, commits []offer, claims []claim) error {
	var tasks []*work.Task
	var passages []passage
	commits = c.tellingCommits(commits, claims)
	room, passedOver := c.budget.MaxItems-len(c.Hits)-len(commits), map[*work.Task]bool{}
	found, err := c.passagesOf(offers, claims, c.budget.MaxItems)
	if err != nil {
		return err
	}
	for _, p := range c.worthTelling(found) {
		switch {
		case !p.addsTo(passages):
		case len(passages) >= room || len(tasks) == mostTasks && !slices.Contains(tasks, p.task):
			passedOver[p.task] = true
		default:
			if passages = append(passages, p); !slices.Contains(tasks, p.task) {
				tasks = append(tasks, p.task)
			}
		}
	}
	for _, task := range tasks {
		delete(passedOver, task)
		if p, found := c.laterWord(task, passages); found && len(passages) < room {
			passages = append(passages, p)
		}
	}
	// What was said last comes first, since it outranks what it corrects.
	slices.SortStableFunc(passages, func(a, b passage) int {
		return cmp.Or(cmp.Compare(b.task.Last().Time, a.task.Last().Time), slices.Index(tasks, a.task)-slices.Index(tasks, b.task), cmp.Compare(b.Record.Time, a.Record.Time))
	})
	passages = c.withoutOvertaken(passages)
	for _, p := range passages {
		text := c.textOf(p, room*c.budget.MaxChars/len(passages))
		c.inject(p.offer, block.Item{Heading: c.taskHeading(p.task, p.task != passages[0].task), Text: text}, p.turns...)
	}
	for _, o := range commits {
		c.injectCommit(o)
	}
	c.leaveOut("task", len(passedOver))
	return nil
}

// passagesOf follows the likeliest matches to so many different conclusions.
func (c chooser) passagesOf(offers []offer, claims []claim, most int) (passages []passage, err error) {
	for _, o := range offers {
		if len(passages) == most {
			break
		}
		switch p, why, err := c.passageOf(o, claims); {
		case err != nil:
			return nil, err
		case why != "":
			c.reject(o, why)
		case !slices.ContainsFunc(passages, func(other passage) bool { return other.last().Doc == p.last().Doc }):
			passages = append(passages, p)
		}
	}
	return passages, nil
}

func (p passage) addsTo(chosen []passage) bool {
	conclusions := 0
	for _, other := range chosen {
		if other.turns[0].Doc == p.turns[0].Doc || other.last().Digest == p.last().Digest {
			return false
		}
		if other.task == p.task && !other.last().Lead {
			conclusions++
		}
	}
	return p.last().Lead || conclusions < mostConclusions
}

func (p passage) last() store.Record { return p.turns[len(p.turns)-1] }

// textOf leaves out a goal that the heading gives, unless it is the person's own words that matched.
func (c chooser) textOf(p passage, limit int) string {
	turns := p.turns
	if len(turns) == 2 && c.isNamed(p.task) && turns[0].ID == p.task.ID() && (!p.Record.Lead || !p.Record.Turn.ByPerson()) {
		turns = turns[1:]
	}
	return render(excerpts(turns, limit, c.query.Relevance))
}

// isNamed is false for a single exchange, or for people's talk, which speak for themselves, and for a goal that is out of date.
func (c chooser) isNamed(task *work.Task) bool {
	return len(task.Exchanges) > 1 && task.Ending() != nil && c.view.StatedIn(task.Goal()) != store.NoteOutdated
}

// passageOf follows a request or a line of narration to its conclusion, or says why there is nothing to give.
func (c chooser) passageOf(o offer, claims []claim) (p passage, objection string, err error) {
	task, x, err := c.history.Holding(o.Doc)
	if err != nil || task == nil {
		return p, reason.NoConclusion, err
	}
	exchange := *x
	if !o.Record.Lead && work.IsReport(o.Record.Text) {
		exchange.Conclusion = &o.Record
	}
	p = passage{offer: o, task: task, exchange: exchange, turns: exchange.Turns()}
	if !o.Record.Lead {
		p.Record = p.last()
	}
	if objection = c.objection(&exchange); objection != "" {
		return p, objection, nil
	}
	// Between people an answer seldom repeats the question's words, and only its neighbours match.
	if task.Answered() && o.Parts.Meaning == 0 && !slices.ContainsFunc(p.turns, func(turn store.Record) bool { return c.query.Relevance(turn.Text) > 0 }) {
		return p, reason.OnlySurroundings, nil
	}
	quoted := sync.OnceValue(func() []store.Record { return excerpts(p.turns, c.budget.MaxChars, c.query.Relevance) })
	if at := slices.IndexFunc(claims, func(claim claim) bool {
		return claim.follows(p.turns[0]) && claim.overtakes(quoted())
	}); at >= 0 {
		return p, reason.With(reason.OvertakenBy, claims[at].from.ID), nil
	}
	return p, "", nil
}

// objection says why an exchange that matches well should still not be injected, or "".
func (c chooser) objection(x *work.Exchange) string {
	turns := x.Turns()
	last := turns[len(turns)-1]
	switch stated := c.view.StatedIn(turns...); {
	case c.shown(last):
		return reason.AlreadyShown
	case stated == store.NoteOutdated:
		return reason.NoteOutdated
	case stated == store.NoteInUse && (x.Conclusion == nil || !work.IsReport(x.Conclusion.Text)):
		return reason.NoteSaysIt
	case x.Conclusion == nil && isRequest(x):
		return reason.NoConclusion
	}
	if c.isInPrompt(last.Text) {
		return reason.InPrompt
	}
	// In a statement one word can inform, as it may be the value.
	if news := c.query.News(openingWords(turns)); news == rank.NoNews || news == rank.OneWord && !isStatement(turns[0]) && !isRemark(x) {
		return reason.NoNews
	}
	return ""
}

// isInPrompt reports whether the prompt has most of a text word for word, as when a plan is handed back to be carried out.
func (c chooser) isInPrompt(text string) bool {
	const shortestLine = 30
	held, all := 0, 0
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); len(line) >= shortestLine {
			if all += len(line); strings.Contains(c.prompt, line) {
				held += len(line)
			}
		}
	}
	return 2*held > all
}

// isRequest reports whether a prompt asks for something, and tells nothing. In a plain transcript people talk to each other.
func isRequest(x *work.Exchange) bool {
	sentences := analyze.Sentences(x.Prompt.Text)
	tells := slices.ContainsFunc(sentences, func(s string) bool { return !isQuestion(s) })
	asks := slices.ContainsFunc(sentences, isQuestion)
	return !tells || x.Prompt.Turn.Host != "" && (x.Acted || asks || !x.Prompt.Turn.ByPerson()) && !isStatement(*x.Prompt)
}

func isQuestion(s string) bool { return strings.HasSuffix(s, "?") || strings.HasSuffix(s, "？") }

func isStatement(turn store.Record) bool {
	return turn.Turn.Author == memory.Person && slices.ContainsFunc(statement.Find(turn.Text, statement.Options{Auto: true}), func(s statement.Statement) bool {
		return !s.Faint && !s.Forget
	})
}

// laterWord returns a task's ending, if that came after the passages that were chosen from it and is on their subject.
func (c chooser) laterWord(task *work.Task, chosen []passage) (passage, bool) {
	ending := task.Ending()
	if ending == nil || c.query.Relevance(ending.Conclusion.Text) == 0 || c.objection(ending) != "" ||
		slices.ContainsFunc(chosen, func(p passage) bool { return p.task == task && p.last().Doc >= ending.Conclusion.Doc }) {
		return passage{}, false
	}
	p := chosen[slices.IndexFunc(chosen, func(p passage) bool { return p.task == task })]
	p.Record, p.turns = *ending.Conclusion, ending.Turns()
	return p, true
}

func (c chooser) taskHeading(task *work.Task, older bool) string {
	const goalChars = 100
	heading := "From an earlier conversation"
	if c.isNamed(task) {
		heading = "From the task “" + quote(task.Goal(), goalChars, nil) + "”"
	}
	if older {
		heading += ", before the above"
	}
	return heading + c.facts(task.Branch(), c.history.Changes(task), true) + ":"
}
