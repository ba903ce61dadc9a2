package memory

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/remora/remora/internal/catalog"
	"github.com/remora/remora/internal/disk"
	"github.com/remora/remora/internal/index"
	"github.com/remora/remora/internal/note"
	"github.com/remora/remora/internal/project"
	"github.com/remora/remora/internal/state"
)

// team is how a project stands to the notes in its repository.
type team struct {
	checkout project.Checkout
	// judged says that the user has trusted the repository, or refused to.
	judged, trusted bool
}

func (t team) dir() string { return filepath.Join(t.checkout.Root, note.TeamFolder) }

// exists is false for a link, which could lead anywhere.
func (t team) exists() bool {
	info, err := os.Lstat(t.dir())
	return t.checkout.Root != "" && err == nil && info.IsDir()
}

func (t team) source() catalog.Source {
	return catalog.Source{Path: t.dir(), Shelf: index.Notes, Shared: true}
}

// judge finds the latest verdict on a repository. One covers its worktrees and other clones
// of its origin, but not another repository that is cloned into its place.
func judge(c project.Checkout, verdicts []state.Verdict) team {
	for _, v := range slices.Backward(verdicts) {
		if v.Origin != "" && v.Origin == c.Origin || v.Origin == "" && v.Main == c.Main {
			return team{c, true, v.Trusted}
		}
	}
	return team{checkout: c}
}

func (p *Project) teamState() state.Team { return p.store.State.Team(p.Name) }

// joinTeam uses the team notes of the worktree that the user is in, if they are trusted.
func (p *Project) joinTeam(c project.Checkout) {
	p.setTeam(judge(c, p.teamState().Verdicts()))
	if p.team.trusted && p.teamState().Worktree() != c.Root {
		_ = p.teamState().PutWorktree(c.Root) // rejoinTeam has the main worktree to fall back on
	}
}

// rejoinTeam is joinTeam for the worker and others that know only the project's name.
func (p *Project) rejoinTeam() {
	verdicts := p.teamState().Verdicts()
	if len(verdicts) == 0 {
		return
	}
	for _, root := range []string{p.teamState().Worktree(), verdicts[len(verdicts)-1].Main} {
		if disk.Exists(root) {
			if p.setTeam(judge(project.Locate(root), verdicts)); p.team.trusted {
				return
			}
		}
	}
}

func (p *Project) setTeam(t team) {
	p.team = t
	p.catalog.Sources = slices.DeleteFunc(p.catalog.Sources, func(s catalog.Source) bool { return s.Shared })
	if t.trusted && t.exists() {
		p.catalog.Sources = append(p.catalog.Sources, t.source())
	}
}

func (p *Project) inTeam(path string) bool { return p.team.trusted && disk.Within(p.team.dir(), path) }

// TeamStatus is what a repository holds for its team.
type TeamStatus struct {
	// Folder is empty if it has none.
	Folder  string `json:"folder"`
	Trusted bool   `json:"trusted"`
	// Notes has them even while they are not trusted, so that they can be read first.
	Notes      []Note  `json:"notes"`
	Unreadable []error `json:"-"`
}

// Team reads the repository's team notes.
func (p *Project) Team() (status TeamStatus, err error) {
	if status.Notes = []Note{}; !p.team.exists() {
		return status, nil
	}
	status.Folder, status.Trusted = p.team.dir(), p.team.trusted
	status.Notes, status.Unreadable, err = p.readNotes(p.team.source())
	for i := range status.Notes {
		status.Notes[i].Scope = Team
	}
	sortNotes(status.Notes)
	return status, err
}

const teamReadme = `# Team memory

Each Markdown file here is one fact, decision or convention. Remora gives it to a coding agent when it bears on a prompt,
so review a change to this folder as you would a change to the code.

- Use these notes: ` + "`remora team trust`" + `
- Add one: ` + "`remora add --team \"…\"`" + `, or write a file by hand
`

// InitTeam gives the repository a folder for team notes, and trusts it. It does not vouch for notes that are there already.
func (p *Project) InitTeam(ctx context.Context) error {
	t := p.team
	if t.checkout.Root == "" || !disk.Exists(filepath.Join(t.checkout.Root, ".git")) {
		return errors.New("team notes travel through git; run this inside the repository, without --project")
	}
	if disk.Exists(t.dir()) && !t.exists() {
		return fmt.Errorf("%s is a link or a file; team notes need a real folder", t.dir())
	}
	status, err := p.Team()
	if err != nil {
		return err
	}
	if len(status.Notes) > 0 && !t.trusted {
		return errUntrusted
	}
	if readme := filepath.Join(t.dir(), "README.md"); !disk.Exists(readme) {
		if err := disk.Write(readme, []byte(teamReadme)); err != nil {
			return err
		}
	}
	return p.TrustTeam(ctx, true)
}

var (
	errNoTeam    = errors.New("this repository has no " + note.TeamFolder + " folder; `remora team init` makes one")
	errUntrusted = errors.New("this repository's team notes are not trusted; read them with `remora team`, then run `remora team trust`")
)

// TrustTeam starts or stops using the repository's team notes.
func (p *Project) TrustTeam(ctx context.Context, trusted bool) error {
	status, err := p.Team()
	if err != nil {
		return err
	}
	if status.Folder == "" && (trusted || !p.team.judged) {
		return errNoTeam
	}
	var known []string
	for _, n := range status.Notes {
		known = append(known, edition(n.Note))
	}
	if err := p.teamState().Known().Add(known...); err != nil {
		return err
	}
	// A project is listed by its folder, and team notes may be all that this one has.
	if err := disk.MakeDir(p.path("")); err != nil {
		return err
	}
	c := p.team.checkout
	if err := p.teamState().Judge(state.Verdict{Main: c.Main, Origin: c.Origin, Trusted: trusted}); err != nil {
		return err
	}
	p.joinTeam(c)
	p.teamState().TakeNews() // the user has just been shown all of it
	return p.read(ctx, func() error { return nil })
}

// admitToTeam has the further rules for a note that others will read.
func (p *Project) admitToTeam(n note.Note) error {
	switch {
	case !p.team.exists():
		return errNoTeam
	case !p.team.trusted:
		return errUntrusted
	case n.Status == note.Review:
		return errors.New("the note holds one of privacy.words, so it was not given to the team")
	}
	for _, file := range n.Files {
		if !filepath.IsLocal(file) {
			return fmt.Errorf("%s is outside the repository, so a team note cannot be about it", file)
		}
	}
	return nil
}

// Share gives one of the user's own notes to the team. The original stays as superseded,
// so that it can be restored if the team turns the note down.
func (p *Project) Share(ctx context.Context, id string) (shared Note, err error) {
	err = p.write(ctx, func() error {
		own, err := p.findNote(id)
		switch {
		case err != nil:
			return err
		case own.Scope == Team:
			return fmt.Errorf("%s is the team's already", own.ID)
		case own.Scope == Global:
			return fmt.Errorf("%s serves all your projects; copy it with `remora add --team`", own.ID)
		case own.Status != note.Active || own.Problem != "":
			return fmt.Errorf("%s is not in use, or needs mending; see `remora view %[1]s`", own.ID)
		}
		// Its source and its predecessors mean nothing on another machine.
		draft := note.Note{Text: own.Text, Kind: own.Kind, Tags: own.Tags, Files: own.Files, Pinned: own.Pinned, Created: own.Created}
		if shared, _, err = p.Add(ctx, draft, Team); err != nil {
			return err
		}
		return p.retire(own.Note, "given to the team as "+shared.ID)
	})
	return shared, err
}

func (p *Project) checkTeam() []Finding {
	switch {
	case p.team.checkout.Root == "" || !disk.Exists(p.team.dir()):
		return nil
	case !p.team.exists():
		return []Finding{{"team", Warning, p.team.dir() + " is a link or a file, and is ignored", "make it a real folder"}}
	case !p.team.judged:
		return []Finding{{"team", Warning, "this repository's team notes are ignored", "read them with `remora team`, then run `remora team trust`"}}
	case !p.team.trusted:
		return []Finding{{"team", Fine, "ignored, as you asked", ""}}
	}
	return []Finding{{"team", Fine, p.team.dir(), ""}}
}
