package intake

import (
	"context"
	"fmt"

	"github.com/remora/remora/internal/store"
	"github.com/remora/remora/internal/system/state"
	"github.com/remora/remora/internal/transcript"
)

// bookmark is how far a transcript has been read. Losing it costs only a second reading.
type bookmark struct {
	Cursor transcript.Cursor `json:"cursor"`
	// Project and Key name a turn that was stored from it. If that has vanished, so may others have.
	Project string `json:"project,omitempty"`
	Key     string `json:"key,omitempty"`
}

// bookmarkPath names the destination too, since one file may be imported into several projects.
func (im *importer) bookmarkPath(transcript string) string {
	return im.Store.State.Keyed("bookmarks", transcript, fmt.Sprint(im.job.Into.Name, im.job.Only))
}

// bookmark returns where to go on reading, unless what was read before has been lost.
func (im *importer) bookmark(ctx context.Context, path string) (bookmark, error) {
	if im.job.enrich != nil {
		return bookmark{}, nil
	}
	b, _ := state.Get[bookmark](im.bookmarkPath(path))
	if b.Key == "" {
		return b, nil
	}
	p, err := im.Store.Named(b.Project)
	if err != nil {
		return b, err
	}
	known, err := store.Read(ctx, im.Store, p, func(v *store.View) (map[string]bool, error) { return v.Index().Known([]string{b.Key}) })
	if !known[b.Key] {
		return bookmark{}, err
	}
	return b, err
}
