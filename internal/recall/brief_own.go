package recall

import (
	"github.com/remora/remora/internal/store"
	"github.com/remora/remora/internal/text/analyze"
	"github.com/remora/remora/internal/text/block"
	"github.com/remora/remora/internal/text/reason"
	"github.com/remora/remora/internal/work"
)

// addOwnWork gives a compacted session what its summary may have lost: what it set out to do, what
// the person has said since, word for word, and where the work stands.
func (c *composer) addOwnWork(limit int) error {
	const (
		heading                           = "This session, before its context was compacted:"
		goalChars, saidChars, endingChars = 400, 240, 800
		mostSaid, fewestTerms             = 5, 2
	)
	tasks, err := c.history.InSession(c.to.Session)
	if err != nil || len(tasks) == 0 {
		return err
	}
	current := tasks[len(tasks)-1]
	var said []store.Record
	var ending *work.Task
	for _, task := range tasks {
		if task.Ending() != nil {
			ending = task
		}
		for _, x := range task.Exchanges {
			if x.Prompt != nil && x.Prompt.Turn.ByPerson() && len(analyze.Terms(analyze.Clip(x.Prompt.Text, saidChars))) >= fewestTerms {
				said = append(said, *x.Prompt)
			}
		}
	}
	add := func(turn store.Record, chars int, facts string) {
		if c.listed(turn.Item) || c.view.StatedIn(turn) == store.NoteOutdated {
			return
		}
		if !c.list(block.Item{Heading: heading, Text: render(excerpts([]store.Record{turn}, chars, nil)) + facts}, limit, reason.OwnWork, turn, turn) {
			c.leaveOut("turn", 1)
		}
	}
	add(tasks[0].Goal(), goalChars, "")
	if len(said) > mostSaid && current.Goal().Time < said[len(said)-mostSaid].Time {
		add(current.Goal(), goalChars, "")
	}
	for _, prompt := range said[max(0, len(said)-mostSaid):] {
		add(prompt, saidChars, "")
	}
	if ending != nil {
		add(*ending.Ending().Conclusion, endingChars, c.facts(ending.Branch(), c.history.Changes(ending), true))
	}
	return nil
}
