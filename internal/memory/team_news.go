package memory

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/remora/remora/internal/catalog"
	"github.com/remora/remora/internal/ident"
	"github.com/remora/remora/internal/index"
	"github.com/remora/remora/internal/inject"
	"github.com/remora/remora/internal/note"
	"github.com/remora/remora/internal/state"
)

// A change to the team's notes is announced once, however often branches and worktrees bring it back.

// edition names all that a note can make an agent read.
func edition(n note.Note) string { return ident.Derive(12, n.ID, n.Revision(), n.Extra) }

func removal(item index.Item) string {
	return ident.Derive(12, "removed", item.ID, strconv.FormatInt(item.Digest, 36))
}

// save writes a note at the user's wish, which makes it no news.
func (p *Project) save(n note.Note) error {
	if p.inTeam(n.Path) {
		if err := p.teamState().Known().Add(edition(n)); err != nil {
			return err
		}
	}
	return n.Write()
}

// teamChanged takes the team's notes out of changes and queues the news of them. Nothing else
// follows from them: a file that goes may only be on another branch, and none supersedes a personal note.
func (p *Project) teamChanged(changes catalog.Changes) (rest catalog.Changes, err error) {
	rest.Holding = changes.Holding
	var keys []string
	var news []state.Mention
	present := map[string]bool{}
	for _, n := range changes.Written {
		if present[n.ID] = true; !p.inTeam(n.Path) {
			rest.Written = append(rest.Written, n)
			continue
		}
		keys, news = append(keys, edition(n)), append(news, state.Mention{ID: n.ID, Why: tidings(n)})
	}
	for _, item := range changes.Removed {
		if !catalog.IsShared(item.Folder) {
			rest.Removed = append(rest.Removed, item)
		} else if !present[item.ID] {
			keys, news = append(keys, removal(item)), append(news, state.Mention{ID: item.ID, Why: "removed"})
		}
	}
	if len(keys) == 0 {
		return rest, nil
	}
	known, err := p.teamState().Known().Load()
	if err != nil {
		return rest, err
	}
	var freshKeys []string
	var fresh []state.Mention
	for i, key := range keys {
		if !known[key] {
			freshKeys, fresh = append(freshKeys, key), append(fresh, news[i])
		}
	}
	if len(fresh) == 0 {
		return rest, nil
	}
	p.log(state.Event{Kind: state.TeamChanged, Items: fresh})
	if err := p.teamState().Announce(fresh...); err != nil {
		return rest, err
	}
	return rest, p.teamState().Known().Add(freshKeys...)
}

const (
	written  = "new or changed"
	unmerged = "ignored until its merge conflict is resolved"
)

func tidings(n note.Note) string {
	switch {
	case n.Unmerged():
		return unmerged
	case n.Status != note.Active:
		return "no longer in use"
	}
	return written
}

// announce adds to a receipt what the user should know of the team's notes.
func (l Live) announce(receipt string, opening bool) string {
	p := l.Project
	var notice string
	switch {
	case l.hookless:
	case p.team.trusted:
		notice = p.tell(p.teamState().TakeNews())
	case opening && !p.team.judged && p.team.exists():
		notice = "Remora ignores this repository's team notes until you run `remora team trust`; `remora team` shows them"
	}
	return strings.TrimSpace(receipt + "\n" + notice)
}

func (p *Project) tell(news []state.Mention) string {
	const most = 3
	var parts []string
	told := map[string]bool{}
	for i := range news {
		// The last word on each note, and those that need the user before the others.
		m := news[len(news)-1-i]
		if told[m.ID] {
			continue
		}
		told[m.ID] = true
		part := inject.Cut(m.ID, 20, nil) + " is " + m.Why
		if m.Why == unmerged {
			parts = append([]string{part}, parts...)
			continue
		}
		if m.Why == written && len(parts) < most {
			if n := p.noteByID(m.ID); n != nil {
				part = fmt.Sprintf("%s now says %q", inject.Cut(m.ID, 20, nil), inject.Cut(p.store.brief(*n, nil), 60, nil))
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
