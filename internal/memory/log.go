package memory

import (
	"context"
	"slices"

	"github.com/remora/remora/internal/state"
)

// Entry is an event of the log, with the present text of what it concerns.
type Entry struct {
	state.Event
	Items []Mentioned `json:"items"`
}

// Mentioned is an item of an Entry. Its text is empty if it has been deleted since.
type Mentioned struct {
	state.Mention
	Text string `json:"text"`
}

// Log returns the project's last events and the store's errors, oldest first.
// Prompts for which nothing was recalled are left out unless silences is set.
func (p *Project) Log(ctx context.Context, limit int, silences bool) (entries []Entry, err error) {
	events, err := p.store.State.Events()
	if err != nil {
		return nil, err
	}
	events = slices.DeleteFunc(events, func(e state.Event) bool {
		return e.Project != p.Name && e.Project != "" || e.Kind == state.Silent && !silences
	})
	err = p.read(ctx, func() error {
		entries = []Entry{}
		for _, event := range events[max(0, len(events)-max(0, limit)):] {
			entry := Entry{Event: event, Items: []Mentioned{}}
			for _, mention := range event.Items {
				item := Mentioned{Mention: mention}
				if record, err := p.find(mention.ID); err == nil && record.ID == mention.ID {
					item.Text = said(record)
				}
				entry.Items = append(entry.Items, item)
			}
			entries = append(entries, entry)
		}
		return nil
	})
	return entries, err
}
