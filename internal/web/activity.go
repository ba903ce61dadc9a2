package web

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/remora/remora/internal/recall/browse"
	"github.com/remora/remora/internal/report"
	"github.com/remora/remora/internal/store"
	"github.com/remora/remora/internal/store/edit"
	"github.com/remora/remora/internal/store/eventlog"
	"github.com/remora/remora/internal/text/analyze"
	"github.com/remora/remora/internal/text/excerpt"
	"github.com/remora/remora/internal/text/reason"
)

// event is an entry of the log as the page shows it.
type event struct {
	eventlog.Event
	Detail reason.Reason `json:"detail,omitzero"`
	Items  []mention     `json:"items"`
	// Recorded is false while history has nothing under its session, as for some agents' subagents.
	Recorded bool `json:"recorded"`
	// Brief is true of what a session opened with.
	Brief bool `json:"brief"`
}

type mention struct {
	ID   string        `json:"id"`
	Text string        `json:"text"`
	Why  reason.Reason `json:"why"`
}

func readLog(c call) (any, error) {
	// What a live session has said so far is stored first, so that its links lead somewhere. If that fails, it has none.
	_ = edit.StoreQueuedTurns(c.Context(), c.Store)
	_ = c.Intake().ReadLive(c.Context(), c.project)
	events, err := c.Reporter().Events(c.project, c.param("show") == "all")
	if err != nil {
		return nil, err
	}
	slices.Reverse(events)
	page := c.paging(pageSize)
	entries, err := c.Reporter().Entries(c.Context(), c.project, stretchOf(page, events))
	if err != nil {
		return nil, err
	}
	shown, err := store.Read(c.Context(), c.Store, c.project, func(v *store.View) ([]event, error) {
		return mapped(entries, func(entry report.Entry) event {
			sittings, _ := browse.SittingsOf(v, entry.Session)
			items := mapped(entry.Items, mentionOf)
			return event{entry.Event, reason.Parse(entry.Detail), items, len(sittings) > 0, len(items) > 0 && slices.Contains(inBrief[:], items[0].Why.Code)}
		}), nil
	})
	return object{"events": shown, "page": page}, err
}

var inBrief = [...]string{reason.Pinned, reason.RuleInBrief, reason.NoteInBrief, reason.PracticeInBrief, reason.InProfile, reason.RecentWork, reason.OwnWork}

func mentionOf(m report.Mentioned) mention {
	const chars = 160
	return mention{m.ID, excerpt.Cut(cmp.Or(excerpt.WithoutMarkup(analyze.Clip(m.Text, 4*chars)), m.Text), chars, nil), reason.Parse(m.Why)}
}

func readTrend(c call) (any, error) {
	const shortest, longest = 30, 365
	length, _ := strconv.Atoi(c.param("days")) // anything else means the shortest
	days, err := c.Reporter().Trend(c.Context(), c.project, min(max(length, shortest), longest))
	if err != nil {
		return nil, err
	}
	stats, err := c.Reporter().Counts(c.Context(), c.project)
	return object{"days": days, "stats": stats}, err
}
