package database

import (
	"slices"

	"github.com/remora/remora/internal/memory"
)

// side is one version of a note, and the fingerprint that it has once redacted.
type side struct {
	memory.Note
	Fingerprint string
}

// sideOf fingerprints a note as it would be sent, so that what only this machine redacts is no change.
func (r *replica) sideOf(n memory.Note) side {
	sent, _ := r.Store.Privacy.Outgoing(n)
	return side{Note: n, Fingerprint: fingerprintOf(sent)}
}

// merge joins what two machines have done to a note since base, which may be unknown. Where both have changed
// its text or unknown keys, merged has theirs and conflict is true: ours must then be kept as a note of its own.
func merge(base string, ours, theirs side) (merged memory.Note, conflict bool) {
	m := merger{base, ours.Fingerprint, theirs.Fingerprint}
	clash := func(_, theirs string) string { conflict = true; return theirs }
	merged = ours.Note
	merged.Text = choose(m, textPart, ours.Text, theirs.Text, clash)
	merged.Extra = choose(m, extraPart, ours.Extra, theirs.Extra, clash)
	chosen := choose(m, kindPart, ours.Note, theirs.Note, func(ours, theirs memory.Note) memory.Note {
		if standingOf(theirs) == "" {
			return ours
		}
		return theirs
	})
	merged.Kind, merged.By, merged.Quote, merged.Commands, merged.Enforce = chosen.Kind, chosen.By, chosen.Quote, chosen.Commands, chosen.Enforce
	merged.Status = choose(m, statusPart, ours.Status, theirs.Status, lessActive)
	merged.Pinned = choose(m, pinnedPart, ours.Pinned, theirs.Pinned, func(ours, theirs bool) bool { return ours || theirs })
	merged.Tags = choose(m, tagsPart, ours.Tags, theirs.Tags, both)
	merged.Files = choose(m, filesPart, ours.Files, theirs.Files, both)
	merged.Supersedes = choose(m, supersedesPart, ours.Supersedes, theirs.Supersedes, both)
	merged.ConflictsWith = choose(m, conflictsPart, ours.ConflictsWith, theirs.ConflictsWith, both)
	return merged, conflict
}

type merger struct{ base, ours, theirs string }

// choose takes a part from the side that changed it, and asks settle if they both did.
func choose[T any](m merger, which int, ours, theirs T, settle func(ours, theirs T) T) T {
	switch base, our, their := part(m.base, which), part(m.ours, which), part(m.theirs, which); {
	case their == base || their == our:
		return ours
	case our == base:
		return theirs
	}
	return settle(ours, theirs)
}

func lessActive(ours, theirs memory.Status) memory.Status {
	if ours == memory.Active {
		return theirs
	}
	return ours
}

// both keeps their order, so that a list which holds nothing new is not sent back.
func both(ours, theirs []string) []string {
	return slices.Concat(theirs, slices.DeleteFunc(slices.Clone(ours), func(item string) bool { return slices.Contains(theirs, item) }))
}
