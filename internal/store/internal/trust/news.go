package trust

import (
	"os"
	"slices"
	"strconv"

	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/store/eventlog"
	"github.com/remora/remora/internal/store/index"
	"github.com/remora/remora/internal/system/disk"
	"github.com/remora/remora/internal/system/ident"
	"github.com/remora/remora/internal/system/state"
	"github.com/remora/remora/internal/text/reason"
)

// Change is one to a team's note. It is announced once, however often branches and worktrees bring it back.
type Change struct {
	eventlog.Mention
	key string
}

// Writing is the change by which a note came to be as it is. Its key covers all that the note can make an agent read.
func Writing(n memory.Note) Change {
	why := reason.TeamWritten
	switch {
	case n.Unmerged():
		why = reason.TeamUnmerged
	case n.Status != memory.Active:
		why = reason.TeamRetired
	}
	return Change{eventlog.Mention{ID: n.ID, Why: why}, ident.Derive(12, n.ID, n.Revision(), n.Extra)}
}

// Removal is the change by which a note went.
func Removal(item index.Item) Change {
	return Change{eventlog.Mention{ID: item.ID, Why: reason.TeamRemoved}, ident.Derive(12, reason.TeamRemoved, item.ID, strconv.FormatInt(item.Digest, 36))}
}

func (r Records) known() state.Set { return state.Set(r.dir.Path("known.jsonl")) }

// Seen records changes that are no news, as the user made them or was shown them.
func (r Records) Seen(changes ...Change) error {
	var keys []string
	for _, change := range changes {
		keys = append(keys, change.key)
	}
	return r.known().Add(keys...)
}

// Announce queues those of changes that are news until the user can be told, and returns them.
func (r Records) Announce(changes []Change) (news []eventlog.Mention, err error) {
	if len(changes) == 0 {
		return nil, nil
	}
	known, err := r.known().Load()
	changes = slices.DeleteFunc(changes, func(change Change) bool { return known[change.key] })
	if err != nil || len(changes) == 0 {
		return nil, err
	}
	for _, change := range changes {
		news = append(news, change.Mention)
	}
	if err := disk.Append(r.dir.Path("news.jsonl"), state.Lines(news...)); err != nil {
		return nil, err
	}
	return news, r.Seen(changes...)
}

// TakeNews empties that queue. Of several hooks that ask at once, one gets it.
func (r Records) TakeNews() []eventlog.Mention {
	mine := r.dir.Path("." + ident.Random(12))
	if os.Rename(r.dir.Path("news.jsonl"), mine) != nil {
		return nil
	}
	defer os.Remove(mine)
	news, _ := state.Read[eventlog.Mention](mine)
	return news
}
