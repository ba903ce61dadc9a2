// Package repolog reads a project's repository, in the worker: its commit messages, and what became of
// the commits and pull requests that history records. A store.View gives both, and runs no git.
package repolog

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"reflect"
	"slices"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/store"
	"github.com/remora/remora/internal/store/commit"
	"github.com/remora/remora/internal/system/disk"
	"github.com/remora/remora/internal/system/git"
	"github.com/remora/remora/internal/system/state"
)

// Reader reads the repositories of one store's projects.
type Reader struct {
	Store *store.Store
	// WakeWorker asks for Upkeep to be run.
	WakeWorker func()
}

// seen is how things stood when a project was last read. It is apart from the findings so that a hook has little to read.
type seen struct {
	// Refs has the stamp of each clone, Rules is a hash of the privacy rules, and Cache the stamp of what was written.
	Refs  []uint64 `json:"refs"`
	Rules uint64   `json:"rules"`
	Cache uint64   `json:"cache"`
}

// findings spare the next reading most of its work. They hold only hashes and numbers.
type findings struct {
	History map[string]madeInFile `json:"history"`
	// Patches has the patch id of each change, and Landings the commits that carried work to the default branch, by its key.
	Patches  map[string]string   `json:"patches"`
	Landings map[string][]string `json:"landings"`
}

func seenPath(p store.Project) string     { return p.GitCache().Path("seen.json") }
func findingsPath(p store.Project) string { return p.GitCache().Path("books.json") }

func (r Reader) rules() uint64 {
	return xxhash.Sum64String(fmt.Sprintln(r.Store.Privacy.DocumentFilter().Version, r.Store.Privacy.ExcludedFolders()))
}

// Due reports whether a project's checkout has never been read, or its branches have moved since. It runs no git.
func (r Reader) Due(p store.Project) bool {
	if !git.HasHead(p.Root) {
		return false
	}
	last, _ := state.Get[seen](seenPath(p))
	return (!slices.Contains(last.Refs, git.RefStamp(p.Root)) || last.Rules != r.rules()) && !r.Store.Privacy.Excluded(p.Root) && !r.Store.Pauses.Paused(p.Name)
}

// Request has the worker read those of some projects that are due, even if they have no memory yet.
func (r Reader) Request(projects ...store.Project) (err error) {
	due := slices.DeleteFunc(slices.Clone(projects), func(p store.Project) bool { return !r.Due(p) })
	for _, p := range due {
		err = errors.Join(err, p.Create())
	}
	if len(due) > 0 {
		r.WakeWorker()
	}
	return err
}

// Upkeep is the job that reads every project's repository. It runs no git unless a branch has moved or new work is on record.
func (r Reader) Upkeep() memory.Job {
	return memory.Each(r.Store.Projects, func(p store.Project) memory.Job {
		return memory.Once(func(ctx context.Context) error { return r.read(ctx, p) })
	})
}

// clones returns a checkout of each clone of a project's repository, and whether any folder is excluded.
func (r Reader) clones(p store.Project) (roots []string, excluded bool) {
	mains := map[string]bool{}
	for _, dir := range slices.DeleteFunc(r.Store.Folders(p), func(dir string) bool { return !disk.Exists(dir) }) {
		switch checkout := git.Locate(dir); {
		case r.Store.Privacy.Excluded(dir):
			excluded = true
		case !mains[checkout.Main] && git.HasHead(checkout.Root):
			mains[checkout.Main], roots = true, append(roots, checkout.Root)
		}
	}
	return roots, excluded
}

func (r Reader) read(ctx context.Context, p store.Project) error {
	roots, excluded := r.clones(p)
	cache, now := p.GitCache(), seen{Rules: r.rules()}
	last, _ := state.Get[seen](seenPath(p))
	if len(roots) == 0 && excluded && disk.Exists(string(cache)) {
		return r.Store.Update(ctx, p, func(*store.Update) error { return cache.Remove() })
	}
	// What was read from a checkout that has gone, or is not mounted, stays.
	if _, err := exec.LookPath("git"); err != nil || len(roots) == 0 || !p.Exists() || r.Store.Pauses.Paused(p.Name) {
		return nil //nolint:nilerr // Memory works without git.
	}
	// Stamped first, so that a commit which is made meanwhile is seen next time.
	for _, root := range roots {
		now.Refs = append(now.Refs, git.RefStamp(root))
	}
	now.Cache = cache.Stamp()
	if last.Rules != now.Rules || last.Cache != now.Cache {
		if err := errors.Join(disk.Remove(seenPath(p)), os.RemoveAll(cache.Messages().Dir())); err != nil {
			return err
		}
	}
	moved := !reflect.DeepEqual(last, now)
	before, _ := state.Get[findings](findingsPath(p))
	after := before
	var err error
	if after.History, err = madeSince(p, before.History); err != nil {
		return err
	}
	work := allMade(after.History)
	var fates map[string]commit.Fate
	if moved || !slices.Equal(work, allMade(before.History)) {
		if fates, err = r.ask(ctx, p, roots, moved, work, &after); err != nil {
			return err
		}
	} else if reflect.DeepEqual(before, after) {
		return nil
	}
	return r.Store.Update(ctx, p, func(*store.Update) error {
		if !p.Exists() {
			return nil
		}
		// The outcomes go first and seen last, so that a reading which was cut short is done again.
		if fates != nil {
			if err := cache.PutFates(fates); err != nil {
				return err
			}
		}
		if err := state.Put(findingsPath(p), after); err != nil {
			return err
		}
		now.Cache = cache.Stamp()
		return state.Put(seenPath(p), now)
	})
}

// ask returns the fates of work and, if a branch has moved, stores the messages.
func (r Reader) ask(ctx context.Context, p store.Project, roots []string, moved bool, work []made, known *findings) (map[string]commit.Fate, error) {
	const patience = 2 * time.Minute
	asking, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	fates, next := map[string]commit.Fate{}, findings{History: known.History, Patches: map[string]string{}, Landings: map[string][]string{}}
	var commits []store.Commit
	for _, root := range roots {
		repo, err := openRepository(asking, root)
		if err != nil {
			return nil, err
		}
		if moved {
			more, err := repo.messages(asking, r.Store.Privacy.ExcludedFolders())
			if err != nil {
				return nil, err
			}
			commits = append(commits, more...)
		}
		found, err := repo.judge(asking, work, *known)
		if err != nil {
			return nil, err
		}
		for key, fate := range found.fates {
			fates[key] = max(fates[key], fate)
		}
		maps.Copy(next.Patches, found.patches)
		maps.Copy(next.Landings, found.landings)
	}
	if *known = next; !moved {
		return fates, nil
	}
	return fates, r.Store.PutCommits(ctx, p, newest(commits))
}
