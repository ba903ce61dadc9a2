package learn

import (
	"context"
	"errors"
	"slices"

	"github.com/remora/remora/internal/learn/distill"
	"github.com/remora/remora/internal/learn/rules"
	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/store"
	"github.com/remora/remora/internal/store/eventlog"
	"github.com/remora/remora/internal/store/note"
	"github.com/remora/remora/internal/text/excerpt"
	"github.com/remora/remora/internal/text/reason"
)

func isProposal(n memory.Note) bool {
	return n.By == memory.ByModel && n.Status == memory.Review && len(note.SaidIn(n)) > 0
}

// propose stores rules as held notes, and adds to the evidence of those that are known.
func (l Learner) propose(u *store.Update, found distill.Findings) error {
	for _, entry := range found.Entries {
		// A turn may have been deleted while the model was reading it.
		if entry.Turns = slices.DeleteFunc(entry.Turns, u.TurnDeleted); len(entry.Turns) > 0 {
			if err := l.proposeRule(u, entry); err != nil {
				return err
			}
		}
	}
	return l.retireOutdated(u, found.Outdated, true)
}

func (l Learner) proposeRule(u *store.Update, entry distill.Entry) error {
	same, err := u.NotesSaying(entry.Text)
	if err != nil {
		return err
	}
	if entry.Repeats != "" {
		same = []store.Record{u.ByID(entry.Repeats)}
	}
	if len(same) > 0 {
		if same[0].Note == nil || same[0].Note.Problem != "" || u.InScope(same[0], memory.Team) {
			return nil
		}
		known := *same[0].Note
		if err := note.AddSaidIn(&known, keysOf(entry.Turns)...); err != nil {
			return err
		}
		_, err := u.PutNote(known)
		return err
	}
	source, said := l.quoteIn(entry.Turns, entry.Quote)
	if said == "" {
		return nil // the person never typed it
	}
	draft := memory.Note{Text: entry.Text, Kind: entry.Kind, Status: memory.Review, By: memory.ByModel,
		Quote: excerpt.Cut(said, quoteChars, nil), Source: source.Source(), Created: entry.Turns[len(entry.Turns)-1].Time}
	if err := note.AddSaidIn(&draft, keysOf(entry.Turns)...); err != nil {
		return err
	}
	created, err := u.CreateNote(memory.Personal, draft)
	if errors.Is(err, store.ErrDeleted) || errors.Is(err, store.ErrRefused) {
		return nil
	}
	if err != nil {
		return err
	}
	u.Log(eventlog.Event{Kind: eventlog.Kept, Items: []eventlog.Mention{{ID: created.ID, Why: reason.Proposed}}})
	// Only the quoted prompt goes with the note. The others may be about much else.
	return u.LinkNote(created.ID, source)
}

// retireOutdated does as a model says with the project's own notes or, with ask, has the user asked about each.
// What is said in one project does not retire a note that others rely on.
func (l Learner) retireOutdated(u *store.Update, all []distill.Outdated, ask bool) error {
	for _, outdated := range all {
		var err error
		switch now := u.ByID(outdated.Note.ID); {
		case now.Note == nil || now.Note.Text != outdated.Note.Text || now.Note.Problem != "" || !u.InScope(now, memory.Personal):
		case isProposal(*now.Note):
			err = u.RetireNote(*now.Note, reason.Withdrawn)
		case now.Note.Status == memory.Active && ask:
			_, err = retireOrAsk(u, *now.Note, reason.With(reason.ModelSays, l.Store.Privacy.Mask(outdated.Why)), true)
		case now.Note.Status == memory.Active && outdated.Since.ByPerson() && !outdated.Since.Time.Before(now.Note.Created):
			_, err = retireOrAsk(u, *now.Note, reason.SaidOtherwise, false)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Proposals are what a model has found, and the user has yet to decide on.
type Proposals struct {
	Rules  []rules.Rule `json:"rules"`
	Retire []Objection  `json:"retire"`
}

// Objection is a note that a model would have retired.
type Objection struct {
	store.Note
	Why string `json:"why"`
}

// Empty reports whether there are none.
func (p Proposals) Empty() bool { return len(p.Rules)+len(p.Retire) == 0 }

// Has reports whether one is about the note with this id.
func (p Proposals) Has(id string) bool {
	return slices.ContainsFunc(p.Rules, func(r rules.Rule) bool { return r.ID == id }) || slices.ContainsFunc(p.Retire, func(o Objection) bool { return o.ID == id })
}

// Proposals returns a project's. With accept it carries them out, except on notes that are pinned or enforced.
func (l Learner) Proposals(ctx context.Context, p store.Project, accept bool) (Proposals, error) {
	return store.Write(ctx, l.Store, p, func(u *store.Update) (Proposals, error) {
		notes, _, err := store.Notes(p)
		all := Proposals{Retire: []Objection{}}
		var proposed []memory.Note
		for _, n := range notes {
			objection := reason.Parse(note.Objection(n.Note))
			switch {
			case err != nil || n.Scope != memory.Personal:
			case isProposal(n.Note):
				if accept {
					n.Status = memory.Active
					n, err = u.PutNote(n.Note)
				}
				proposed = append(proposed, n.Note)
			case objection.Code != reason.ModelSays || n.Status != memory.Active || accept && (n.Pinned || n.Enforce):
			default:
				if all.Retire = append(all.Retire, Objection{n, objection.Value}); accept {
					err = u.RetireNote(n.Note, reason.Agreed)
				}
			}
		}
		all.Rules = rules.WithEvidence(u.View, proposed)
		return all, err
	})
}
