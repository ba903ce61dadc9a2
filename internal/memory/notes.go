package memory

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/remora/remora/internal/catalog"
	"github.com/remora/remora/internal/config"
	"github.com/remora/remora/internal/disk"
	"github.com/remora/remora/internal/ident"
	"github.com/remora/remora/internal/index"
	"github.com/remora/remora/internal/inject"
	"github.com/remora/remora/internal/note"
	"github.com/remora/remora/internal/redact"
	"github.com/remora/remora/internal/state"
)

// Scope says whom a note applies to.
type Scope string

// The scopes.
const (
	Personal Scope = "project"
	Global   Scope = "global"
	Team     Scope = "team"
)

// Note is a note and its place in the store.
type Note struct {
	note.Note
	// Project is empty for a global note.
	Project string `json:"project"`
	Scope   Scope  `json:"scope"`
	Stale   bool   `json:"stale"`
	// Revision is what a Change quotes to show which copy it was made on.
	Revision string `json:"revision"`
}

func (n Note) ofTeam() bool { return n.Scope == Team }

func (p *Project) place(n note.Note) Note {
	if disk.Within(p.store.globalDir(), n.Path) {
		return Note{Note: n, Scope: Global, Revision: n.Revision()}
	}
	scope := Personal
	if p.inTeam(n.Path) {
		scope = Team
	}
	return Note{Note: n, Project: p.Name, Scope: scope, Stale: len(n.Files) > 0 && n.Stale(p.Root()), Revision: n.Revision()}
}

func (p *Project) dirOf(scope Scope) string {
	switch scope {
	case Global:
		return p.store.globalDir()
	case Team:
		return p.team.dir()
	default:
		return p.NotesDir()
	}
}

// Add stores a note that the user wrote: its Text, and any of Kind, Tags, Pinned, Files and Supersedes.
// If the scope has the same text already, that note gains what is new, and fresh is false.
func (p *Project) Add(ctx context.Context, draft note.Note, scope Scope) (added Note, fresh bool, err error) {
	if draft, err = p.store.admit(draft); err == nil && scope == Team {
		err = p.admitToTeam(draft)
	}
	if err != nil {
		return added, false, err
	}
	err = p.write(ctx, func() error {
		var replaced []Note
		for i, id := range draft.Supersedes {
			old, err := p.findNote(id)
			if err != nil {
				return err
			}
			if old.ofTeam() != (scope == Team) {
				return fmt.Errorf("a team note and one of your own cannot supersede each other, and %s is a %s note", old.ID, old.Scope)
			}
			draft.Supersedes[i], replaced = old.ID, append(replaced, old)
		}
		twin, err := p.twin(draft.Text, p.dirOf(scope))
		if err != nil {
			return err
		}
		n := p.newNote(draft, scope)
		if fresh = twin == nil; !fresh {
			n = merge(*twin, draft)
		}
		added = p.place(n)
		if err := p.save(n); err != nil {
			return err
		}
		// Only a command may write into the repository, so this is not left to notesChanged.
		for _, old := range replaced {
			if old.ofTeam() && old.ID != n.ID {
				if err := p.retire(old.Note, "replaced by "+n.ID); err != nil {
					return err
				}
			}
		}
		return nil
	})
	if err == nil && fresh {
		p.log(state.Event{Kind: state.Kept, Items: []state.Mention{{ID: added.ID, Why: "added by hand"}}})
	}
	return added, fresh, err
}

// admit applies the limits and privacy rules that every new note is subject to.
func (s *Store) admit(n note.Note) (note.Note, error) {
	if len(n.Text) > note.MaxBytes {
		return n, fmt.Errorf("a note has at most %d KiB; keep longer text as a document", note.MaxBytes>>10)
	}
	text, action := s.screen(redact.Text(inject.Strip(strings.ReplaceAll(strings.ToValidUTF8(n.Text, "\uFFFD"), "\r\n", "\n"))))
	switch {
	case text == "":
		return n, errors.New("the note is empty")
	case note.HasConflictMarkers(text):
		return n, errors.New("the note has git's conflict markers; remove them, or indent them if they are meant")
	case action == config.Skip:
		return n, errSensitive
	case action == config.Review:
		n.Status = note.Review
	}
	n.Text = text
	return s.admitLabels(n), nil
}

func (s *Store) admitLabels(n note.Note) note.Note {
	n.Kind, n.Tags = strings.ToLower(redact.Text(n.Kind)), union(nil, n.Tags)
	for i, tag := range n.Tags {
		n.Tags[i] = s.mask(tag)
	}
	return n
}

var errSensitive = errors.New("the note holds one of privacy.words, and privacy.on_match is skip; nothing was stored")

func (p *Project) newNote(n note.Note, scope Scope) note.Note {
	n.ID, n.Status = ident.Random(note.IDLength), cmp.Or(n.Status, note.Active)
	n.Created = cmp.Or(n.Created, time.Now()).UTC().Truncate(time.Second)
	n.Path = filepath.Join(p.dirOf(scope), n.FileName())
	return n
}

// twin returns the note in dir that has the same text and has not been superseded, if any.
func (p *Project) twin(text, dir string) (*note.Note, error) {
	items, err := p.catalog.Labelled(index.Notes, catalog.DigestLabel(catalog.Digest(text)))
	for _, record := range p.catalog.LoadAll(items) {
		if p.catalog.Locate(record.Folder) == dir && record.Note.Status != note.Superseded {
			return record.Note, nil
		}
	}
	return nil, err
}

func merge(n, more note.Note) note.Note {
	n.Pinned, n.Kind = n.Pinned || more.Pinned, cmp.Or(more.Kind, n.Kind)
	n.Tags, n.Files = union(n.Tags, more.Tags), union(n.Files, more.Files)
	n.Supersedes = without(union(n.Supersedes, more.Supersedes), n.ID)
	return n
}

func union(first, second []string) []string {
	all := []string{}
	for _, item := range slices.Concat(first, second) {
		if item = strings.TrimSpace(item); item != "" && !slices.Contains(all, item) {
			all = append(all, item)
		}
	}
	return all
}

// Notes reads the notes of projects from their files, whatever their status, newest first. A global note
// comes once. unreadable names the files that could not be read.
func Notes(projects []*Project) (notes []Note, unreadable []error, err error) {
	notes = []Note{}
	listed := map[string]bool{}
	for _, p := range projects {
		for _, source := range p.catalog.Sources {
			if source.Shelf != index.Notes || listed[source.Path] {
				continue
			}
			listed[source.Path] = true
			read, failed, err := p.readNotes(source)
			if err != nil {
				return nil, nil, err
			}
			notes, unreadable = append(notes, read...), append(unreadable, failed...)
		}
	}
	sortNotes(notes)
	return notes, unreadable, nil
}

func (p *Project) readNotes(source catalog.Source) (notes []Note, unreadable []error, err error) {
	notes = []Note{}
	paths, err := source.Paths()
	for _, path := range paths {
		if n, err := note.Read(path); err != nil {
			unreadable = append(unreadable, err)
		} else if n.Text != "" {
			notes = append(notes, p.place(n))
		}
	}
	return notes, unreadable, err
}

func sortNotes(notes []Note) {
	slices.SortFunc(notes, func(a, b Note) int {
		return cmp.Or(b.Created.Compare(a.Created), b.Modified.Compare(a.Modified), cmp.Compare(a.ID, b.ID))
	})
}

func (p *Project) log(event state.Event) {
	event.Project = p.Name
	_ = p.store.State.Log(event) // the log is a courtesy, and the work itself is done
}
