package place

import (
	"errors"
	"os"

	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/store/internal/trust"
)

// The errors of using a team's notes.
var (
	ErrNoTeam    = errors.New("this repository has no " + memory.TeamFolder + " folder; `remora team init` makes one")
	ErrUntrusted = errors.New("this repository's team notes are not trusted; read them with `remora team`, then run `remora team trust`")
)

// Team is how a project stands to the notes in its repository.
type Team struct {
	// Dir is where they would be, or "" if no checkout is known.
	Dir string
	// Exists is false for a link, which could lead anywhere.
	Exists bool
	// Judged says that the user has trusted the repository, or refused to.
	Judged, Trusted bool
}

// Team looks at the repository.
func (p Project) Team() Team {
	if p.team.Checkout.Root == "" {
		return Team{}
	}
	dir := p.NotesDir(memory.Team)
	info, err := os.Lstat(dir)
	return Team{dir, err == nil && info.IsDir(), p.team.Judged, p.team.Trusted}
}

// TeamNotes is Notes for the repository's own, trusted or not.
func (p Project) TeamNotes() (notes []Note, unreadable []error, err error) {
	if !p.Team().Exists {
		return []Note{}, nil, nil
	}
	notes, unreadable, err = p.readNotes(p.NoteSource(memory.Team))
	for i := range notes {
		notes[i].Scope = memory.Team
	}
	sortNotes(notes)
	return notes, unreadable, err
}

// CheckScope returns an error if notes of a scope cannot be written.
func (p Project) CheckScope(scope memory.Scope) error {
	switch {
	case scope != memory.Team:
		return nil
	case !p.Team().Exists:
		return ErrNoTeam
	case !p.team.Trusted:
		return ErrUntrusted
	}
	return nil
}

// JudgeTeam records whether the repository's team notes are trusted, and returns the project as it then is.
func (p Project) JudgeTeam(records trust.Records, trusted bool) (Project, error) {
	err := records.Judge(p.team.Checkout, trusted)
	p.team = records.In(p.team.Checkout)
	return p, err
}
