package learn

import (
	"context"
	"errors"
	"slices"

	"github.com/remora/remora/internal/learn/distill"
	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/model/llm"
	"github.com/remora/remora/internal/store"
	"github.com/remora/remora/internal/store/index"
	"github.com/remora/remora/internal/system/state"
	"github.com/remora/remora/internal/text/analyze"
	"github.com/remora/remora/internal/text/typed"
)

// A habit shows only across sessions, so one call reads as much as most models take.
const readingTokens, readingNotes = 40_000, 200

// Cost is how much a model is sent.
type Cost struct {
	Prompts  int `json:"prompts"`
	Sessions int `json:"sessions"`
	Tokens   int `json:"tokens"`
	Calls    int `json:"calls"`
}

// Reading has a model go through what the person has typed in a project, and that no model has read for rules yet.
type Reading struct {
	Cost
	distiller Distiller
	project   store.Project
	unread    []memory.Turn
}

func (r *Reading) read() state.Set {
	return state.Set(r.distiller.Store.State.Keyed("learn", r.project.Name, "read"))
}

// watched names the prompts that may turn out to be a habit, and are sent again beside the next.
type watched struct {
	Prompts []string `json:"prompts"`
}

func (r *Reading) watchedPath() string {
	return r.distiller.Store.State.Keyed("learn", r.project.Name, "watched")
}

// StartReading finds what there is to read. It sends nothing.
func (d Distiller) StartReading(ctx context.Context, p store.Project) (*Reading, error) {
	r := &Reading{distiller: d, project: p}
	read, err := r.read().Load()
	if err != nil {
		return nil, err
	}
	return store.Read(ctx, d.Store, p, func(v *store.View) (*Reading, error) {
		groups, err := v.Sittings()
		if err != nil {
			return nil, err
		}
		items, err := v.ItemsOf(groups...)
		if err != nil {
			return nil, err
		}
		r.unread = typedIn(v, v.LoadAll(slices.DeleteFunc(items, func(item index.Item) bool { return !item.Lead || read[item.ID] })))
		slices.SortStableFunc(r.unread, func(a, b memory.Turn) int { return a.Time.Compare(b.Time) })
		material, err := r.background(v)
		sessions, watched := map[string]bool{}, material.Turns
		for _, prompt := range r.unread {
			sessions[prompt.Session] = true
		}
		r.Prompts, r.Sessions = len(r.unread), len(sessions)
		for rest := r.unread; len(rest) > 0; r.Calls++ {
			piece := distill.Fit(rest, readingTokens)
			material.Turns, rest = slices.Concat(watched, piece), rest[len(piece):]
			r.Tokens += distill.RulesTokens(material)
		}
		return r, err
	})
}

// typedIn keeps the person's own sentences, and not those of a script or of a note that is out of date.
func typedIn(v *store.View, records []store.Record) (prompts []memory.Turn) {
	const fewestTerms = 2 // "ok" and "go on" say nothing
	for _, record := range records {
		if record.Turn == nil || !record.InUse() || !record.Turn.ByPerson() || record.Turn.Via == memory.Headless || v.StatedIn(record) == store.NoteOutdated {
			continue
		}
		prompt := *record.Turn
		if prompt.Text = typed.Own(prompt.Text); len(analyze.Terms(analyze.Clip(prompt.Text, 200))) >= fewestTerms {
			prompts = append(prompts, prompt)
		}
	}
	return prompts
}

// background is what every call is given: the notes, rules first, and the watched prompts.
func (r *Reading) background(v *store.View) (m distill.Material, err error) {
	before, _ := state.Get[watched](r.watchedPath())
	for _, id := range before.Prompts {
		m.Turns = append(m.Turns, typedIn(v, []store.Record{v.ByID(id)})...)
	}
	notes, _, err := store.Notes(r.project)
	for _, rules := range []bool{true, false} {
		for _, n := range notes {
			switch {
			case n.Prescribes() != rules || n.Kind == distill.Card || len(m.Notes)+len(m.Refused) == readingNotes:
			case n.Scope == memory.Team && v.ByID(n.ID).Note == nil: // it is not trusted
			case n.Status == memory.Active || isProposal(n.Note):
				m.Notes = append(m.Notes, n.Note)
			case n.Status == memory.Superseded && n.By == memory.ByModel && rules:
				m.Refused = append(m.Refused, n.Text)
			}
		}
	}
	return m, err
}

// Run reads piece by piece, and records each piece only when its proposals are stored.
func (r *Reading) Run(ctx context.Context, client *llm.Client, progress func(done, total int64)) error {
	room, failures := readingTokens, 0
	for len(r.unread) > 0 {
		progress(int64(r.Prompts-len(r.unread)), int64(r.Prompts))
		material, err := store.Read(ctx, r.distiller.Store, r.project, r.background)
		if err != nil {
			return err
		}
		piece := distill.Fit(r.unread, room)
		material.Turns = append(material.Turns, piece...)
		found, err := distill.Rules(ctx, client, material)
		switch {
		case (errors.Is(err, llm.ErrTooLong) || errors.Is(err, llm.ErrIncomplete)) && len(piece) > 1 && room > readingTokens/32:
			room /= 2
			continue
		case errors.Is(err, distill.ErrUseless) && failures+1 < modelTries:
			failures++
			continue
		case err != nil:
			return err
		}
		if err := r.distiller.Store.Update(ctx, r.project, func(u *store.Update) error { return r.distiller.propose(u, found) }); err != nil {
			return err
		}
		if err := errors.Join(state.Put(r.watchedPath(), watched{keysOf(found.Watch)}), r.read().Add(keysOf(piece)...)); err != nil {
			return err
		}
		r.unread, failures = r.unread[len(piece):], 0
	}
	return nil
}

func keysOf(turns []memory.Turn) (keys []string) {
	for _, turn := range turns {
		keys = append(keys, turn.Key)
	}
	return keys
}
