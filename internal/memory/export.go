package memory

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/remora/remora/internal/disk"
	"github.com/remora/remora/internal/ident"
	"github.com/remora/remora/internal/note"
	"github.com/remora/remora/internal/redact"
)

// Export returns every project's notes, and the global ones, by project.
func (p *Project) Export() ([]note.Exported, error) {
	notes, unreadable, err := Notes(p.WithOthers())
	if err := errors.Join(append(unreadable, err)...); err != nil {
		return nil, fmt.Errorf("the export would not be whole: %w", err)
	}
	exported := []note.Exported{}
	for _, n := range notes {
		if n.Scope == Personal || n.Scope == Global {
			n.Path, n.Problem = "", ""
			exported = append(exported, note.Exported{Project: n.Project, Note: n.Note})
		}
	}
	// The same notes give the same export, whenever their files were last touched.
	slices.SortFunc(exported, func(a, b note.Exported) int {
		return cmp.Or(cmp.Compare(a.Project, b.Project), b.Created.Compare(a.Created), cmp.Compare(a.ID, b.ID))
	})
	return exported, nil
}

// restore adds an export's notes, except those that are here already or were deleted here.
func (im Import) restore(ctx context.Context, path string, tally *Imported) error {
	notes, err := note.ReadExport(path)
	if err != nil {
		return err
	}
	tally.Files++
	// In runs of one project, short enough that other writers are not kept waiting.
	const most = 200
	for len(notes) > 0 {
		run := 1
		for run < min(len(notes), most) && notes[run].Project == notes[0].Project {
			run++
		}
		p, scope := im.Into, Personal
		if notes[0].Project == "" {
			scope = Global
		} else if !im.Only {
			if p, err = p.store.named(notes[0].Project); err != nil {
				return err
			}
		}
		if err := p.write(ctx, func() error { return p.restore(notes[:run], scope, tally) }); err != nil {
			return err
		}
		notes = notes[run:]
	}
	return nil
}

func (p *Project) restore(notes []note.Exported, scope Scope, tally *Imported) error {
	for _, exported := range notes {
		n := exported.Note
		n.ID, n.Text, n.Extra = cmp.Or(n.ID, ident.Derive(note.IDLength, n.Text)), redact.Text(n.Text), redact.Text(n.Extra)
		n.Path = filepath.Join(p.dirOf(scope), n.FileName())
		if p.noteByID(n.ID) != nil || p.store.marks.Buried(n.ID) || disk.Exists(n.Path) {
			tally.Known++
			continue
		}
		if err := n.Write(); err != nil {
			return err
		}
		tally.add(cmp.Or(p.place(n).Project, string(Global)), 0, 1)
	}
	return nil
}
