package learn

import (
	"context"
	"slices"

	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/statement"
	"github.com/remora/remora/internal/store"
	"github.com/remora/remora/internal/store/eventlog"
	"github.com/remora/remora/internal/text/reason"
)

// Rejudge is the job that judges, once for each project, the notes that format 1's patterns took from prompts.
// Those that fail are held for review, and those that pass can be rules.
func (l Learner) Rejudge() memory.Job {
	const done = "project "
	judged := l.Store.JudgedNotes()
	return memory.Each(func() []store.Project {
		before, _ := judged.Load() // judging twice changes nothing
		return slices.DeleteFunc(l.Store.Projects(), func(p store.Project) bool { return before[done+p.Name] })
	}, func(p store.Project) memory.Job {
		return memory.Once(func(ctx context.Context) error {
			passed, err := l.rejudge(ctx, p)
			if err != nil {
				return err
			}
			return judged.Add(append(passed, done+p.Name)...)
		})
	})
}

func (l Learner) rejudge(ctx context.Context, p store.Project) (passed []string, err error) {
	notes, _, err := store.Notes(p)
	notes = slices.DeleteFunc(notes, func(n store.Note) bool {
		return n.Scope != memory.Personal || n.Status != memory.Active || n.Source == "" || n.By != "" || n.Quote != "" || n.Problem != ""
	})
	if err != nil || len(notes) == 0 {
		return nil, err
	}
	events, err := l.Store.Log.Events()
	if err != nil {
		return nil, err
	}
	keptBecause := map[string]string{}
	for _, event := range events {
		if event.Kind == eventlog.Kept && len(event.Items) > 0 {
			keptBecause[event.Items[0].ID] = event.Items[0].Why
		}
	}
	return passed, l.Store.Update(ctx, p, func(u *store.Update) error {
		judged, err := l.Store.JudgedNotes().Load()
		if err != nil {
			return err
		}
		for _, listed := range notes {
			n := u.ByID(listed.ID).Note
			if n == nil || n.Status != memory.Active || judged[n.ID] {
				continue
			}
			switch verdict, err := l.verdictOn(u.View, *n, keptBecause[n.ID]); {
			case err != nil:
				return err
			case verdict == passes:
				passed = append(passed, n.ID)
			case verdict == fails && !n.Pinned && !n.Enforce && n.Extra == "" && len(n.Tags)+len(n.Files)+len(n.Commands)+len(n.Supersedes) == 0:
				n.Status = memory.Review
				if _, err := u.PutNote(*n); err != nil {
					return err
				}
				u.Log(eventlog.Event{Kind: eventlog.Withheld, Items: []eventlog.Mention{{ID: n.ID, Why: reason.NotLasting}}})
			}
		}
		return nil
	})
}

type verdict int

const (
	// unjudged is for a note that a model worded, or whose prompt is gone.
	unjudged verdict = iota
	passes
	fails
)

func (l Learner) verdictOn(v *store.View, n memory.Note, keptBecause string) (verdict, error) {
	var prompts []memory.Turn
	for _, key := range v.Origins().TurnsOf(n.ID) {
		if turn := v.ByID(key).Turn; turn != nil && turn.Role == memory.User {
			prompts = append(prompts, *turn)
		}
	}
	at := slices.IndexFunc(prompts, func(prompt memory.Turn) bool { return statement.Holds(prompt.Text, n.Text) })
	switch {
	case keptBecause == reason.Distilled:
		return unjudged, nil
	case at < 0 && (keptBecause == reason.AskedFor || keptBecause != "" && prompts != nil): // it has been edited since
		return passes, nil
	case at < 0 && prompts == nil && keptBecause != "": // history is off, or was pruned
		return l.verdictIn(v, n, memory.Turn{Role: memory.User, Author: memory.Person, Text: n.Text, Time: n.Created})
	case at < 0:
		return unjudged, nil
	case keptBecause == reason.AskedFor && prompts[at].ByPerson():
		return passes, nil
	}
	return l.verdictIn(v, n, prompts[at])
}

// verdictIn asks whether the prompt would make the note today.
func (l Learner) verdictIn(v *store.View, n memory.Note, prompt memory.Turn) (verdict, error) {
	if !prompt.ByPerson() {
		return fails, nil
	}
	prompt.Time = l.Now() // it may have been said again since
	for _, s := range statement.Find(prompt.Text, statement.Options{Auto: true, Triggers: l.Settings.Triggers}) {
		if s.Forget || s.Faint || !statement.Holds(s.Sentence, n.Text) && !statement.Holds(n.Text, s.Text) {
			continue
		}
		if !s.Tentative {
			return passes, nil
		}
		if again, err := l.saidBefore(v, s, prompt); err != nil || again {
			return passes, err
		}
	}
	return fails, nil
}
