package index

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/remora/remora/internal/model/embed"
	"github.com/remora/remora/internal/system/seeded"
)

// A map of what each file holds is the model that the index must agree with, whatever was merged when.
func TestPostingsFollowEveryChange(t *testing.T) {
	words := []string{"alpha", "beta", "gamma", "delta"}
	dir := t.TempDir()
	seeded.Check(t, func(t *rapid.T) {
		ix, err := Create(filepath.Join(dir, "a b#?.db"))
		if err != nil {
			t.Fatal(err)
		}
		defer ix.Close()
		files, texts := map[string]File{}, map[string]map[Doc][]string{}
		for step := range rapid.IntRange(1, 12).Draw(t, "steps") {
			path := rapid.SampledFrom([]string{"a", "b", "c"}).Draw(t, "file")
			drop, merge := rapid.IntRange(0, 4).Draw(t, "drop") == 0, rapid.Bool().Draw(t, "merge")
			text := rapid.SliceOfN(rapid.SampledFrom(words), 1, 6).Draw(t, "text")
			err := ix.Update(func(tx *Tx) error {
				file, known := files[path]
				if known && drop {
					tx.DropFile(file)
					delete(files, path)
					delete(texts, path)
					return nil
				}
				file.Path = path
				tx.PutFile(&file)
				group := tx.LastGroup(file, "talk")
				if group == nil {
					group, texts[path] = tx.NewGroup(file, Turns, "talk"), map[Doc][]string{}
				}
				files[path], texts[path][group.ID.Doc(group.Items)] = file, text
				tx.Add(group, Entry{Item: Item{ID: fmt.Sprint(step)}, Text: strings.Join(text, " ")})
				if merge {
					tx.Merge(rapid.SampledFrom([]Eagerness{Lazily, Eagerly}).Draw(t, "eagerness"), math.MaxInt)
				}
				return nil
			})
			if err != nil {
				t.Fatal(err)
			}
		}
		live := map[Doc][]string{}
		for _, held := range texts {
			maps.Copy(live, held)
		}
		lists, err := ix.Postings(Turns, words)
		if err != nil {
			t.Fatal(err)
		}
		for i, word := range words {
			var got, want []string
			for _, p := range lists[i] {
				got = append(got, fmt.Sprint(p.Doc(), p.Count(), math.Round(ClassLength(p.LengthClass()))))
			}
			for _, doc := range slices.Sorted(maps.Keys(live)) {
				if count := strings.Count(strings.Join(live[doc], " "), word); count > 0 {
					want = append(want, fmt.Sprint(doc, count, len(live[doc])))
				}
			}
			if !slices.Equal(got, want) {
				t.Fatalf("%s: got %v, want %v", word, got, want)
			}
		}
		if totals, _ := ix.Totals(); totals[Turns].Items != len(live) || totals[Turns].Groups != len(files) {
			t.Fatalf("totals %+v for %d items in %d files", totals[Turns], len(live), len(files))
		}
	})
}

func TestDamageIsRecognised(t *testing.T) {
	path := filepath.Join(t.TempDir(), "index.db")
	for _, content := range []string{"", strings.Repeat("damaged", 1000)} {
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := Open(path); !Unusable(nil, err) {
			t.Errorf("%d bytes of rubbish gave %v", len(content), err)
		}
	}
}

func FuzzDecode(f *testing.F) {
	f.Add(encode(nil, []Posting{1 << 26, 3 << 26}))
	f.Fuzz(func(t *testing.T, blob []byte) {
		if list, err := decode(nil, blob, nil); err == nil && len(blob) < 300 && !slices.IsSorted(list) {
			t.Fatalf("unsorted: %v", list)
		}
	})
}

func TestAMistakenStatementIsNoDamageButALostTableIs(t *testing.T) {
	ix, err := Create(filepath.Join(t.TempDir(), "index.db"))
	if err != nil {
		t.Fatal(err)
	}
	defer ix.Close()
	if _, err := ix.db.Exec("SELECT misspelt FROM item"); err == nil || Unusable(ix, err) {
		t.Errorf("a sound index would be discarded after %v", err)
	}
	if _, err := ix.db.Exec("DROP TABLE shelf"); err != nil {
		t.Fatal(err)
	}
	if _, err := ix.Totals(); !Unusable(ix, err) {
		t.Errorf("an index without a table would be kept after %v", err)
	}
}

func TestALockThatDoesNotPassGetsAdvice(t *testing.T) {
	path := filepath.Join(t.TempDir(), "index.db")
	holder, err := Create(path)
	if err != nil {
		t.Fatal(err)
	}
	defer holder.Close()
	ix, err := Open(path)
	if err == nil {
		defer ix.Close()
		_, err = holder.db.Exec("BEGIN IMMEDIATE")
	}
	if err == nil {
		_, err = ix.db.Exec("PRAGMA busy_timeout = 0; DELETE FROM dead")
	}
	if said := fmt.Sprint(ix.explain(err)); !strings.Contains(said, "network drive") || Unusable(ix, err) {
		t.Error(said)
	}
}

func TestNearestAmongTheLatestSeesOnlyTheOldItemsThatAreNamed(t *testing.T) {
	ix, err := Create(filepath.Join(t.TempDir(), "a.db"))
	if err != nil {
		t.Fatal(err)
	}
	defer ix.Close()
	direction := slices.Repeat([]float32{0.125}, 64)
	var docs []Doc
	if err := ix.Update(func(tx *Tx) error {
		file := File{Path: "a"}
		tx.PutFile(&file)
		for i := range 3 << sketchBits {
			group := tx.NewGroup(file, Turns, fmt.Sprint(i))
			docs = append(docs, group.ID.Doc(0))
			tx.Add(group, Entry{Item: Item{ID: fmt.Sprint(i), Time: int64(i + 1)}, Text: "alpha"})
		}
		return nil
	}); err != nil {
		t.Fatal(err)
	}
	items, err := ix.Items(docs)
	if err := errors.Join(err, ix.Update(func(tx *Tx) error {
		for _, item := range items {
			tx.PutVector(item, embed.Quantize(direction))
		}
		return nil
	})); err != nil {
		t.Fatal(err)
	}
	found, err := ix.Nearest(Turns, Among{Latest: 5, Also: docs[:1]}, func() []float32 { return direction }, len(docs))
	has := func(doc Doc) bool { return slices.ContainsFunc(found, func(s Similar) bool { return s.Doc == doc }) }
	if err != nil || !has(docs[0]) || has(docs[1]) || !has(docs[len(docs)-1]) {
		t.Errorf("found %v, %v", found, err)
	}
}
