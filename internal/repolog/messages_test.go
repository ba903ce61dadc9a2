package repolog_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/remora/remora/internal/app"
	"github.com/remora/remora/internal/recall/search"
	"github.com/remora/remora/internal/repolog"
	"github.com/remora/remora/internal/store"
	"github.com/remora/remora/internal/system/disk"
	"github.com/remora/remora/internal/system/state"
)

func TestMessagesFollowTheBranches(t *testing.T) {
	r := newRig(t)
	r.wantMessages()
	const first = "Round half to even\n\nTrade-off: the bank does so too."
	id := r.commit("a", first+"\n\nCo-Authored-By: Ann <ann@example.com>\nChange-Id: I123")
	r.git("checkout", "-qb", "side")
	r.commit("b", "Try a queue")
	r.wantMessages("Try a queue", first)
	before := r.commits()[1]

	r.commit("b", "Retry twice")
	r.wantMessages("Retry twice", "Try a queue", first)
	if after := r.commits()[2]; after.Doc != before.Doc || len(after.ID) != 12 || !strings.HasPrefix(after.ID, id) {
		t.Errorf("the first commit was %+v, and is now %+v", before.Item, after.Item)
	}

	r.git("reset", "-q", "--hard", "HEAD~")
	r.git("checkout", "-q", "main")
	r.git("merge", "-q", "--no-ff", "side")
	r.wantMessages("Try a queue", first)
	if r.Holds("Retry twice") {
		t.Error("the store still holds a commit that no branch does")
	}
	shelves, _ := search.Shelves(nil)
	results, err := r.Searcher().Search(t.Context(), []store.Project{r.Project}, search.Request{Query: "how does the bank round", Shelves: shelves, Limit: 5, Now: r.Clock})
	if r.Check(err); len(results.Hits) != 1 || results.Hits[0].Type != "commit" {
		t.Errorf("a search found %+v", results.Hits)
	}
}

func TestARevertCountsOnlyWhileItStandsOnTheDefaultBranch(t *testing.T) {
	r := newRig(t)
	id := r.commit("a", "Cache prices")
	isReverted := func() bool {
		r.work()
		all := r.commits()
		return all[len(all)-1].Commit.Reverted
	}
	r.git("checkout", "-qb", "undo")
	r.git("revert", id)
	proposed := isReverted()
	r.git("checkout", "-q", "main")
	r.git("merge", "-q", "undo")
	merged := isReverted()
	r.git("revert", "HEAD")
	if restored := isReverted(); proposed || !merged || restored {
		t.Errorf("reverted when proposed: %t, when merged: %t, when restored: %t", proposed, merged, restored)
	}
}

func (r rig) configure(settings string) {
	r.Check(r.Close())
	r.Check(os.WriteFile(r.ConfigPath(), []byte(settings), disk.FileMode))
	var err error
	r.App, err = app.Open(r.Options)
	r.Check(err)
}

func TestPrivacyRulesApplyEvenToWhatWasRead(t *testing.T) {
	r := newRig(t)
	r.commit("a", "Sign in <private>as root</private>\n\nThe password is hunter2hunter2")
	r.commit("b", "Prepare for Bluebird")
	r.commit("hr/pay", "Raise a salary")
	if r.work(); r.Holds("hunter2") || r.Holds("as root") || len(r.commits()) != 3 {
		t.Fatalf("the store holds %+v", r.commits())
	}
	first := r.commits()[2].Text
	r.configure(`{"privacy": {"words": ["bluebird"], "on_match": "skip", "exclude": ["` + filepath.ToSlash(r.Dir) + `/hr"]}}`)
	if r.wantMessages(first); r.Holds("Bluebird") || r.Holds("salary") {
		t.Error("a file still holds what the rules keep out")
	}

	r.Check(r.Store.Pauses.Set(r.Project.Name, true))
	r.commit("a", "Made in a pause")
	r.wantMessages(first)
	r.Check(r.Store.Pauses.Set(r.Project.Name, false))
	r.commit("a", "Made after it")
	r.wantMessages("Made after it", first)

	r.configure(`{"privacy": {"exclude": ["` + filepath.ToSlash(r.Dir) + `"]}}`)
	if r.wantMessages(); r.Holds("Made after it") || r.Repos().Due(r.Project) {
		t.Error("an excluded repository is held, or due")
	}
}

func TestTheCacheIsRebuiltUnlessItsProjectWasDeleted(t *testing.T) {
	r := newRig(t)
	r.commit("a", "Cache prices")
	r.work()
	r.Check(os.WriteFile(state.List(r.Project.GitCache().Messages().Dir())[0], []byte("{\x00"), disk.FileMode))
	r.wantMessages("Cache prices")
	r.Check(os.RemoveAll(filepath.Join(r.Home, "cache")))
	r.wantMessages("Cache prices")

	_, err := r.Store.EraseProject(t.Context(), r.Project, r.Remotes().Links.Remove)
	r.Check(err)
	if r.work(); r.Holds("Cache prices") {
		t.Error("a deleted project still has its commits")
	}
	woken := 0
	reader := repolog.Reader{Store: r.Store, WakeWorker: func() { woken++ }}
	r.Check(reader.Request(r.Project))
	r.wantMessages("Cache prices")
	if r.Check(reader.Request(r.Project)); woken != 1 {
		t.Errorf("the worker was woken %d times", woken)
	}
}

func TestNoGitRunsUntilSomethingHasChanged(t *testing.T) {
	r := newRig(t)
	r.record("main", r.commit("a", "Cache prices"))
	r.work()
	trace := filepath.Join(t.TempDir(), "trace")
	t.Setenv("GIT_TRACE", trace)
	r.record("main")
	if r.work(); disk.Exists(trace) || r.Repos().Due(r.Project) {
		t.Error("git was run, or is due to be")
	}
	r.commit("a", "Cache taxes")
	due := r.Repos().Due(r.Project)
	if r.work(); !due || !disk.Exists(trace) {
		t.Error("a new commit was not noticed")
	}
}

func TestABrokenHeadIsNoError(t *testing.T) {
	missing := strings.Repeat("1", 40)
	for _, broken := range [][2]string{{"HEAD", "nonsense"}, {"HEAD", "ref: refs/heads/gone"}, {"HEAD", missing}, {"refs/heads/lost", missing}, {"refs/heads/lost", ""}} {
		r := newRig(t)
		r.record("main", r.commit("a", "Cache prices"))
		r.work()
		r.Check(os.WriteFile(filepath.Join(r.Dir, ".git", broken[0]), []byte(broken[1]+"\n"), disk.FileMode))
		r.wantMessages("Cache prices")
	}
}
