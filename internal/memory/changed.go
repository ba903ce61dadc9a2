package memory

import (
	"slices"

	"github.com/remora/remora/internal/catalog"
	"github.com/remora/remora/internal/index"
	"github.com/remora/remora/internal/note"
	"github.com/remora/remora/internal/state"
)

// notesChanged follows up on note files, whoever changed them. It is the one place where a note becomes
// superseded, so a crash between writing a successor and retiring its predecessor mends itself.
func (p *Project) notesChanged(changes catalog.Changes) error {
	if len(changes.Written) > 0 {
		p.store.embedNotes()
	}
	changes, err := p.teamChanged(changes)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(changes.Written, p.store.wantsSummary) {
		p.store.wake()
	}
	if err := p.buryRemoved(changes); err != nil {
		return err
	}
	for _, successor := range changes.Written {
		for _, id := range successor.Supersedes {
			items, err := changes.Holding(id)
			if err == nil && id != successor.ID && successor.Status != note.Review {
				err = p.supersede(items, successor)
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// buryRemoved passes over a note whose file was only renamed.
func (p *Project) buryRemoved(changes catalog.Changes) error {
	var gone []state.Tombstone
	for _, item := range changes.Removed {
		left, err := changes.Holding(item.ID)
		if err != nil {
			return err
		}
		if len(left) == 0 {
			gone = append(gone, state.Tombstone{ID: item.ID, Digest: item.Digest})
		}
	}
	return p.store.marks.Bury(gone...)
}

func (p *Project) supersede(items []index.Item, successor note.Note) error {
	for _, item := range items {
		if item.Shelf != index.Notes || catalog.IsShared(item.Folder) {
			continue
		}
		old, err := note.Read(item.Path)
		if err != nil || old.ID != item.ID || old.Status == note.Superseded || old.Unmerged() {
			continue
		}
		old.Status = note.Superseded
		if err := old.Write(); err != nil {
			return err
		}
		p.log(state.Event{Kind: state.Superseded, Items: []state.Mention{{ID: old.ID, Why: "replaced by " + successor.ID}}})
	}
	return nil
}
