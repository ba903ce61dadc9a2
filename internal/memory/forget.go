package memory

import (
	"context"
	"slices"

	"github.com/remora/remora/internal/catalog"
	"github.com/remora/remora/internal/disk"
	"github.com/remora/remora/internal/history"
	"github.com/remora/remora/internal/index"
	"github.com/remora/remora/internal/state"
)

// Erased lists what Delete removed.
type Erased struct {
	Notes []string `json:"notes"`
	Turns []string `json:"turns"`
}

// Delete erases notes and turns by id, and whole sessions. A note takes with it the turns that stated it,
// and those turns their notes. Nothing is erased unless everything named is found.
func (p *Project) Delete(ctx context.Context, ids, sessions []string) (Erased, error) {
	erased := Erased{Notes: []string{}, Turns: []string{}}
	// Turns that are still queued would otherwise outlive the deletion. What fails is in the log.
	_ = p.store.drain(ctx)
	doomed := map[*Project][]index.Item{}
	for _, id := range ids {
		found, err := p.Find(ctx, id)
		if err != nil {
			return erased, err
		}
		if found.Section != nil {
			return erased, errInDocument(found)
		}
		doomed[found.Project] = append(doomed[found.Project], found.Item)
	}
	for _, session := range sessions {
		holder, items, err := p.findSession(ctx, session)
		if err != nil {
			return erased, err
		}
		doomed[holder] = append(doomed[holder], items...)
	}
	for holder, items := range doomed {
		if err := holder.write(ctx, func() error { return holder.erase(items, &erased) }); err != nil {
			return erased, err
		}
	}
	return erased, nil
}

func (p *Project) erase(named []index.Item, erased *Erased) error {
	items, err := p.withKin(named)
	if err != nil {
		return err
	}
	return p.eraseExactly(items, erased)
}

func (p *Project) eraseExactly(items []index.Item, erased *Erased) error {
	if err := p.muteReplies(items); err != nil {
		return err
	}
	var tombstones []state.Tombstone
	var noteFiles []string
	turnFiles := map[string]map[string]bool{}
	for _, item := range items {
		switch item.Shelf {
		case index.Notes:
			tombstones = append(tombstones, state.Tombstone{ID: item.ID, Digest: item.Digest})
			noteFiles, erased.Notes = append(noteFiles, p.catalog.Locate(item.Path)), append(erased.Notes, item.ID)
			if catalog.IsShared(item.Folder) {
				if err := p.teamState().Known().Add(removal(item)); err != nil {
					return err
				}
			}
		default:
			if turnFiles[item.Path] == nil {
				turnFiles[item.Path] = map[string]bool{}
			}
			tombstones = append(tombstones, state.Tombstone{ID: item.ID})
			turnFiles[item.Path][item.ID], erased.Turns = true, append(erased.Turns, item.ID)
		}
	}
	if err := p.store.marks.Bury(tombstones...); err != nil {
		return err
	}
	for _, path := range noteFiles {
		if err := disk.Remove(path); err != nil {
			return err
		}
	}
	_ = p.catalog.Close() // Windows cannot replace a file that is open
	for path, keys := range turnFiles {
		if err := history.Erase(path, keys); err != nil {
			return err
		}
	}
	return nil
}

// muteReplies ties the answers to a prompt to the notes that it stated. They often echo it,
// and once the prompt is erased nothing else would keep them from being recalled.
func (p *Project) muteReplies(items []index.Item) error {
	var origins []state.Origin
	for _, item := range items {
		for _, id := range p.store.marks.NotesFrom(item.ID) {
			after, err := p.catalog.Index().Range(item.Doc.Group(), item.Doc.Position()+1, item.Doc.Position()+exchangeReach)
			if err != nil {
				return err
			}
			for ; len(after) > 0 && !after[0].Lead; after = after[1:] {
				origins = append(origins, state.Origin{Turn: after[0].ID, Note: id})
			}
		}
	}
	return p.store.marks.Tie(origins...)
}

// withKin adds what would otherwise keep the same words: the turns that
// stated a note, and the notes that have no other origin than the given turns.
func (p *Project) withKin(named []index.Item) ([]index.Item, error) {
	marks, ids := p.store.marks, map[string]bool{}
	for _, item := range named {
		ids[item.ID] = true
	}
	var order []string
	for _, item := range named {
		order = append(append(order, item.ID), marks.TurnsOf(item.ID)...)
		for _, id := range marks.NotesFrom(item.ID) {
			if !slices.ContainsFunc(marks.TurnsOf(id), func(turn string) bool { return !ids[turn] }) {
				order = append(order, id)
			}
		}
	}
	var items []index.Item
	clear(ids)
	for _, id := range order {
		if ids[id] {
			continue
		}
		ids[id] = true
		found, err := p.catalog.Index().ItemsByID(id, maxCopies)
		if err != nil {
			return nil, err
		}
		// A file of the team's goes only when it is named itself.
		items = append(items, slices.DeleteFunc(found, func(item index.Item) bool {
			return item.ID != id || catalog.IsShared(item.Folder) && !slices.ContainsFunc(named, func(n index.Item) bool { return n.Path == item.Path })
		})...)
	}
	return items, nil
}

// maxCopies bounds the files that share an id because someone copied one.
const maxCopies = 20
