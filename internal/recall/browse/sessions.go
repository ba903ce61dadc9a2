// Package browse reads conversations and documents in order, as a person leafs through them.
package browse

import (
	"context"
	"slices"
	"time"

	"github.com/remora/remora/internal/recall"
	"github.com/remora/remora/internal/store"
	"github.com/remora/remora/internal/store/index"
	"github.com/remora/remora/internal/text/excerpt"
	"github.com/remora/remora/internal/work"
)

// Session sums up one conversation.
type Session struct {
	ID      string    `json:"session"`
	Host    string    `json:"host,omitempty"`
	Project string    `json:"project"`
	Started time.Time `json:"started"`
	Ended   time.Time `json:"ended"`
	Turns   int       `json:"turns"`
	// Title is the goal of its first task.
	Title string `json:"title"`
}

// SessionFilter chooses conversations. What is not set rules nothing out.
type SessionFilter struct {
	// File is one that was touched, by its path from here or from the top of the checkout, or by its bare name.
	File  string
	Host  string
	Since time.Time
}

// Sessions returns up to limit conversations of some projects, latest first.
func Sessions(ctx context.Context, s *store.Store, projects []store.Project, filter SessionFilter, limit int) ([]Session, error) {
	all := []Session{}
	for _, p := range projects {
		sessions, err := filter.latest(ctx, s, p, limit)
		if err != nil {
			return nil, err
		}
		all = append(all, sessions...)
	}
	ended := func(session Session) time.Time {
		if session.Ended.After(s.Log.Now().Add(24 * time.Hour)) {
			return time.Time{} // its clock was wrong, and it must not stay on top
		}
		return session.Ended
	}
	slices.SortStableFunc(all, func(a, b Session) int { return ended(b).Compare(ended(a)) })
	return all[:min(len(all), max(0, limit))], nil
}

func (f SessionFilter) latest(ctx context.Context, s *store.Store, p store.Project, limit int) ([]Session, error) {
	return store.Read(ctx, s, p, func(v *store.View) ([]Session, error) {
		groups, err := v.Sittings()
		if err != nil {
			return nil, err
		}
		touched, err := v.Index().Labelled(index.Turns, index.FileLabel(p.Relative(".", f.File)))
		if err == nil && len(touched) == 0 {
			touched, err = v.Index().Labelled(index.Turns, index.FileLabel(f.File))
		}
		if err != nil {
			return nil, err
		}
		chosen := map[index.GroupID]bool{}
		for _, item := range touched {
			chosen[item.Doc.Group()] = true
		}
		var names []string
		for _, group := range groups {
			if len(names) < limit && (f.File == "" || chosen[group.ID]) && group.Last >= f.Since.Unix() && !slices.Contains(names, group.Name) && f.fitsHost(v, group) {
				names = append(names, group.Name)
			}
		}
		return summariseAll(v, names)
	})
}

func (f SessionFilter) fitsHost(v *store.View, sitting index.Group) bool {
	if f.Host == "" {
		return true
	}
	first, _ := v.Index().Range(sitting.ID, 0, 0) // one that cannot be read does not fit
	return slices.ContainsFunc(v.LoadAll(first), func(r store.Record) bool { return r.Turn.Host == f.Host })
}

// SessionsBetween returns a stretch of all conversations, counted from the latest. choose is given their number.
func SessionsBetween(ctx context.Context, s *store.Store, p store.Project, choose func(total int) (from, to int)) ([]Session, error) {
	return store.Read(ctx, s, p, func(v *store.View) ([]Session, error) {
		total, err := v.Index().CountNames(index.Turns)
		if err != nil {
			return nil, err
		}
		from, to := choose(total)
		names, err := v.Index().LatestNames(index.Turns, to)
		if err != nil {
			return nil, err
		}
		return summariseAll(v, names[min(from, len(names)):])
	})
}

func summariseAll(v *store.View, names []string) ([]Session, error) {
	sessions := []Session{}
	for _, name := range names {
		groups, err := SittingsOf(v, name)
		if err != nil {
			return nil, err
		}
		session, err := summarise(v, work.Of(v), groups)
		if err != nil {
			return nil, err
		}
		sessions = append(sessions, session)
	}
	return sessions, nil
}

// summarise takes a session's groups, oldest first.
func summarise(v *store.View, history *work.History, groups []index.Group) (Session, error) {
	first := groups[0]
	session := Session{ID: first.Name, Project: v.Project.Name, Started: time.Unix(first.First, 0).UTC(), Ended: time.Unix(groups[len(groups)-1].Last, 0).UTC()}
	for _, group := range groups {
		session.Turns += group.Items
	}
	tasks, err := history.InSitting(first.ID)
	if err != nil {
		return session, err
	}
	if len(tasks) > 0 {
		session.Host, session.Title = tasks[0].Goal().Turn.Host, titleOf(tasks[0])
		return session, nil
	}
	items, err := v.Index().Range(first.ID, 0, 0)
	for _, record := range v.LoadAll(items) {
		session.Host, session.Title = record.Turn.Host, excerpt.Cut(record.Said(), titleChars, nil)
	}
	return session, err
}

// Conversation returns every turn of a session, in whichever project holds it. Its id may be shortened.
func Conversation(ctx context.Context, s *store.Store, p store.Project, session string) ([]recall.Hit, error) {
	turns, _, err := store.ReadFirst(ctx, s, p, func(v *store.View) ([]recall.Hit, error) {
		items, err := v.SessionTurns(session)
		return hits(v, items), err
	})
	return turns, err
}

// Around returns a turn with up to reach turns on each side of it.
func Around(ctx context.Context, s *store.Store, turn store.Found, reach int) ([]recall.Hit, error) {
	return store.Read(ctx, s, turn.Project, func(v *store.View) ([]recall.Hit, error) {
		items, err := v.SessionTurns(turn.Turn.Session)
		at := slices.IndexFunc(items, func(item index.Item) bool { return item.ID == turn.ID })
		return hits(v, items[max(0, at-reach):min(len(items), at+reach+1)]), err
	})
}

func hits(v *store.View, items []index.Item) []recall.Hit {
	all := []recall.Hit{}
	for _, record := range v.LoadAll(items) {
		all = append(all, recall.HitOf(v.Project, record))
	}
	return all
}
