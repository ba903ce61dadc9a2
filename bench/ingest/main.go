// Ingest times `remora ingest` and the prompt hook on a generated Obsidian vault, in a scratch home.
//
//	go run ./bench/ingest -remora /path/to/remora
package main

import (
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"log"
	"math/rand"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

// planted is in one note.
const planted = "lunch orders go through the heron"

func main() {
	program := flag.String("remora", "remora", "the program to time")
	const notes = 10_000
	flag.Parse()
	home, err := os.MkdirTemp("", "remora-bench-")
	if err != nil {
		log.Fatal(err)
	}
	b := &bench{program: *program, home: home, vault: filepath.Join(home, "vault")}
	b.measure(notes)
	if err := errors.Join(b.err, os.RemoveAll(home)); err != nil {
		log.Fatal(err)
	}
}

// bench keeps its first error, and does nothing after it.
type bench struct {
	program, home, vault string
	err                  error
	sessions             int
}

func (b *bench) measure(notes int) {
	random := rand.New(rand.NewSource(1))
	words := rand.NewZipf(random, 1.1, 5, 50_000)
	for n := range notes {
		b.writeNote(n, words)
	}
	ingest := func() { b.run("", "ingest", "--dir", b.vault, "--container", "vault") }
	b.run("", "add", "--container", "empty", "One note")
	fmt.Printf("%-28s %v\n", "first ingest", elapsed(ingest).Round(time.Millisecond))
	list := timed{"list the folder", b.list}
	compare(list, timed{"ingest, nothing changed", ingest})
	compare(timed{"hook, no vault", func() { b.hook("empty", "rename the variable") }},
		timed{"hook, nothing matches", func() { b.hook("vault", "rename the variable") }},
		timed{"hook, a section matches", func() { b.hook("vault", planted) }})
	compare(list, timed{"ingest, one note changed", func() { b.writeNote(0, words); ingest() }})
}

func (b *bench) writeNote(n int, words *rand.Zipf) {
	text := fmt.Sprintf("---\ntags: [area%d]\n---\n# topic%d\n", n%40, n)
	for part := range 4 {
		text += fmt.Sprintf("\n## part%d\n\n", part)
		for range 80 {
			text += "w" + strconv.FormatUint(words.Uint64(), 36) + " "
		}
		text += fmt.Sprintf("[[topic%d]]\n", words.Uint64())
	}
	if n == 0 {
		text += planted
	}
	path := filepath.Join(b.vault, fmt.Sprint("area", n%40), fmt.Sprint("shelf", n%7), fmt.Sprint("topic", n, ".md"))
	if b.err == nil {
		b.err = errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600))
	}
}

// list reads every name, size and time, which is the least that can tell whether anything changed.
func (b *bench) list() {
	b.err = errors.Join(b.err, filepath.WalkDir(b.vault, func(_ string, entry fs.DirEntry, err error) error {
		if err == nil {
			_, err = entry.Info()
		}
		return err
	}))
}

func (b *bench) hook(container, prompt string) {
	b.sessions++
	event := fmt.Sprintf(`{"hook_event_name":"UserPromptSubmit","session_id":"s%d","prompt":%q}`, b.sessions, prompt)
	if output := b.run(event, "hook", "claude", "--container", container); b.err == nil && (prompt == planted) != (output != "") {
		b.err = fmt.Errorf("the hook answered %q with %q", prompt, output)
	}
}

func (b *bench) run(input string, args ...string) string {
	if b.err != nil {
		return ""
	}
	cmd := exec.Command(b.program, args...)
	cmd.Dir, cmd.Env, cmd.Stdin = b.home, []string{"HOME=" + b.home, "USERPROFILE=" + b.home}, strings.NewReader(input)
	output, err := cmd.CombinedOutput()
	if err != nil {
		b.err = fmt.Errorf("%q: %w: %s", args, err, output)
	}
	return string(output)
}

func elapsed(work func()) time.Duration {
	start := time.Now()
	work()
	return time.Since(start)
}

// compare takes turns between the cases, so that a busy machine slows them alike, and prints their medians.
func compare(cases ...timed) {
	const rounds = 21
	times := make([][]time.Duration, len(cases))
	for range rounds {
		for i, c := range cases {
			times[i] = append(times[i], elapsed(c.work))
		}
	}
	for i, c := range cases {
		slices.Sort(times[i])
		median := times[i][rounds/2]
		fmt.Printf("%-28s %-9v %.2f×\n", c.name, median.Round(100*time.Microsecond), float64(median)/float64(times[0][rounds/2]))
	}
}

type timed struct {
	name string
	work func()
}
