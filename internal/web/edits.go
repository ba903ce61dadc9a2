package web

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/store"
	"github.com/remora/remora/internal/store/edit"
	"github.com/remora/remora/internal/store/note"
	"github.com/remora/remora/internal/system/disk"
	"github.com/remora/remora/internal/text/reason"
)

// saved answers a write with the note as it was stored, and says whether any of what was typed was taken out.
func (c call) saved(n store.Note, typed ...string) (object, error) {
	content, err := disk.ReadFile(n.Path)
	if err != nil {
		return nil, err
	}
	// Its keys may be quoted, so they are read from the note.
	stored := strings.Join(slices.Concat([]string{note.Source(content)}, n.Tags, n.Files, n.Commands), "\n")
	shown, err := c.card(n)
	return object{"note": shown, "redacted": slices.ContainsFunc(typed, func(text string) bool { return !strings.Contains(stored, strings.TrimSpace(text)) })}, err
}

func addNote(c call) (any, error) {
	var draft struct {
		Text, Kind              string
		Tags, Files, Commands   []string
		Pinned, Enforce, Global bool
	}
	if err := c.decode(&draft); err != nil {
		return nil, err
	}
	scope := memory.Personal
	if draft.Global {
		scope = memory.Global
	}
	typed := slices.Concat([]string{draft.Text}, draft.Tags, draft.Files, draft.Commands)
	added, err := edit.Add(c.Context(), c.Store, c.project, scope, memory.Note{Text: draft.Text, Kind: draft.Kind, Tags: draft.Tags,
		Files: draft.Files, Commands: draft.Commands, Pinned: draft.Pinned, Enforce: draft.Enforce}, reason.ByHand)
	if err != nil {
		return nil, err
	}
	if !added.Fresh {
		return object{"note": added, "known": true}, nil
	}
	return c.saved(added.Note, typed...)
}

func amendNote(c call) (any, error) {
	var change edit.Change
	if err := c.decode(&change); err != nil {
		return nil, err
	}
	if change.Revision == "" {
		return nil, fmt.Errorf("%w: an edit must quote the revision that it was made on", errMalformed)
	}
	n, err := c.find()
	if err != nil {
		return nil, err
	}
	var typed []string
	for _, list := range []*[]string{change.Tags, change.Files, change.Commands} {
		typed = append(typed, *cmp.Or(list, new([]string))...)
	}
	typed, change.Path = append(typed, *cmp.Or(change.Text, new(string))), n.Path
	formers, err := c.undoably([]store.Note{n}, func() (err error) {
		n, err = edit.Amend(c.Context(), c.Store, c.project, n.ID, change)
		return err
	})
	if err != nil {
		return nil, err
	}
	answer, err := c.saved(n, typed...)
	if err != nil {
		return nil, err
	}
	answer["undo"] = formers
	return answer, nil
}

func rewriteNote(c call) (any, error) {
	var file struct{ Before, After string }
	if err := c.decode(&file); err != nil {
		return nil, err
	}
	n, err := edit.Rewrite(c.Context(), c.Store, c.project, c.param("id"), c.param("path"), file.Before, file.After)
	if err != nil {
		return nil, err
	}
	return c.saved(n, strings.Split(file.After, "\n")...)
}

// undoably makes a change to notes, and returns what undoes it, for them and for those that they supersede.
func (c call) undoably(notes []store.Note, change func() error) ([]edit.Former, error) {
	involved, err := store.Read(c.Context(), c.Store, c.project, func(v *store.View) ([]store.Note, error) {
		involved := slices.Clone(notes)
		for _, n := range notes {
			for _, id := range n.Supersedes {
				if old, err := v.FindNote(id); err == nil && !slices.ContainsFunc(involved, func(other store.Note) bool { return other.Path == old.Path }) {
					involved = append(involved, old)
				}
			}
		}
		return involved, nil
	})
	if err == nil {
		err = change()
	}
	return edit.FormersOf(involved), err
}

func undo(c call) (any, error) {
	var formers []edit.Former
	if err := c.decode(&formers); err != nil {
		return nil, err
	}
	return nil, edit.Undo(c.Context(), c.Store, c.project, formers)
}
