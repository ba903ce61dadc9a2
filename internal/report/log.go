package report

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/remora/remora/internal/store"
	"github.com/remora/remora/internal/store/document"
	"github.com/remora/remora/internal/store/eventlog"
	"github.com/remora/remora/internal/text/analyze"
	"github.com/remora/remora/internal/text/reason"
)

// Entry is an event of the log, with the present text of what it concerns.
type Entry struct {
	eventlog.Event
	Items []Mentioned `json:"items"`
}

// Mentioned is an item of an Entry. Its text is empty if it has been deleted since.
type Mentioned struct {
	eventlog.Mention
	Text string `json:"text"`
}

// Log returns some projects' last events and the store's errors, oldest first.
// Prompts for which nothing was recalled are left out unless silences is set.
func (r Reporter) Log(ctx context.Context, projects []store.Project, limit int, silences bool) ([]Entry, error) {
	events, err := r.Store.Log.Events()
	if err != nil {
		return nil, err
	}
	byName := map[string]store.Project{"": projects[0]}
	for _, p := range projects {
		byName[p.Name] = p
	}
	events = slices.DeleteFunc(events, func(e eventlog.Event) bool {
		return byName[e.Project].Name == "" || e.Kind == eventlog.Silent && !silences
	})
	entries := []Entry{}
	for rest := events[max(0, len(events)-max(0, limit)):]; len(rest) > 0; {
		run := 1
		for run < len(rest) && rest[run].Project == rest[0].Project {
			run++
		}
		more, err := r.Entries(ctx, byName[rest[0].Project], rest[:run])
		if err != nil {
			return nil, err
		}
		entries, rest = append(entries, more...), rest[run:]
	}
	return entries, nil
}

// Events returns all those of one project that Log chooses from.
func (r Reporter) Events(p store.Project, silences bool) ([]eventlog.Event, error) {
	events, err := r.Store.Log.Events()
	return slices.DeleteFunc(events, func(e eventlog.Event) bool {
		return e.Project != p.Name && e.Project != "" || e.Kind == eventlog.Silent && !silences
	}), err
}

// Entries looks up what events concern.
func (r Reporter) Entries(ctx context.Context, p store.Project, events []eventlog.Event) ([]Entry, error) {
	return store.Read(ctx, r.Store, p, func(v *store.View) ([]Entry, error) {
		entries, records := []Entry{}, map[string]store.Record{}
		for _, event := range events {
			entry := Entry{Event: event, Items: []Mentioned{}}
			for _, mention := range event.Items {
				if mention.Section != "" && v.ByID(mention.ID).ID == "" {
					mention.ID = cmp.Or(r.sectionAt(v, mention.Section), mention.ID)
				}
				if _, read := records[mention.ID]; !read {
					records[mention.ID] = v.ByID(mention.ID)
				}
				entry.Items = append(entry.Items, Mentioned{mention, told(records[mention.ID], mention.Why)})
			}
			entries = append(entries, entry)
		}
		return entries, nil
	})
}

// told returns an item's words, but of a fix or a routine the commands, since the agent was given those.
func told(item store.Record, why string) string {
	const commandChars = 80
	if item.Turn == nil || why != reason.SameFailure && why != reason.AnotherFailure && why != reason.PracticeInBrief {
		return item.Said()
	}
	for _, call := range item.Turn.Calls {
		if call.Failed {
			return analyze.Clip(call.Command, commandChars) + " → " + call.Error
		}
	}
	return strings.Join(item.Turn.Commands(), "; ")
}

// sectionAt returns the id of the section that now stands in a place, or "".
func (r Reporter) sectionAt(v *store.View, place string) string {
	files, _ := v.Documents().Files() // what cannot be listed or read counts as gone
	for _, file := range files {
		if !strings.HasPrefix(place, document.PlaceOf(file.Path, nil)) {
			continue
		}
		d, _ := document.Read(file.Path, r.Store.Privacy.DocumentFilter())
		for _, section := range d.Sections {
			if document.PlaceOf(file.Path, section.Headings) == place {
				return section.ID
			}
		}
	}
	return ""
}
