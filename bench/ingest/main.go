// Ingest times `remora ingest` and the prompt hook on a generated Obsidian vault.
//
//	go run ./bench/ingest
package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/remora/remora/bench/internal/corpus"
	"github.com/remora/remora/bench/internal/rig"
)

const (
	notes  = 10_000
	rounds = 21
	// planted is in one note.
	planted = "lunch orders go through the heron"
)

func main() { rig.Main(measure) }

func measure(r *rig.Rig) {
	vault, babble := filepath.Join(r.Home, "vault"), corpus.NewBabble(1)
	for n := range notes {
		writeNote(vault, n, babble)
	}
	ingest := func(int) { r.Run("ingest", "--dir", vault, "--container", "vault") }
	r.Run("add", "--container", "empty", "One note")
	fmt.Printf("%-28s %v\n", "first ingest", rig.Elapsed(func() { ingest(0) }).Round(time.Millisecond))
	listing := rig.Case{Name: "list the folder", Work: func(int) { list(vault) }}
	rig.Compare(rounds, listing, rig.Case{Name: "ingest, nothing changed", Work: ingest})
	rig.Compare(rounds, hook(r, "hook, no vault", "empty", "rename the variable"),
		hook(r, "hook, nothing matches", "vault", "rename the variable"), hook(r, "hook, a section matches", "vault", planted))
	rig.Compare(rounds, listing, rig.Case{Name: "ingest, one note changed", Work: func(int) { writeNote(vault, 0, babble); ingest(0) }})
}

func writeNote(vault string, n int, babble corpus.Babble) {
	text := fmt.Sprintf("---\ntags: [area%d]\n---\n# topic%d\n", n%40, n)
	for part := range 4 {
		text += fmt.Sprintf("\n## part%d\n\n%s [[topic%d]]\n", part, babble.Text(80), (7*n+part)%notes)
	}
	if n == 0 {
		text += planted
	}
	path := filepath.Join(vault, fmt.Sprint("area", n%40), fmt.Sprint("shelf", n%7), fmt.Sprint("topic", n, ".md"))
	rig.Check(errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)))
}

// list reads every name, size and time, which is the least that can tell whether anything changed.
func list(vault string) {
	rig.Check(filepath.WalkDir(vault, func(_ string, entry fs.DirEntry, err error) error {
		if err == nil {
			_, err = entry.Info()
		}
		return err
	}))
}

func hook(r *rig.Rig, name, container, prompt string) rig.Case {
	return rig.Case{Name: name, Work: func(round int) {
		event := fmt.Sprintf(`{"hook_event_name":"UserPromptSubmit","session_id":"%s %d","prompt":%q}`, name, round, prompt)
		if output := r.Pipe(event, "hook", "claude", "--container", container); (prompt == planted) != (output != "") {
			rig.Check(fmt.Errorf("the hook answered %q with %q", prompt, output))
		}
	}}
}
