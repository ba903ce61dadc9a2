package database

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/share/remote"
	"github.com/remora/remora/internal/system/ident"
)

// gone is the fingerprint of an item that was deleted.
const gone = "-"

// withheld is the base of a note whose version in the database is refused here. Nothing is sent over it.
const withheld = "withheld"

// The parts of a note that can be changed, in their order in its fingerprint.
const (
	textPart = iota
	extraPart
	kindPart
	statusPart
	pinnedPart
	tagsPart
	filesPart
	supersedesPart
	conflictsPart
	partCount

	partLength = 8
)

// fingerprintOf is a hash of each part of a note in turn. It tells which have changed, and holds no text.
func fingerprintOf(n memory.Note) string {
	list := func(items []string) string { return fmt.Sprintf("%q", items) }
	var sum strings.Builder
	for _, value := range [partCount]string{textPart: n.Text, extraPart: n.Extra, kindPart: standingOf(n), statusPart: string(n.Status), pinnedPart: strconv.FormatBool(n.Pinned),
		tagsPart: list(n.Tags), filesPart: list(n.Files), supersedesPart: list(n.Supersedes), conflictsPart: list(n.ConflictsWith)} {
		sum.WriteString(ident.Derive(partLength, value))
	}
	return sum.String()
}

// standingOf is all that decides whether a note is a rule, and what it refuses. That is merged whole, lest two edits make a rule that neither did.
func standingOf(n memory.Note) string {
	return strings.TrimRight(n.Kind+"\n"+string(n.By)+"\n"+n.Quote+"\n"+n.Guard(), "\n")
}

// part is empty for what is no note's fingerprint, so against that everything has changed.
func part(fingerprint string, which int) string {
	if len(fingerprint) != partCount*partLength {
		return ""
	}
	return fingerprint[which*partLength:][:partLength]
}

// wording is the part of a fingerprint that stands for the note's text.
func wording(fingerprint string) string { return part(fingerprint, textPart) }

// reworded reports whether a note's text is known to differ from its base's.
func reworded(base, now string) bool {
	return wording(base) != "" && wording(base) != wording(now)
}

// baseAfterCrash returns a note's base after a crash while a change was arriving: whatever did arrive has been agreed on.
func baseAfterCrash(base, arriving, now string) string {
	if arriving == "" {
		return base
	}
	var sum strings.Builder
	for which := range partCount {
		if part(now, which) == part(arriving, which) {
			sum.WriteString(part(now, which))
		} else {
			sum.WriteString(cmp.Or(part(base, which), strings.Repeat("?", partLength)))
		}
	}
	return sum.String()
}

// turnFingerprint covers all that can change in a turn: the notes that it is known to have stated, and what deletions have left of it.
func turnFingerprint(turn remote.Turn) string {
	parts := slices.Compact(slices.Sorted(slices.Values(turn.Notes)))
	if turn.Struck() {
		parts = append(parts, turn.Wording()...)
	}
	return ident.Derive(memory.NoteIDLength, parts...)
}
