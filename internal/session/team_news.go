package session

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/recall"
	"github.com/remora/remora/internal/store"
	"github.com/remora/remora/internal/store/eventlog"
	"github.com/remora/remora/internal/text/excerpt"
	"github.com/remora/remora/internal/text/reason"
	"github.com/remora/remora/internal/text/redact"
)

// teamNotice is what the user should know of the team's notes, if anything.
func (s *live) teamNotice(ctx context.Context, opening bool) string {
	if s.traits.Hookless {
		return ""
	}
	switch team := s.project.Team(); {
	case team.Trusted:
		return s.describeChanges(ctx, s.Store.TakeTeamNews(s.project))
	case opening && !team.Judged && team.Exists:
		return "Remora ignores this repository's team notes until you run `remora team trust`; `remora team` shows them"
	}
	return ""
}

func (s *live) describeChanges(ctx context.Context, news []eventlog.Mention) string {
	const most = 3
	var parts []string
	told := map[string]bool{}
	// The last word on each note, and those that need the user before the others.
	for _, m := range slices.Backward(news) {
		if told[m.ID] {
			continue
		}
		told[m.ID] = true
		part := excerpt.Cut(m.ID, 20, nil) + " is " + m.Why
		if m.Why == reason.TeamUnmerged {
			parts = append([]string{part}, parts...)
			continue
		}
		if m.Why == reason.TeamWritten && len(parts) < most {
			// The change is told even if its text cannot be read.
			n, _ := store.Read(ctx, s.Store, s.project, func(v *store.View) (*memory.Note, error) { return v.ByID(m.ID).Note, nil })
			if n != nil {
				part = fmt.Sprintf("%s now says %q", excerpt.Cut(m.ID, 20, nil), excerpt.Cut(recall.Shorten(*n, s.Recaller.Budget.MaxChars, nil), 60, nil))
				if n.Enforce {
					part += fmt.Sprintf(", and refuses %q", excerpt.Cut(redact.Text(strings.Join(n.Commands, "; ")), 60, nil))
				}
			}
		}
		parts = append(parts, part)
	}
	if len(parts) > most {
		parts = append(parts[:most], fmt.Sprintf("%d more are in `remora log`", len(parts)-most))
	}
	if len(parts) == 0 {
		return ""
	}
	return "Team notes changed: " + strings.Join(parts, "; ")
}
