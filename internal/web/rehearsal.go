package web

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/remora/remora/internal/host/all"
	"github.com/remora/remora/internal/learn"
	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/recall"
	"github.com/remora/remora/internal/recall/browse"
	"github.com/remora/remora/internal/session"
	"github.com/remora/remora/internal/store"
	"github.com/remora/remora/internal/store/edit"
	"github.com/remora/remora/internal/text/prose"
	"github.com/remora/remora/internal/text/reason"
)

// rehearse runs the hooks of the agent that the address names, or else of the one that last worked here.
func (c call) rehearse(prompt string) (session.Rehearsal, object, error) {
	latest, err := browse.LatestHost(c.Context(), c.Store, c.project)
	if err != nil {
		return session.Rehearsal{}, nil, err
	}
	host, _ := all.Find(cmp.Or(c.param("host"), latest))
	r, err := c.Sessions().Rehearse(c.Context(), c.project, host.Traits, prompt)
	return r, object{"host": host.Name, "hosts": all.Names(), "branch": r.Branch, "paused": r.Paused}, err
}

// line is one of the brief's, with its source.
type line struct {
	Heading reason.Reason `json:"heading"`
	Type    string        `json:"type"`
	ID      string        `json:"id"`
	Time    time.Time     `json:"time,omitzero"`
	Text    string        `json:"text"`
	Note    *card         `json:"note,omitempty"`
}

func readBrief(c call) (any, error) {
	r, answer, err := c.rehearse("")
	if err != nil {
		return nil, err
	}
	notes, err := store.Read(c.Context(), c.Store, c.project, func(v *store.View) (notes []store.Note, err error) {
		for _, hit := range r.Brief.Hits {
			if hit.NoteHit == nil {
				continue
			}
			if n, err := edit.FindCopy(v, hit.ID, hit.Path); err == nil { // if its file has just gone, its line has no tools
				notes = append(notes, n)
			}
		}
		return notes, nil
	})
	cards, failure := c.cards(notes...)
	lines := []line{}
	for i, item := range r.Brief.Lines {
		shown := line{Heading: reason.Parse(item.Heading), Type: r.Brief.Hits[i].Type, ID: item.ID, Time: item.Time, Text: item.Text}
		if at := slices.IndexFunc(cards, func(n card) bool { return n.Path == r.Brief.Hits[i].Path }); at >= 0 {
			shown.Note = &cards[at]
		}
		lines = append(lines, shown)
	}
	maps.Copy(answer, object{"lines": lines, "context": r.Brief.Context, "chars": utf8.RuneCountInString(r.Brief.Context), "budget": recall.BriefChars,
		"left_out": r.Brief.LeftOut(), "short_pins": r.Brief.ShortPins})
	return answer, errors.Join(err, failure)
}

// effect is what a prompt would do to the notes.
type effect struct {
	// Outcome is kept, held, repeated, retired or withheld.
	Outcome  string     `json:"outcome"`
	Text     string     `json:"text"`
	Replaces []relative `json:"replaces,omitempty"`
}

func outcomeOf(kept learn.Captured) string {
	switch {
	case kept.Withheld:
		return "withheld"
	case kept.Retired:
		return "retired"
	case kept.Repeated:
		return "repeated"
	case kept.Note.Status == memory.Review:
		return "held"
	}
	return "kept"
}

func rehearsePrompt(c call) (any, error) {
	var asked struct{ Prompt string }
	if err := c.decode(&asked); err != nil {
		return nil, err
	}
	r, answer, err := c.rehearse(strings.TrimSpace(asked.Prompt))
	if err != nil {
		return nil, err
	}
	effects, err := store.Read(c.Context(), c.Store, c.project, func(v *store.View) ([]effect, error) {
		return mapped(slices.DeleteFunc(slices.Clone(r.Kept), func(kept learn.Captured) bool { return kept.Doubtful }), func(kept learn.Captured) effect {
			e := effect{Outcome: outcomeOf(kept), Text: kept.Note.Text}
			for _, id := range kept.Note.Supersedes {
				if old := v.ByID(id).Note; old != nil && kept.IsNew() {
					e.Replaces = append(e.Replaces, relativeOf(v.Project.Place(*old)))
				}
			}
			return e
		}), nil
	})
	marker := prose.NewMarker(asked.Prompt)
	given := rows(r.Recalled.Hits, marker)
	for i, line := range r.Recalled.Lines {
		given[i].Excerpt = listOf(marker.Line(line.Text))
	}
	maps.Copy(answer, object{"context": strings.TrimSpace(r.Recalled.Context + "\n" + r.Nudge), "nudged": r.Nudge != "", "effects": effects,
		"hits": given, "rejected": rows(r.Recalled.Rejected, marker)})
	return answer, err
}

func hostTitles() map[string]string {
	titles := map[string]string{}
	for _, h := range all.Hosts() {
		titles[h.Name] = h.Title
	}
	return titles
}
