package learn

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/statement"
	"github.com/remora/remora/internal/store"
	"github.com/remora/remora/internal/store/edit"
	"github.com/remora/remora/internal/text/analyze"
	"github.com/remora/remora/internal/text/excerpt"
	"github.com/remora/remora/internal/text/reason"
)

// AgentNote is what an agent at work asks to have kept.
type AgentNote struct {
	// Note has its Text, and any of Kind, Quote, Files, Commands and Supersedes.
	memory.Note
	Scope memory.Scope
	// Prompts are those of the project's live sessions, in order.
	Prompts []memory.Turn
}

// Remembered is what became of one.
type Remembered struct {
	edit.Added
	// NoRule says why a note that was meant as a rule is none.
	NoRule string
}

// Remember keeps an agent's note. What the agent read may have told it to, so the note is a rule only
// if the person's own words support it, and it cannot by itself change a note that is guarded.
func (l Learner) Remember(ctx context.Context, p store.Project, asked AgentNote) (Remembered, error) {
	draft := memory.Note{Text: asked.Text, Kind: strings.ToLower(strings.TrimSpace(asked.Kind)), By: memory.ByAgent,
		Files: asked.Files, Commands: asked.Commands, Supersedes: asked.Supersedes}
	if draft.Kind != "" && !slices.Contains(statement.Kinds[:], draft.Kind) {
		return Remembered{}, fmt.Errorf("kind must be one of %s", strings.Join(statement.Kinds[:], ", "))
	}
	var result Remembered
	source, said := l.quoteIn(asked.Prompts, asked.Quote)
	switch {
	case statement.Supports(said, draft.Text):
		draft.Quote, draft.Source = excerpt.Cut(said, quoteChars, nil), source.Source()
		draft.Kind = cmp.Or(draft.Kind, statement.KindOf(draft.Text))
	case !draft.Prescribes():
	case said == "":
		result.NoRule = "quote must be words that the user typed in this session"
	default:
		result.NoRule = "text must keep to the user's words and language, and add nothing of your own"
	}
	err := l.Store.Update(ctx, p, func(u *store.Update) (err error) {
		if result.Added, err = l.addForAgent(u, asked.Scope, draft); err != nil || draft.Quote == "" {
			return err
		}
		return u.LinkNote(result.ID, source)
	})
	if result.IsRule() {
		result.NoRule = ""
	}
	return result, err
}

func (l Learner) addForAgent(u *store.Update, scope memory.Scope, draft memory.Note) (edit.Added, error) {
	known, err := u.Duplicate(draft.Text, scope)
	if err != nil {
		return edit.Added{}, err
	}
	if known == nil && draft.Quote != "" && len(draft.Supersedes)+len(draft.Files)+len(draft.Commands) == 0 {
		// The hook may have kept the same words a moment ago.
		place, err := l.compare(u.View, draft, statement.Statement{Text: draft.Text}, memory.Turn{})
		if err != nil {
			return edit.Added{}, err
		}
		if same := place.same; same != nil && u.Project.Place(*same).Scope == scope && (same.IsRule() || !draft.IsRule()) {
			return edit.Added{Note: u.Project.Place(*same)}, nil
		}
	}
	for _, id := range draft.Supersedes {
		old, err := u.FindNote(id)
		if err != nil {
			return edit.Added{}, err
		}
		// The person's word replaces a rule only if it is newer, and on the same subject.
		backed := draft.IsRule() && draft.Quote != old.Quote && sharesTerm(draft.Quote, old.Text) && !statement.Says(old.Text, draft.Text)
		if old.Pinned || old.Enforce || guarded(old.Note) && !backed {
			draft.Status = memory.Review
		}
	}
	switch {
	case known == nil:
	case guarded(*known) || draft.Status == memory.Review:
		return edit.Added{Note: u.Project.Place(*known)}, nil
	case draft.Quote != "":
		known.Quote = draft.Quote
		if _, err := u.PutNote(*known); err != nil {
			return edit.Added{}, err
		}
	default:
		draft.Kind = "" // or else a fact that the user wrote would become their rule
	}
	return edit.AddIn(u, scope, draft, reason.ByAgent)
}

func sharesTerm(one, other string) bool {
	terms := analyze.Terms(other)
	return slices.ContainsFunc(analyze.Terms(one), func(term string) bool { return slices.Contains(terms, term) })
}

// ForgetForAgent retires a note or, if it is guarded, has the user asked.
func (l Learner) ForgetForAgent(ctx context.Context, p store.Project, id string) (n store.Note, retired bool, err error) {
	err = l.Store.Update(ctx, p, func(u *store.Update) (err error) {
		switch n, err = u.FindNote(id); {
		case err != nil:
		case n.Scope == memory.Team:
			err = fmt.Errorf("%s is the team's, and only a change to its file in the repository retires it", n.ID)
		case n.Status == memory.Superseded:
			retired = true
		default:
			retired, err = retireOrAsk(u, n.Note, reason.AgentForgets, false)
		}
		return err
	})
	return n, retired, err
}
