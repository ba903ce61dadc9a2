package intake

import (
	"context"
	"errors"
	"strings"

	"github.com/remora/remora/internal/store"
	"github.com/remora/remora/internal/store/index"
	"github.com/remora/remora/internal/system/disk"
	"github.com/remora/remora/internal/system/project"
)

// destination is where some turns go.
type destination struct {
	project store.Project
	// secondHand marks turns that another memory copied from a host, under keys of its own.
	secondHand bool
}

// origin is all that decides a turn's project.
type origin struct {
	project.Past
	named string
	// current marks a conversation that goes to Into if nothing else is known.
	current bool
}

// holderOf finds the project that already has an agent's session whose folder is unknown or gone.
// Tracing it again might lead elsewhere, and double it.
func (im *importer) holderOf(ctx context.Context, e entry) (p store.Project, err error) {
	if im.job.Only || im.job.live || e.rewound == nil && e.turn.Turn().Host == "" || e.place.Dir == "" && e.place.Project != "" {
		return p, nil
	}
	if _, asked := im.present[e.place.Dir]; !asked {
		im.present[e.place.Dir] = disk.Exists(e.place.Dir)
	}
	if im.present[e.place.Dir] {
		return p, nil
	}
	if im.holders == nil {
		im.holders, err = im.sessionHolders(ctx)
	}
	if p = im.holders[e.session]; im.Store.Privacy.Excluded(p.Root) {
		return store.Project{}, err
	}
	return p, err
}

// projectOf returns the zero Project for a turn that is to be left out.
func (im *importer) projectOf(ctx context.Context, e entry) (p store.Project, err error) {
	if im.job.enrich != nil {
		return im.job.enrich[e.session], nil
	}
	turn := e.turn.Turn()
	from := origin{project.Past{Dir: e.place.Dir, DirHash: e.place.DirHash, Origin: e.place.Origin}, e.place.Project, turn.Host == "" && e.rewound == nil || e.file.named && !im.job.Lenient}
	if p, err = im.holderOf(ctx, e); p.Name != "" || err != nil {
		return p, err
	}
	p, known := im.projects[from]
	past := from.Past
	past.Branch = turn.Branch
	switch {
	case known:
		return p, nil
	case im.job.Only, from.current && past.Dir == "" && past.DirHash == "" && from.named == "":
		p = im.job.Into
	case past.Dir == "" && from.named != "":
		if p, err = im.Store.Called(from.named); errors.Is(err, store.ErrAmbiguous) {
			p, err = im.Store.Named(from.named)
		}
	default:
		p, err = im.Store.LocatePast(ctx, past)
		if from.current && past.Dir == "" && strings.HasPrefix(p.Name, project.Unfiled) {
			p = im.job.Into
		}
		// A worktree that has gone is as excluded as its repository.
		if !disk.Exists(past.Dir) && im.Store.Privacy.Excluded(p.Root) {
			p = store.Project{}
		}
	}
	im.projects[from] = p
	return p, err
}

// sessionHolders returns the project of every session in the store.
func (in Intake) sessionHolders(ctx context.Context) (map[string]store.Project, error) {
	holders := map[string]store.Project{}
	for _, p := range in.Store.Projects() {
		groups, err := store.Read(ctx, in.Store, p, func(v *store.View) ([]index.Group, error) { return v.Sittings() })
		if err != nil {
			return nil, err
		}
		for _, group := range groups {
			holders[group.Name] = p
		}
	}
	return holders, nil
}
