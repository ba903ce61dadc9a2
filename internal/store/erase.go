package store

import (
	"errors"
	"slices"

	"path/filepath"

	"os"

	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/store/index"
	"github.com/remora/remora/internal/store/internal/catalog"
	"github.com/remora/remora/internal/store/internal/erasure"
	"github.com/remora/remora/internal/store/internal/history"
	"github.com/remora/remora/internal/store/internal/marks"
	"github.com/remora/remora/internal/store/internal/trust"
	"github.com/remora/remora/internal/system/disk"
	"github.com/remora/remora/internal/system/state"
	"github.com/remora/remora/internal/text/echo"
)

// Erased lists what was removed.
type Erased struct {
	Notes []string `json:"notes"`
	Turns []string `json:"turns"`
	// Trimmed lists the turns that lost the sentences which repeated a note, and Others the notes that stay and say the same.
	Trimmed []string `json:"trimmed"`
	Others  []string `json:"others"`
}

// Add counts more.
func (e *Erased) Add(more Erased) {
	e.Notes, e.Turns = append(e.Notes, more.Notes...), append(e.Turns, more.Turns...)
	e.Trimmed, e.Others = append(e.Trimmed, more.Trimmed...), memory.Union(e.Others, more.Others)
}

// Plan is all that one erasure does to a project.
type Plan = erasure.Plan

// PlanErasure returns what Erase would do.
func PlanErasure(v *View, items []index.Item, absent ...memory.Note) (Plan, error) {
	return erasure.Make(v, items, absent)
}

// Erase removes notes and turns, and the sentences of history that repeat those notes or absent ones. It clears every copy that the store has.
// No import or rebuild brings any of it back. A note's file goes last, so that a deletion which was cut short can be asked for again.
func (u *Update) Erase(items []index.Item, absent ...memory.Note) (erased Erased, err error) {
	plan, err := erasure.Make(u.View, items, absent)
	if err != nil {
		return erased, err
	}
	return u.carryOut(plan, absent)
}

// Narrow strikes out of stored turns the sentences that other copies of them have lost to a deletion.
func (u *Update) Narrow(copies []memory.Turn) (Erased, error) {
	plan, err := erasure.Narrowing(u.View, copies)
	if err != nil || len(plan.Trims) == 0 {
		return Erased{}, err
	}
	return u.carryOut(plan, nil)
}

func (u *Update) carryOut(plan Plan, absent []memory.Note) (erased Erased, err error) {
	var tombstones []marks.Tombstone
	var seen []trust.Change
	changes, changed := map[string]*memory.Turn{}, slices.Clone(plan.Turns)
	for _, n := range plan.Notes {
		tombstones, erased.Notes = append(tombstones, marks.Tombstone{ID: n.ID, Digest: n.Digest}), append(erased.Notes, n.ID)
		if catalog.IsShared(n.Folder) {
			seen = append(seen, trust.Removal(n.Item))
		}
	}
	for _, turn := range plan.Turns {
		tombstones, changes[turn.ID], erased.Turns = append(tombstones, marks.Tombstone{ID: turn.ID}), nil, append(erased.Turns, turn.ID)
	}
	for _, trim := range plan.Trims {
		changes[trim.ID], changed, erased.Trimmed = &trim.Turn, append(changed, trim.Item), append(erased.Trimmed, trim.ID)
		for _, sentence := range trim.Struck {
			tombstones = append(tombstones, marks.Tombstone{Digest: index.Digest(sentence)})
		}
	}
	erased.Others = plan.Others
	if err := errors.Join(u.hideAnswers(plan.Turns), u.store.trust(u.Project).Seen(seen...), u.store.tombstones.Add(tombstones...)); err != nil {
		return Erased{}, err
	}
	if err := u.clearCopies(plan.Gone(u.View, absent)); err != nil {
		return Erased{}, err
	}
	if err := u.rewriteTurns(changed, changes); err != nil {
		return Erased{}, err
	}
	for _, n := range plan.Notes {
		err = errors.Join(err, disk.Remove(n.Note.Path))
	}
	return erased, err
}

// clearCopies covers all but notes, history and the index, which is purged when the Update ends.
func (u *Update) clearCopies(gone echo.Gone) error {
	s, p := u.store, u.Project
	errs := []error{u.PurgeIndex(), os.RemoveAll(p.WorkCache()), u.clearInbox(),
		erasure.RemoveDrafts(s.options.Home, false, gone), erasure.RemoveDrafts(p.HistoryDir(), true, gone)}
	for _, name := range p.HistoryFiles() {
		_, err := history.Mend(filepath.Join(p.HistoryDir(), name))
		errs = append(errs, err)
	}
	for _, source := range p.NoteSources() {
		errs = append(errs, erasure.RemoveDrafts(source.Path, true, gone))
	}
	for _, path := range slices.Concat(s.Log.Files(), state.List(p.PulledDir())) {
		errs = append(errs, erasure.DropLines(path, gone))
	}
	if s.options.OnErase != nil {
		errs = append(errs, s.options.OnErase(p, gone))
	}
	return errors.Join(errs...)
}

// purgeMark is there while a project's index may hold the hashes of words that were erased.
func (s *Store) purgeMark(p Project) string { return s.State.Keyed("unpurged", p.Name) }

// PurgeIndex has the index cleared of all that it has dropped, when the Update ends.
func (u *Update) PurgeIndex() error { return disk.Write(u.store.purgeMark(u.Project), nil) }

func (r *reconciler) purgeIndex() error {
	if r.effort.TimeLimited || !disk.Exists(r.purgeMark(r.project)) {
		return nil
	}
	if done, err := r.catalog.Index().Purge(); err != nil || !done {
		return err
	}
	return disk.Remove(r.purgeMark(r.project))
}

// Forbid keeps out notes and turns that were deleted elsewhere before they got here.
func (u *Update) Forbid(ids ...string) error {
	var tombstones []marks.Tombstone
	for _, id := range slices.DeleteFunc(slices.Clone(ids), u.Tombstones().Has) {
		tombstones = append(tombstones, marks.Tombstone{ID: id})
	}
	return u.store.tombstones.Add(tombstones...)
}

// ForbidSessions keeps out all that has been said in sessions until now, even what has not been read yet.
func (u *Update) ForbidSessions(sessions ...string) error {
	var tombstones []marks.Tombstone
	for _, session := range sessions {
		tombstones = append(tombstones, marks.Tombstone{ID: marks.SessionKey(session)})
	}
	return u.store.tombstones.Add(tombstones...)
}

func (u *Update) removeTurns(turns []index.Item) error {
	removals := map[string]*memory.Turn{}
	for _, turn := range turns {
		removals[turn.ID] = nil
	}
	return u.rewriteTurns(turns, removals)
}

// hideAnswers links the answers to a prompt to the notes that it stated. They often echo it,
// and once the prompt is erased nothing else would keep them from being recalled.
func (u *Update) hideAnswers(prompts []index.Item) error {
	var origins []marks.Origin
	for _, prompt := range prompts {
		if !prompt.Lead {
			continue
		}
		for _, id := range u.Origins().NotesFrom(prompt.ID) {
			answers, err := u.answersTo(prompt)
			if err != nil {
				return err
			}
			for _, answer := range answers {
				origins = append(origins, marks.Origin{Turn: answer.ID, Note: id})
			}
		}
	}
	return u.store.origins.Add(origins...)
}

func (u *Update) clearInbox() (err error) {
	for _, m := range u.store.Inbox.Messages() {
		if m.Turn == nil {
			continue
		}
		if u.TurnDeleted(*m.Turn) {
			err = errors.Join(err, m.Replace(nil))
		} else if turn, struck := u.store.censor().Strike(*m.Turn); len(struck) > 0 {
			// Without its words, a turn that has no key could not be told from a new one. History has it already.
			kept := &turn
			if turn.Key == "" {
				kept = nil
			}
			err = errors.Join(err, m.Replace(kept))
		}
	}
	return err
}

func (s *Store) censor() erasure.Censor {
	return erasure.Censor{Tombstones: s.tombstones, Origins: s.origins}
}

func (u *Update) answersTo(prompt index.Item) ([]index.Item, error) {
	const reach = 40
	after, err := u.Index().Walk(prompt, reach)
	return slices.DeleteFunc(after, func(item index.Item) bool { return item.Lead }), err
}
