// Package memory is the vocabulary that every other package shares: notes, turns and the moments of a session.
package memory

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/remora/remora/internal/system/ident"
	"github.com/remora/remora/internal/text/reason"
)

// Note is one durable fact, decision, convention or preference.
type Note struct {
	ID         string    `json:"id"`
	Text       string    `json:"text"`
	Kind       string    `json:"kind"`
	Status     Status    `json:"status"`
	Pinned     bool      `json:"pinned"`
	Tags       []string  `json:"tags"`
	Created    time.Time `json:"created"`
	Supersedes []string  `json:"supersedes,omitempty"`
	// ConflictsWith names the other sides of an edit that was made in two places, until the user chooses.
	ConflictsWith []string `json:"conflicts_with,omitempty"`
	Source        string   `json:"source,omitempty"`
	// By says who worded it, if the person did not. Quote holds the person's own words, on which a rule stands.
	By    Writer   `json:"by,omitempty"`
	Quote string   `json:"quote,omitempty"`
	Files []string `json:"files,omitempty"`
	// Commands are patterns of the shell commands that it concerns. Enforce, which only the person sets, has those refused.
	Commands []string  `json:"commands,omitempty"`
	Enforce  bool      `json:"enforce,omitempty"`
	Path     string    `json:"path,omitempty"`
	Modified time.Time `json:"-"`
	// Extra is the front matter that Remora does not know, as YAML. It survives every edit.
	Extra string `json:"extra,omitempty"`
	// Problem says what in the file could not be understood. The rest of it is still a note.
	Problem string `json:"problem,omitempty"`
}

// The kinds of note that Remora gives. Users may write any other.
const (
	Fact       = "fact"
	Decision   = "decision"
	Convention = "convention"
	Preference = "preference"
	Correction = "correction"
)

// Writer is who worded a note.
type Writer string

// An agent words notes at its work, and a model when it is asked to read history.
const (
	ByAgent Writer = "agent"
	ByModel Writer = "model"
)

// Status says whether a note is in use.
type Status string

// Only an active note is ever injected.
const (
	Active     Status = "active"
	Superseded Status = "superseded"
	Review     Status = "review"
)

// Scope says whom a note applies to.
type Scope string

// The scopes.
const (
	Personal Scope = "project"
	Global   Scope = "global"
	Team     Scope = "team"
)

const (
	// MaxNoteBytes is the most text that a new note may have. More is a document.
	MaxNoteBytes = 64 << 10
	// NoteIDLength is the length of the ids that Remora gives.
	NoteIDLength = 8
	// TeamFolder is where a repository keeps its team's notes.
	TeamFolder = "team-memory"
)

// Prescribes reports whether the note is of a kind that says how to work, as a rule does.
func (n Note) Prescribes() bool {
	return n.Kind == Convention || n.Kind == Preference || n.Kind == Correction
}

// HasTag heeds neither case nor a leading #, which a vault's tags may have.
func (n Note) HasTag(tag string) bool {
	return slices.ContainsFunc(n.Tags, func(own string) bool {
		return strings.EqualFold(strings.TrimPrefix(own, "#"), strings.TrimPrefix(tag, "#"))
	})
}

// IsRule reports whether the note says how to work on the person's authority: they wrote it by hand, or it quotes them.
func (n Note) IsRule() bool { return n.Prescribes() && (n.Quote != "" || n.By == "" && n.Source == "") }

// Vouched returns the note as one that the person has approved, so that its words count as theirs.
func (n Note) Vouched() Note {
	if n.Prescribes() && !n.IsRule() {
		n.Quote = n.Text
	}
	return n
}

// Unmerged reports whether the note's file holds both sides of a merge conflict.
func (n Note) Unmerged() bool { return n.Problem == reason.ConflictMarkers }

// Revision changes with anything that the user can change, so that an edit of a stale copy can be told.
func (n Note) Revision() string {
	return ident.Derive(NoteIDLength, fmt.Sprintf("%q %q %q %t %q %q %q %q", n.Text, n.Kind, n.Status, n.Pinned, n.Tags, n.Files, n.Supersedes, n.ConflictsWith)+n.Guard())
}

// Guard spells out its commands and whether they are refused, for comparing. It is empty for a note that has none.
func (n Note) Guard() string {
	if len(n.Commands) == 0 && !n.Enforce {
		return ""
	}
	return fmt.Sprintf("%q %t", n.Commands, n.Enforce)
}

// TextHash changes with any edit of the text.
func (n Note) TextHash() string { return ident.Derive(NoteIDLength, n.Text) }

// WithLabelsOf returns the note with another's pin, kind, tags, files, commands and predecessors added to its own.
func (n Note) WithLabelsOf(other Note) Note {
	n.Pinned, n.Kind = n.Pinned || other.Pinned, cmp.Or(other.Kind, n.Kind)
	n.Tags, n.Files = Union(n.Tags, other.Tags), Union(n.Files, other.Files)
	n.Supersedes = Without(Union(n.Supersedes, other.Supersedes), n.ID)
	// Joining two notes must not have a command refused that neither refused.
	switch {
	case other.Enforce && !n.Enforce:
		n.Commands, n.Enforce = other.Commands, true
	case other.Enforce == n.Enforce && len(other.Commands) > 0:
		n.Commands = Union(n.Commands, other.Commands)
	}
	return n
}

// Union joins lists of ids, tags or files, without blanks or repeats. It is never nil.
func Union(lists ...[]string) []string {
	all := []string{}
	for _, item := range slices.Concat(lists...) {
		if item = strings.TrimSpace(item); item != "" && !slices.Contains(all, item) {
			all = append(all, item)
		}
	}
	return all
}

// Without returns a copy of ids that lacks one.
func Without(ids []string, id string) []string {
	return slices.DeleteFunc(slices.Clone(ids), func(other string) bool { return other == id })
}
