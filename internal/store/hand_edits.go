package store

import (
	"errors"
	"slices"

	"github.com/dustin/go-humanize/english"

	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/store/internal/catalog"
	"github.com/remora/remora/internal/store/internal/erasure"
	"github.com/remora/remora/internal/store/internal/marks"
	"github.com/remora/remora/internal/system/disk"
)

// ManyMissing is how many notes must go at once for that to be taken as an accident.
const ManyMissing = 3

func (s *Store) absences(p Project) marks.Absences { return marks.AbsencesOf(s.State, p.Name) }

// recordAbsences takes a note or two that have gone for deleted. More at once, or the last of a folder that may be
// a mount point, are only missing. A note whose file comes back is neither, and one that was only renamed never was.
func (r *reconciler) recordAbsences(source catalog.Source, batch *catalog.Batch) error {
	if len(batch.Written)+len(batch.Removed) == 0 {
		return nil
	}
	var back []string
	var changes, gone []marks.Absence
	missing, returned := r.absences(r.project).With(marks.Missing), false
	for _, n := range batch.Written {
		back, changes = append(back, n.ID), append(changes, marks.Absence{ID: n.ID})
		returned = returned || slices.ContainsFunc(missing, func(a marks.Absence) bool { return a.ID == n.ID })
	}
	if err := r.tombstones.Load(); err != nil {
		return err
	}
	for _, item := range batch.Removed {
		left, err := batch.NoteFiles(item.ID)
		if err != nil {
			return err
		}
		if len(left) == 0 && !r.tombstones.Has(item.ID) {
			gone = append(gone, marks.Absence{ID: item.ID, Digest: item.Digest, Cause: marks.Removed})
		}
	}
	var tombstones []marks.Tombstone
	for i, absence := range gone {
		if len(gone) >= ManyMissing || returned || batch.Emptied && (len(gone) > 1 || !disk.Within(r.options.Home, source.Path)) {
			gone[i].Cause = marks.Missing
			continue
		}
		tombstones = append(tombstones, marks.Tombstone{ID: absence.ID, Digest: absence.Digest})
		r.wakeWorker()
	}
	if err := errors.Join(r.tombstones.Lift(back...), r.absences(r.project).Put(append(changes, gone...)...)); err != nil {
		return err
	}
	return r.tombstones.Add(tombstones...)
}

// Missing returns the ids of a project's notes whose files have gone, perhaps by accident.
func (s *Store) Missing(p Project) (ids []string) {
	for _, absence := range s.absences(p).With(marks.Missing) {
		ids = append(ids, absence.ID)
	}
	return ids
}

// MissingError puts the question that so many missing notes raise.
type MissingError int

func (count MissingError) Error() string {
	return "the files of " + english.Plural(int(count), "note", "") + " have gone. If that is an accident, mount their folder, import a backup or run " +
		"`remora sync --pull`; if you deleted them, run `remora delete --missing`"
}

// Joined reports whether a note went into another when projects were merged.
func (s *Store) Joined(p Project, id string) bool {
	return slices.ContainsFunc(s.absences(p).With(marks.Joined), func(a marks.Absence) bool { return a.ID == id })
}

// AddMissing records notes that a remote knows to have been here, which the index may not.
func (u *Update) AddMissing(ids []string) error {
	var absences []marks.Absence
	known := u.store.Missing(u.Project)
	for _, id := range ids {
		if !slices.Contains(known, id) {
			absences = append(absences, marks.Absence{ID: id, Cause: marks.Missing})
		}
	}
	return u.store.absences(u.Project).Put(absences...)
}

// EraseMissing takes the missing notes for deleted.
func (u *Update) EraseMissing() (Erased, error) {
	return u.eraseAbsent(u.store.absences(u.Project).With(marks.Missing))
}

func (u *Update) eraseAbsent(absences []marks.Absence) (erased Erased, err error) {
	var notes []memory.Note
	var tombstones []marks.Tombstone
	for i, absence := range absences {
		absences[i].Cause = ""
		if u.ByID(absence.ID).Note != nil {
			continue
		}
		n, err := erasure.Recover(u.View, absence.ID, absence.Digest)
		if err != nil {
			return erased, err
		}
		if notes, erased.Notes = append(notes, n), append(erased.Notes, n.ID); !u.Tombstones().Has(n.ID) {
			tombstones = append(tombstones, marks.Tombstone{ID: n.ID, Digest: absence.Digest})
		}
	}
	if err := u.store.tombstones.Add(tombstones...); err != nil {
		return erased, err
	}
	traces, err := u.Erase(nil, notes...)
	if erased.Add(traces); err != nil {
		return erased, err
	}
	return erased, u.store.absences(u.Project).Put(absences...)
}
