package note

import (
	"path/filepath"
	"slices"
	"strings"
)

// TeamFolder is where a repository keeps its team's notes.
const TeamFolder = "team-memory"

// idParts is the end of a path, which stays the same when the store is moved or the repository cloned.
func idParts(path string) []string {
	parts := strings.Split(filepath.ToSlash(path), "/")
	parts = parts[max(0, len(parts)-3):]
	return parts[max(0, slices.Index(parts, TeamFolder)):]
}

const unmergedProblem = "it has git's conflict markers, and is ignored until they are gone"

// Unmerged reports whether the note's file holds both sides of a merge conflict.
func (n Note) Unmerged() bool { return n.Problem == unmergedProblem }

// HasConflictMarkers reports whether a line of text opens or closes a conflict, as git writes them.
// One is enough, since a conflict may be half resolved.
func HasConflictMarkers(text string) bool {
	for line := range strings.Lines(text) {
		if strings.HasPrefix(line, "<<<<<<< ") || strings.HasPrefix(line, ">>>>>>> ") {
			return true
		}
	}
	return false
}
