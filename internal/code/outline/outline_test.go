package outline

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"
)

var update = flag.Bool("update", false, "rewrite testdata/outlines.txt")

func samples(t testing.TB) (names, texts []string) {
	t.Helper()
	paths, _ := filepath.Glob(filepath.Join("testdata", "samples", "*"))
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		names, texts = append(names, filepath.Base(path)), append(texts, string(text))
	}
	return names, texts
}

func TestOutlinesOfEveryLanguage(t *testing.T) {
	var got strings.Builder
	names, texts := samples(t)
	for i, name := range names {
		fmt.Fprintln(&got, name)
		for _, s := range Of(name, texts[i]) {
			fmt.Fprintf(&got, "  %s %s %d (%d-%d)\n", []string{Value: "value", Function: "function", Type: "type", Extension: "extension"}[s.Kind], s.FullName(), s.Line, s.Start, s.End)
		}
	}
	golden := filepath.Join("testdata", "outlines.txt")
	if *update {
		if err := os.WriteFile(golden, []byte(got.String()), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if want, _ := os.ReadFile(golden); got.String() != string(want) {
		t.Error(udiff.Unified(golden, "now", string(want), got.String()))
	}
}

func TestLanguageComesFromTheNameOrTheFirstLine(t *testing.T) {
	for _, c := range []struct {
		name, text string
		symbols    int
	}{
		{"LOUD.PY", "def run():\n    pass\n", 1},
		{"bin/deploy", "#!/usr/bin/env python3\ndef run():\n    pass\n", 1},
		{"bin/deploy", "#!/bin/bash\nrun() {\n  :\n}\n", 1},
		{"notes.md", "def run():\n    pass\n", 0},
		{"half.go", "package x\n\nfunc whole() {}\n\nfunc half(", 2},
	} {
		if got := Of(c.name, c.text); len(got) != c.symbols {
			t.Errorf("%s: got %v, want %d symbols", c.name, got, c.symbols)
		}
	}
}

// The parser is spared functions' bodies, which must change nothing. This is tried on Go's own parser and its tests.
func TestHollowingGoKeepsItsOutline(t *testing.T) {
	root, err := exec.Command("go", "env", "GOROOT").Output()
	if err != nil {
		t.Fatal(err)
	}
	paths, _ := filepath.Glob(filepath.Join(strings.TrimSpace(string(root)), "src", "go", "*", "*.go"))
	if len(paths) < 100 {
		t.Fatalf("found only %d files", len(paths))
	}
	for _, path := range paths {
		text, _ := os.ReadFile(path)
		if !slices.Equal(Of(path, string(text)), ofGo(string(text))) {
			t.Errorf("%s has another outline", path)
		}
	}
}

func TestChunksKeepDefinitionsWhole(t *testing.T) {
	var text string
	for n := range 40 {
		text += fmt.Sprintf("# Step %d.\ndef step%d():\n%s\n", n, n, strings.Repeat("    advance(by_a_little)\n\n", 2*n))
	}
	symbols := Of("steps.py", text)
	chunks := Chunks(strings.Split(text, "\n"), symbols)
	for _, s := range symbols {
		if !slices.ContainsFunc(chunks, func(c Chunk) bool { return c.Start <= s.Start && s.End <= c.End }) {
			t.Errorf("%+v is cut", s)
		}
	}
	if len(symbols) != 40 || len(chunks) < 20 {
		t.Errorf("got %d symbols in %d chunks", len(symbols), len(chunks))
	}
}

// Whatever a file holds, its symbols lie in it in order, and its chunks cover each line and each symbol once.
func FuzzOutline(f *testing.F) {
	names, texts := samples(f)
	for language := range names {
		for _, text := range texts { // each is nonsense in the other languages
			f.Add(uint8(language), text)
		}
	}
	f.Fuzz(func(t *testing.T, language uint8, text string) {
		name, lines := names[int(language)%len(names)], strings.Split(strings.TrimSuffix(text, "\n"), "\n")
		if masked := Masked(name, text); len(masked) != len(text) || strings.Count(masked, "\n") != strings.Count(text, "\n") {
			t.Fatalf("%s: masking moved the text: %q", name, masked)
		}
		symbols, previous := Of(name, text), 1
		for _, s := range symbols {
			if s.Name == "" || s.Start < 1 || !slices.IsSorted([]int{s.Start, s.Line, s.End, len(lines)}) || s.Line < previous {
				t.Fatalf("%s: %+v is out of place in %d lines", name, s, len(lines))
			}
			previous = s.Line
		}
		covered, held := 0, 0
		for _, c := range Chunks(lines, symbols) {
			if c.Start != covered+1 || c.End < c.Start {
				t.Fatalf("%s: %+v follows line %d", name, c, covered)
			}
			covered, held = c.End, held+len(c.Symbols)
		}
		if covered != len(lines) || held != len(symbols) {
			t.Fatalf("%s: the chunks have %d of %d lines and %d of %d symbols", name, covered, len(lines), held, len(symbols))
		}
	})
}

func TestKotlinScriptsCanCallKotlinAndJava(t *testing.T) {
	for other, want := range map[string]bool{"Cart.kt": true, "Cart.java": true, "settings.gradle.kts": true, "cart.js": false} {
		if got := SameLanguage("build.gradle.kts", other); got != want {
			t.Errorf("%s: got %v", other, got)
		}
	}
}
