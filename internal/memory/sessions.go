package memory

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/remora/remora/internal/catalog"
	"github.com/remora/remora/internal/index"
	"github.com/remora/remora/internal/inject"
)

// Session sums up one conversation.
type Session struct {
	ID      string    `json:"session"`
	Host    string    `json:"host,omitempty"`
	Project string    `json:"project"`
	Started time.Time `json:"started"`
	Ended   time.Time `json:"ended"`
	Turns   int       `json:"turns"`
	// Title is how it began.
	Title string `json:"title"`
}

// Sessions returns up to limit conversations, latest first. With a file, given by its path
// from here or from the top of the checkout, or by its bare name, it returns only those that touched it.
func (p *Project) Sessions(ctx context.Context, file string, limit int) (sessions []Session, err error) {
	err = p.read(ctx, func() error {
		groups, err := p.catalog.Index().LatestGroups(index.Turns, -1)
		if err != nil {
			return err
		}
		touched, err := p.catalog.Labelled(index.Turns, catalog.FileLabel(p.Relative(".", file)))
		if err == nil && len(touched) == 0 {
			touched, err = p.catalog.Labelled(index.Turns, catalog.FileLabel(file))
		}
		if err != nil {
			return err
		}
		chosen, parts := map[index.GroupID]bool{}, map[string][]index.Group{}
		for _, item := range touched {
			chosen[item.Doc.Group()] = true
		}
		var names []string
		for _, group := range groups {
			parts[group.Name] = append(parts[group.Name], group)
			if len(names) < limit && (file == "" || chosen[group.ID]) && !slices.Contains(names, group.Name) {
				names = append(names, group.Name)
			}
		}
		sessions = []Session{}
		for _, name := range names {
			session, err := p.summarise(parts[name])
			if err != nil {
				return err
			}
			sessions = append(sessions, session)
		}
		return nil
	})
	return sessions, err
}

// summarise takes a session's groups, latest first.
func (p *Project) summarise(groups []index.Group) (Session, error) {
	first := groups[len(groups)-1]
	session := Session{ID: first.Name, Project: p.Name, Started: time.Unix(first.First, 0).UTC(), Ended: time.Unix(groups[0].Last, 0).UTC()}
	for _, group := range groups {
		session.Turns += group.Items
	}
	items, err := p.catalog.Index().Range(first.ID, 0, 0)
	for _, record := range p.catalog.LoadAll(items) {
		session.Host, session.Title = record.Turn.Host, inject.Cut(said(record), 120, nil)
	}
	return session, err
}

// findSession returns the turns of a session, whose id may be shortened, in this project or else in another.
func (p *Project) findSession(ctx context.Context, id string) (holder *Project, turns []index.Item, err error) {
	for _, holder = range p.WithOthers() {
		err = holder.read(ctx, func() (err error) {
			turns, err = holder.turnsOf(id)
			return err
		})
		if !errors.Is(err, ErrNotFound) {
			break
		}
	}
	return holder, turns, err
}

func (p *Project) turnsOf(session string) (turns []index.Item, err error) {
	groups, err := p.catalog.Index().GroupsNamed(index.Turns, session)
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(groups, func(g index.Group) bool { return g.Name == session }) {
		groups = slices.DeleteFunc(groups, func(g index.Group) bool { return g.Name != session })
	} else if len(groups) == 0 || len(session) < shortestID {
		return nil, fmt.Errorf("session %q: %w; `remora sessions` lists them", session, ErrNotFound)
	}
	for _, group := range groups {
		if group.Name != groups[0].Name {
			return nil, fmt.Errorf("session %q could be %s or %s; give more of it", session, groups[0].Name, group.Name)
		}
		items, err := p.catalog.Index().Range(group.ID, 0, group.Items)
		if err != nil {
			return nil, err
		}
		turns = append(turns, items...)
	}
	return turns, nil
}

// Conversation returns every turn of a session.
func (p *Project) Conversation(ctx context.Context, session string) ([]Hit, error) {
	holder, items, err := p.findSession(ctx, session)
	if err != nil {
		return nil, err
	}
	return holder.hits(items), nil
}

// Around returns a turn with up to reach turns on each side of it.
func (f Found) Around(reach int) ([]Hit, error) {
	items, err := f.Project.turnsOf(f.Turn.Session)
	at := slices.IndexFunc(items, func(item index.Item) bool { return item.ID == f.ID })
	return f.Project.hits(items[max(0, at-reach):min(len(items), at+reach+1)]), err
}
