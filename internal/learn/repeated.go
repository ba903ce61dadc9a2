package learn

import (
	"cmp"
	"context"
	"slices"

	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/statement"
	"github.com/remora/remora/internal/store"
	"github.com/remora/remora/internal/text/reason"
)

// saying is a statement that was made unasked, and its prompt.
type saying struct {
	statement.Statement
	prompt memory.Turn
}

// CaptureRepeated keeps the rules that the person stated in more than one session of a project's history.
// An import keeps nothing else unasked, since nobody was there to be told of it.
func (l Learner) CaptureRepeated(ctx context.Context, p store.Project) error {
	if !l.Settings.Auto {
		return nil
	}
	sayings, err := store.Read(ctx, l.Store, p, l.unnotedSayings)
	if err != nil {
		return err
	}
	var rules []string
	for _, s := range sayings {
		draft, bearingOn := draftOf(s.Statement), statement.Comparer(s.Statement)
		var earlier []memory.Turn
		if draft.Prescribes() {
			earlier, err = store.Read(ctx, l.Store, p, func(v *store.View) ([]memory.Turn, error) { return l.earlierSayings(v, s.Statement, s.prompt) })
		}
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		// A change of mind need be said only once.
		if len(earlier) == 0 && !slices.ContainsFunc(rules, func(rule string) bool { return bearingOn(rule) != statement.Unrelated }) {
			continue
		}
		kept, err := store.Write(ctx, l.Store, p, func(u *store.Update) (*Captured, error) {
			if id := s.restates(u.View, earlier); id != "" {
				return nil, u.LinkNote(id, s.prompt)
			}
			kept, err := l.keep(u, draft, s.Statement, s.prompt, reason.With(reason.StatedAs, s.Kind))
			if err != nil || kept == nil || kept.Withheld {
				return nil, err
			}
			return kept, u.LinkNote(kept.Note.ID, earlier...)
		})
		if err != nil {
			return err
		}
		if kept != nil && kept.IsNew() {
			rules = append(rules, kept.Note.Text)
		}
	}
	return nil
}

// restates returns the note that one of its earlier sayings made, if this is only other words for that.
func (s saying) restates(v *store.View, earlier []memory.Turn) (id string) {
	for _, turn := range earlier {
		for _, id := range v.Origins().NotesFrom(turn.Key) {
			n := v.ByID(id).Note
			if n != nil && n.Status == memory.Active && statement.Comparer(s.Statement)(n.Text) != statement.Replaces && statement.SaidAgain(s.Statement, s.prompt.Text, cmp.Or(n.Quote, n.Text)) {
				return id
			}
		}
	}
	return ""
}

// unnotedSayings returns, oldest first, those of the prompts from which no note has come.
func (l Learner) unnotedSayings(v *store.View) (all []saying, err error) {
	sittings, err := v.Sittings()
	if err != nil {
		return nil, err
	}
	turns, err := v.ItemsOf(sittings...)
	for _, item := range turns {
		if !item.Lead || len(v.Origins().NotesFrom(item.ID)) > 0 {
			continue
		}
		record, gone := v.Load(item)
		if gone != nil || !record.Turn.ByPerson() || record.Turn.Via == memory.Headless {
			continue
		}
		for _, s := range statement.Find(record.Text, statement.Options{Auto: true}) {
			if !s.Explicit && !s.Forget && !s.Faint {
				all = append(all, saying{s, *record.Turn})
			}
		}
	}
	slices.SortStableFunc(all, func(a, b saying) int { return a.prompt.Time.Compare(b.prompt.Time) })
	return all, err
}
