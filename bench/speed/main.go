// Speed times whole processes on a large store: hooks and the proxy beside an empty Node program, and import and search beside plain FTS5.
//
//	go run ./bench/speed -longmemeval longmemeval_s.json -turns 100000
//
// With no file it generates its text. With -larger it times the hooks on a second store too, in turns with the first.
package main

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/remora/remora/bench/internal/baseline"
	"github.com/remora/remora/bench/internal/corpus"
	"github.com/remora/remora/bench/internal/rig"
	"github.com/remora/remora/internal/text/analyze"
)

const rounds = 100

type bench struct {
	*rig.Rig
	longmemeval  string
	turns, notes int
	larger       int
	model, fts5  bool
	questions    []string
}

func main() {
	var b bench
	flag.StringVar(&b.longmemeval, "longmemeval", "", "take text and questions from a LongMemEval `file`")
	flag.IntVar(&b.turns, "turns", 100_000, "turns in the store")
	flag.IntVar(&b.notes, "notes", 2_000, "notes in the store")
	flag.IntVar(&b.larger, "larger", 0, "turns in a second store")
	flag.BoolVar(&b.model, "model", false, "search by meaning too; `remora init` must have fetched the model")
	flag.BoolVar(&b.fts5, "baseline", true, "time FTS5 too")
	rig.Main(func(r *rig.Rig) {
		b.Rig = r
		b.measure()
	})
}

func (b *bench) measure() {
	b.fill()
	cases := append([]rig.Case{b.Node()}, b.hooks()...)
	if b.larger > 0 {
		large := *b
		large.Rig, large.turns = b.Another(), b.larger
		large.fill()
		defer large.Run("index") // waits for any worker
		cases = append(cases, b.Node())
		for _, c := range large.hooks() {
			cases = append(cases, rig.Case{Name: "larger: " + c.Name, Work: c.Work})
		}
	}
	rig.Compare(rounds, cases...)
	b.timeProxy(b.question)
	if b.fts5 {
		b.timeBaseline(b.question)
	}
}

func (b *bench) fill() {
	transcript := filepath.Join(b.Home, "turns.jsonl")
	rig.Check(corpus.Write(transcript, b.corpus()))
	b.timeImport(transcript)
	b.writeNotes()
	if b.model {
		fmt.Printf("%-28s %v\n", "embedding", rig.Elapsed(func() { b.Run("init", "--no-hosts"); b.Run("index") }).Round(time.Second))
	}
	b.Run("index")
	if !strings.Contains(b.hook(-1, "UserPromptSubmit", "prompt", "how does the project deploy with docker?"), "Compose") {
		rig.Check(errors.New("the hook recalls nothing at this size"))
	}
}

func (b *bench) question(round int) string { return b.questions[round%len(b.questions)] }

// hooks are those of one session, in its order, and a search.
func (b *bench) hooks() []rig.Case {
	long := strings.Repeat(strings.Join(b.questions, " "), 10)
	return []rig.Case{
		{Name: "session start", Work: func(i int) { b.hook(i, "SessionStart", "source", "startup") }},
		{Name: "first prompt", Work: func(i int) { b.hook(i, "UserPromptSubmit", "prompt", b.question(i+rounds/2)) }},
		{Name: "later prompt", Work: func(i int) { b.hook(i, "UserPromptSubmit", "prompt", b.question(i)) }},
		{Name: fmt.Sprintf("prompt of %d kB", len(long)/1000), Work: func(i int) { b.hook(i, "UserPromptSubmit", "prompt", long) }},
		{Name: "after a read", Work: func(i int) { b.toolHook(i, "PostToolUse", "Read", "file_path", "README.md") }},
		{Name: "before a command", Work: func(i int) { b.toolHook(i, "PreToolUse", "Bash", "command", "cd web && npm test") }},
		{Name: "after a command", Work: func(i int) { b.toolHook(i, "PostToolUse", "Bash", "command", "cd web && npm test") }},
		{Name: "search", Work: func(i int) { b.Run("search", "--json", b.question(i)) }},
	}
}

func (b *bench) corpus() iter.Seq[corpus.Turn] {
	b.questions = nil
	if b.longmemeval == "" {
		for babble := corpus.NewBabble(2); len(b.questions) < rounds; {
			b.questions = append(b.questions, babble.Text(8)+"?")
		}
		return corpus.Generated(b.turns)
	}
	cases, err := corpus.LongMemEval(b.longmemeval)
	rig.Check(err)
	for _, c := range cases[:min(rounds, len(cases))] {
		b.questions = append(b.questions, c.Questions[0].Text)
	}
	return corpus.Chained(cases, b.turns)
}

func (b *bench) timeImport(transcript string) {
	cmd := b.Command(b.Program, "import", transcript)
	var peak int
	took := rig.Elapsed(func() { peak = rig.PeakMB(cmd); b.Run("index") })
	fmt.Printf("%-28s %v, %d MB at the peak, %.1f× the file on disk\n", fmt.Sprint("import of ", b.turns, " turns"),
		took.Round(time.Millisecond), peak, size(filepath.Join(b.Home, ".remora"))/size(transcript))
}

func (b *bench) writeNotes() {
	dir, written := filepath.Dir(gjson.Get(b.Run("add", "--json", "The project deploys with Docker Compose"), "path").Str), 0
	for turn := range b.corpus() {
		if written == b.notes {
			break
		}
		if turn.Role == "user" {
			written++
			rig.Check(os.WriteFile(filepath.Join(dir, fmt.Sprint("note-", written, ".md")), []byte(analyze.Clip(turn.Text, 280)), 0o600))
		}
	}
}

func (b *bench) hook(session int, event, key, value string) string {
	payload, err := json.Marshal(map[string]string{"hook_event_name": event, "session_id": fmt.Sprint("live", session), "cwd": b.Home, key: value})
	rig.Check(err)
	return b.Pipe(string(payload), "hook", "claude")
}

func (b *bench) toolHook(session int, event, tool, argument, value string) {
	payload, err := json.Marshal(map[string]any{"hook_event_name": event, "session_id": fmt.Sprint("live", session), "cwd": b.Home,
		"tool_name": tool, "tool_input": map[string]string{argument: value}})
	rig.Check(err)
	b.Pipe(string(payload), "hook", "claude")
}

func (b *bench) timeBaseline(question func(int) string) {
	var db baseline.FTS5
	var err error
	turns := b.corpus()
	took := rig.Elapsed(func() { db, err = baseline.Build(filepath.Join(b.Home, "fts5.db"), turns) })
	rig.Check(err)
	defer db.Close()
	fmt.Printf("%-28s %v\n", "FTS5: indexing", took.Round(time.Millisecond))
	rig.Compare(rounds, b.Node(), rig.Case{Name: "FTS5: the query alone", Work: func(i int) {
		_, err := db.Search(question(i), 5)
		rig.Check(err)
	}})
}

func size(root string) (bytes float64) {
	rig.Check(filepath.WalkDir(root, func(_ string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		info, err := entry.Info()
		if err == nil {
			bytes += float64(info.Size())
		}
		return err
	}))
	return bytes
}
