package backup

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"

	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/store"
	"github.com/remora/remora/internal/store/internal/marks"
	"github.com/remora/remora/internal/store/note"
	"github.com/remora/remora/internal/store/place"
	"github.com/remora/remora/internal/system/disk"
	"github.com/remora/remora/internal/system/state"
)

// Export says what to write.
type Export struct {
	Projects []store.Project
	// Whole adds what belongs to no one project: the global notes, and what was deleted or paused.
	Whole bool
	// NotesOnly leaves out history, and all else that only a restoration needs.
	NotesOnly bool
	JSON      bool
}

// Counts are of the notes and turns in an export.
type Counts struct {
	Notes int `json:"notes"`
	Turns int `json:"turns"`
}

type exporter struct {
	Export
	Counts
	encoder
	store    *store.Store
	origins  *marks.Origins
	journals map[string]string
}

// Write writes the export. The same store gives the same bytes.
func (e Export) Write(ctx context.Context, s *store.Store, w io.Writer) (Counts, error) {
	x := exporter{Export: e, store: s, origins: marks.NewOrigins(s.State)}
	x.Projects = slices.SortedFunc(slices.Values(e.Projects), func(a, b store.Project) int { return cmp.Compare(a.Name, b.Name) })
	x.journals = x.filesIn(journalsFolder) // first, since they must not be ahead of the notes
	entries, err := x.readNotes(ctx)
	if err != nil {
		return Counts{}, fmt.Errorf("the export would not be whole: %w", err)
	}
	open, version, out := newMarkdown, wholeVersion, bufio.NewWriter(w)
	if e.JSON {
		open = newJSON
	}
	if e.NotesOnly {
		version = notesVersion
	}
	if x.encoder, err = open(out, version); err != nil {
		return Counts{}, err
	}
	for _, n := range entries {
		x.Notes, err = x.Notes+1, errors.Join(err, x.add(notes, n))
	}
	if err == nil && !e.NotesOnly {
		err = cmp.Or(x.addTurns(), x.addProjects(), x.addState())
	}
	if err != nil {
		return Counts{}, err
	}
	return x.Counts, cmp.Or(x.end(), out.Flush())
}

// readNotes leaves out a team's, which their repository keeps.
func (x *exporter) readNotes(ctx context.Context) (entries []*noteEntry, err error) {
	byName := map[string]store.Project{}
	for _, p := range x.Projects {
		byName[p.Name], byName[""] = p, p
		// This moves history of an older format. A store that cannot be written to can still be exported.
		if _, err := x.store.CatchUp(ctx, p, nil); err != nil && disk.Exists(p.Format1History()) {
			return nil, err
		}
	}
	all, unreadable, err := store.Notes(x.Projects...)
	if err := errors.Join(append(unreadable, err, x.origins.Load())...); err != nil {
		return nil, err
	}
	for _, n := range all {
		p, wanted := byName[n.Project]
		if !wanted || n.Scope == memory.Team || n.Scope == memory.Global && !x.Whole {
			continue
		}
		entry := &noteEntry{Project: n.Project, Note: n.Note}
		if !x.NotesOnly {
			if err := entry.describeFile(p.NotesDir(n.Scope)); err != nil {
				return nil, err
			}
			entry.StatedBy = slices.Sorted(slices.Values(x.origins.TurnsOf(n.ID)))
		}
		entry.Path, entry.Problem = "", ""
		entries = append(entries, entry)
	}
	slices.SortFunc(entries, func(a, b *noteEntry) int {
		return cmp.Or(cmp.Compare(a.Project, b.Project), b.Created.Compare(a.Created), cmp.Compare(a.ID, b.ID))
	})
	return entries, nil
}

func (n *noteEntry) describeFile(dir string) error {
	if name, err := filepath.Rel(dir, n.Path); err == nil && name != note.FileName(n.Note) {
		n.File = filepath.ToSlash(name)
	}
	content, err := disk.ReadFile(n.Path)
	if usual, _ := note.Markdown(n.Note); string(content) != usual {
		n.Content = content
	}
	return err
}

// filesIn returns the contents of a folder of the state, by name.
func (x *exporter) filesIn(folder string) map[string]string {
	files := map[string]string{}
	for _, path := range state.List(x.store.State.Path(folder)) {
		if data, _ := disk.ReadFile(path); len(data) > 0 { // without a journal, everything is compared again
			files[filepath.Base(path)] = string(data)
		}
	}
	return files
}

func (x *exporter) addTurns() (failure error) {
	for _, p := range x.Projects {
		err := p.EachTurn(func(turn memory.Turn) {
			x.Turns, failure = x.Turns+1, cmp.Or(failure, x.add(turns, &turnEntry{p.Name, turn, slices.Sorted(slices.Values(x.origins.NotesFrom(turn.Key)))}))
		})
		if err := cmp.Or(err, failure); err != nil {
			return err
		}
	}
	return nil
}

func (x *exporter) addProjects() error {
	places := x.store.Places()
	known := places.Registry.Read()
	for _, p := range x.Projects {
		documents, err := places.Followed(p)
		if err == nil && p.Exists() {
			err = x.add(projects, &projectEntry{p.Name, known.Whereabouts(p.Name), documents})
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (x *exporter) addState() error {
	if !x.Whole {
		return nil
	}
	dir := x.store.State
	tombstones := marks.NewTombstones(dir, x.store.Log.Now)
	pruned, err := marks.Pruned{Dir: dir}.All()
	documents, unread := x.store.Places().Followed(place.Everywhere)
	if err := errors.Join(err, unread, tombstones.Load()); err != nil {
		return err
	}
	return x.add(stateSection, &stateEntry{x.journals, x.filesIn(verdictsFolder), tombstones.All(), pruned, x.store.Pauses.Record(), documents})
}
