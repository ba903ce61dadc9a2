package store

import (
	"context"
	"errors"

	"github.com/remora/remora/internal/store/eventlog"
	"github.com/remora/remora/internal/store/internal/trust"
	"github.com/remora/remora/internal/store/place"
)

func (s *Store) trust(p Project) trust.Records { return trust.Of(s.State, p.Name) }

// TrustTeam starts or stops using the repository's team notes, and returns the project as it then is.
func (s *Store) TrustTeam(ctx context.Context, p Project, trusted bool) (Project, error) {
	if team := p.Team(); !team.Exists && (trusted || !team.Judged) {
		return p, place.ErrNoTeam
	}
	notes, _, err := p.TeamNotes()
	var shown []trust.Change
	for _, n := range notes {
		shown = append(shown, trust.Writing(n.Note))
	}
	records := s.trust(p)
	if err := errors.Join(err, records.Seen(shown...), p.Create()); err != nil {
		return p, err
	}
	if p, err = p.JudgeTeam(records, trusted); err != nil {
		return p, err
	}
	records.TakeNews() // the user has just been shown all of it
	_, err = s.CatchUp(ctx, p, nil)
	return p, err
}

// TakeTeamNews returns, once, the changes to a team's notes that the user has not been told of.
func (s *Store) TakeTeamNews(p Project) []eventlog.Mention { return s.trust(p).TakeNews() }
