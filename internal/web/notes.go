package web

import (
	"errors"
	"slices"

	"github.com/remora/remora/internal/learn/rules"
	"github.com/remora/remora/internal/learn/tidy"
	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/recall"
	"github.com/remora/remora/internal/store"
	"github.com/remora/remora/internal/store/edit"
	"github.com/remora/remora/internal/store/note"
)

func listNotes(c call) (any, error) {
	notes, unreadable, err := c.notes()
	if err != nil {
		return nil, err
	}
	if tag := c.param("tag"); tag != "" {
		notes = slices.DeleteFunc(notes, func(n store.Note) bool { return !n.HasTag(tag) })
	}
	lists := map[string][]store.Note{}
	for _, n := range notes {
		lists[string(n.Status)] = append(lists[string(n.Status)], n)
		if n.Pinned && n.Status == memory.Active {
			lists["pinned"] = append(lists["pinned"], n)
		}
	}
	answer, err := c.pageOfNotes(lists)
	answer["unreadable"] = mapped(unreadable, error.Error)
	return answer, err
}

// pageOfNotes shows some of the list that the address names, and counts all the lists.
func (c call) pageOfNotes(lists map[string][]store.Note) (object, error) {
	counts, page := map[string]int{}, c.paging(pageSize)
	for name, list := range lists {
		counts[name] = len(list)
	}
	cards, err := c.cards(stretchOf(page, lists[c.param("show")])...)
	return object{"notes": cards, "counts": counts, "page": page}, err
}

func listRules(c call) (any, error) {
	inForce, err := rules.List(c.Context(), c.Store, c.project)
	notes, _, failure := store.Notes(c.project)
	if err := errors.Join(err, failure); err != nil {
		return nil, err
	}
	lists := map[string][]store.Note{"active": mapped(inForce, func(rule rules.Rule) store.Note { return rule.Note })}
	waiting := 0
	for _, n := range notes {
		switch {
		case n.Status == memory.Superseded && n.Prescribes():
			lists["superseded"] = append(lists["superseded"], n)
		case n.Status == memory.Review || n.Status == memory.Active && note.Objection(n.Note) != "":
			waiting++
		}
	}
	answer, err := c.pageOfNotes(lists)
	if answer["waiting"] = []concern{}; err != nil || waiting == 0 {
		return answer, err
	}
	concerns, err := c.concerns()
	if err != nil {
		return nil, err
	}
	concerns = slices.DeleteFunc(concerns, func(c tidy.Concern) bool { return c.Kind != tidy.Held && c.Kind != tidy.Outdated })
	const few = 10 // the rest come up as these are answered, and are all in the review
	answer["waiting_total"] = len(concerns)
	answer["waiting"], err = c.shownConcerns(concerns[:min(len(concerns), few)])
	return answer, err
}

// readItem takes no shortened id, which might by now be the start of another's.
func readItem(c call) (any, error) {
	record, err := store.Read(c.Context(), c.Store, c.project, func(v *store.View) (store.Record, error) { return v.ByID(c.param("id")), nil })
	switch {
	case err != nil:
		return nil, err
	case record.ID == "":
		return nil, store.ErrNotFound
	case record.Turn != nil:
		return object{"session": record.Turn.Session}, nil
	case record.Note == nil:
		return object{"hit": recall.HitOf(c.project, record), "prose": c.marker().Blocks(record.Text)}, nil
	}
	n, err := c.find()
	if err != nil {
		return nil, err
	}
	shown, err := c.card(n)
	return object{"note": shown}, err
}

// find returns the note that the address names, and never one of another project.
func (c call) find() (store.Note, error) {
	return store.Read(c.Context(), c.Store, c.project, func(v *store.View) (store.Note, error) {
		if v.ByID(c.param("id")).Note == nil {
			return store.Note{}, store.ErrNotFound
		}
		return edit.FindCopy(v, c.param("id"), c.param("path"))
	})
}
