package code

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/remora/remora/internal/code/ledger"
	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/store"
	"github.com/remora/remora/internal/system/config"
	"github.com/remora/remora/internal/system/git/worktree"
	"github.com/remora/remora/internal/system/state"
	"github.com/remora/remora/internal/text/analyze"
)

// Reading is one exchange in which an agent may have read code.
type Reading struct {
	// Prompt and Conclusion are the ids of its turns. Replies are all that the agent did in it.
	Prompt, Conclusion string
	Replies            []memory.Turn
}

// KeepsLessons reports whether Learn has any use. Only a model reads the ledger.
func (r Reader) KeepsLessons() bool { return r.Models.Settings.Provider != config.None }

// Learn adds to the ledger what an agent concluded from files that are still as it saw them. It calls no model.
// The ledger gets the turns' ids and not their text, so a turn that is deleted leaves no copy there.
func (r Reader) Learn(ctx context.Context, p store.Project, reading Reading) error {
	last := reading.Replies[len(reading.Replies)-1]
	taught := state.Set(r.Store.State.Keyed("taught", p.Name))
	known, err := taught.Load()
	if err != nil || known[reading.Conclusion] || r.Store.Privacy.Excluded(last.Checkout) || !IsWorktree(last.Checkout) {
		return err
	}
	tree, err := worktree.Open(last.Checkout)
	if err != nil {
		return err
	}
	defer tree.Close()
	if _, err := tree.List(ctx); err != nil {
		return err
	}
	sources := sourcesOf(tree, reading.Replies)
	if len(sources) == 0 {
		return nil
	}
	lesson := ledger.Fact{Time: last.Time.UTC().Truncate(time.Second), Prompt: reading.Prompt, Conclusion: reading.Conclusion, Sources: sources, Root: tree.Root}
	if err := r.knowledge(ctx, p).Teach(ctx, lesson); err != nil {
		return err
	}
	return taught.AddUnsynced(reading.Conclusion)
}

// sourcesOf returns the sums of the files that some turns used. It has none if they read no code, or if any has changed since.
func sourcesOf(tree *worktree.Tree, turns []memory.Turn) map[string]int64 {
	seen, read := map[string]time.Time{}, false
	for _, turn := range turns {
		for _, call := range turn.Calls {
			// Some agents read only through the shell.
			files := []string{call.File}
			for word := range strings.FieldsSeq(call.Command) {
				files = append(files, filepath.Join(call.Dir, strings.Trim(word, `"';`)))
			}
			for _, file := range files {
				if file = filepath.ToSlash(file); tree.Holds(file) && !call.Failed {
					seen[file], read = turn.Time, read || !call.Wrote
				}
			}
		}
	}
	const rounding = 2 * time.Second
	sources := map[string]int64{}
	for file, when := range seen {
		info, err := os.Lstat(filepath.Join(tree.Root, file))
		if err != nil || !read || info.ModTime().After(when.Add(rounding)) {
			return nil
		}
		if text, err := tree.Read(file); err == nil {
			sources[file] = worktree.Sum(text)
		}
	}
	return sources
}

// turnTexts returns what those of some turns say that history still holds.
func (r Reader) turnTexts(ctx context.Context, p store.Project, ids []string) (map[string]string, error) {
	const longest = 1500
	return store.Read(ctx, r.Store, p, func(v *store.View) (map[string]string, error) {
		texts := map[string]string{}
		for _, id := range slices.Compact(slices.Sorted(slices.Values(ids))) {
			if turn := v.ByID(id); turn.Turn != nil && turn.InUse() {
				if texts[id] = analyze.Clip(turn.Text, longest); texts[id] != turn.Text {
					texts[id] += "…"
				}
			}
		}
		return texts, v.Err()
	})
}
