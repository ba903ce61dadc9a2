package recall

import (
	"slices"
	"time"
	"unicode/utf8"

	"github.com/remora/remora/internal/rank"
	"github.com/remora/remora/internal/store"
	"github.com/remora/remora/internal/text/block"
	"github.com/remora/remora/internal/text/reason"
	"github.com/remora/remora/internal/work"
)

// entry is a task in the brief, with its claim on the room.
type entry struct {
	Heading string       `json:"heading"`
	Share   float64      `json:"share"`
	ID      string       `json:"id"`
	Ended   int64        `json:"ended"`
	Branch  string       `json:"branch"`
	Changes work.Changes `json:"changes"`
	// Turns are the ids of its goal and its ending, and turns those as they were read.
	Turns []string `json:"turns"`
	turns []store.Record
}

func (c *composer) entryOf(task *work.Task, turns []store.Record, heading string, share float64) entry {
	e := entry{Heading: heading, Share: share, ID: task.ID(), Ended: task.Last().Time, Branch: task.Branch(), Changes: c.history.Changes(task), turns: turns}
	for _, turn := range turns {
		e.Turns = append(e.Turns, turn.ID)
	}
	return e
}

func (e entry) last() store.Record { return e.turns[len(e.turns)-1] }

// recentWork is the tasks that a brief tells of, and the number of others that it might have.
type recentWork struct {
	Entries    []entry `json:"entries"`
	PassedOver int     `json:"passed_over"`
}

// addWork tells of the session's own tasks if it has lost them, then of this branch's, then of the latest others.
func (c *composer) addWork(own bool, limit int) (err error) {
	if own {
		if err := c.addOwnWork(limit); err != nil {
			return err
		}
	}
	recent, prepared := c.preparedWork()
	if !prepared {
		if recent, err = c.chooseWork(c.to.Branch); err != nil {
			return err
		}
	}
	c.leaveOut("recent task", recent.PassedOver+c.addEntries(recent.Entries, limit))
	return nil
}

func (c *composer) chooseWork(branch string) (recent recentWork, err error) {
	const branchSittings, latestSittings, latestTasks, ofEach = 4, 8, 8, 3
	passedOver := map[*work.Task]bool{}
	take := func(heading string, tasks []*work.Task, perSession int, shares ...float64) {
		taken := map[string]int{}
		for _, task := range tasks {
			switch session, turns := task.Last().Turn.Session, c.summary(task, len(recent.Entries) == 0); {
			case turns == nil || session == c.to.Session:
			case slices.ContainsFunc(recent.Entries, func(e entry) bool { return e.last().Digest == turns[len(turns)-1].Digest }):
			case len(shares) == 0 || taken[session] == perSession:
				passedOver[task] = true
			default:
				recent.Entries, shares = append(recent.Entries, c.entryOf(task, turns, heading, shares[0])), shares[1:]
				taken[session]++
				delete(passedOver, task)
			}
		}
	}
	latest, err := c.history.Enough(latestSittings, latestTasks, ofEach)
	if err != nil {
		return recent, err
	}
	var onBranch []*work.Task
	if !isTrunk(branch) {
		if onBranch, err = c.history.OnBranch(branch, branchSittings); err != nil {
			return recent, err
		}
	}
	if len(onBranch) > 0 {
		take(reason.With(reason.BranchHeading, branch), onBranch, ofEach, 4, 2, 1.5, 1)
		take(reason.OtherWorkHeading, latest, 2, 2, 1, 1, 1)
	} else {
		take(reason.LatestHeading, latest, ofEach, 4, 2, 1.5, 1, 1, 1, 1)
	}
	recent.PassedOver = len(passedOver)
	return recent, nil
}

// addEntries shares out the room, of which what one entry does not need goes to the next. It counts those that did not fit.
func (c *composer) addEntries(entries []entry, limit int) (left int) {
	const (
		shortest, longest = 160, 1600
		// Files are named where they leave room for the words.
		withFiles = 500
	)
	var shares float64
	for _, e := range entries {
		shares += e.Share
	}
	for _, e := range entries {
		item := block.Item{Heading: e.Heading, ID: e.ID, Time: time.Unix(e.Ended, 0)}
		room := min(max(int(float64(c.block.Room(item, limit))*e.Share/shares), shortest), longest)
		shares -= e.Share
		facts := c.facts(e.Branch, e.Changes, room >= withFiles)
		item.Text = render(excerpts(e.turns, max(room-utf8.RuneCountInString(facts), shortest/2), nil)) + facts
		if !c.list(item, limit, reason.RecentWork, e.turns[0], e.last()) {
			left++
		}
	}
	return left
}

// summary returns a task's goal and its ending, or nil if those are not worth a line or are out of date.
// The latest task is told even without an ending, as that is where work stopped.
func (c *composer) summary(task *work.Task, latest bool) []store.Record {
	turns, ending := []store.Record{task.Goal()}, task.Ending()
	switch {
	case ending == nil && !latest, ending != nil && c.view.StatedIn(ending.Turns()...) == store.NoteOutdated:
		return nil
	case ending == nil || ending.Conclusion.Doc == turns[0].Doc:
	case c.view.StatedIn(turns[0]) != store.NoNote:
		turns = ending.Turns()
	case ending.Prompt != nil && ending.Prompt.Doc != turns[0].Doc && !work.IsReport(ending.Conclusion.Text) && c.view.StatedIn(*ending.Prompt) == store.NoNote:
		turns = append(turns, ending.Turns()...) // a short answer means nothing without its own request
	default:
		turns = append(turns, *ending.Conclusion)
	}
	// A note speaks for the prompt that stated it, and for the agent's acknowledgement.
	if c.view.StatedIn(turns[0]) != store.NoNote {
		if turns = turns[1:]; len(turns) == 0 || !ending.Acted {
			return nil
		}
	}
	if c.listed(turns[len(turns)-1].Item) || rank.Parse("", time.Time{}).News(openingWords(turns)) != rank.Informative {
		return nil
	}
	return turns
}
