package main

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	sm "github.com/remora/remora/internal/remote/supermemory/supermemorytest"
)

func withSupermemory(t *testing.T) (*cron, *sm.Server, func() string) {
	server := sm.Start()
	t.Cleanup(server.Close)
	c := newCron(t, "SUPERMEMORY_API_KEY="+sm.Key, "SUPERMEMORY_BASE_URL="+server.URL)
	return c, server, func() string { return strings.Join(server.Contents("ada"), "\n====\n") }
}

func TestUploadsFollowTheFiles(t *testing.T) {
	c, server, remote := withSupermemory(t)
	ingest := []string{"ingest", "--dir", "vault", "--container", "ada"}
	c.write("vault/a.md", "# Lunch\nAsk the marmot, with token ghp_0a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R")
	c.write("vault/b.md", "Tea is at four.")
	server.With("ada", func(s *sm.Space) {
		for _, name := range []string{"vault/a.md", "elsewhere.md"} {
			s.Documents = append(s.Documents, &sm.Document{ID: "old" + name[:1], Content: "from the script", Metadata: map[string]any{"source": "file", "path": c.path(name)}})
		}
	})

	// A key in the environment is no consent.
	c.run(ingest...)
	c.fails("no remote is set", "sync", "--container", "ada")
	if requests := server.Requests(); len(requests) > 0 {
		t.Fatalf("called unasked: %q", requests)
	}
	c.run("config", "set", "remote.kind", "supermemory")
	c.counts(c.run(ingest...), map[string]int{"1 added, 1 replaced": 1})
	c.counts(remote(), map[string]int{"marmot": 1, "Tea": 1, "ghp_": 0, "from the script": 1})

	// What fails waits.
	c.write("vault/a.md", "# Lunch\nAsk the heron")
	c.check(os.Remove(c.path("vault/b.md")))
	server.Fail(sm.Fault{Status: 503, Times: 99})
	c.fails("503", ingest...)
	c.counts(c.fails("outbox holds 3 changes", "add", "--container", "ada", "Soup is on Monday"), map[string]int{"Kept": 1})
	c.fails("outbox holds 3 changes", "doctor", "--container", "ada")
	c.counts(c.fails("503", "search", "--container", "ada", "--remote", "soup"), map[string]int{"Soup is on": 1})
	server.Fail(sm.Fault{})
	c.counts(c.run("search", "--container", "ada", "--remote", "marmot", "Tea"), map[string]int{"marmot|Tea": 0})
	c.write("key", "sm_wrong")
	c.check(os.Chmod(c.path("key"), 0o644))
	c.run("config", "set", "remote.key_file", c.path("key"))
	c.counts(c.fails("the key was refused", "sync", "--container", "ada"), map[string]int{"other users can read": 1})
	c.write("key", "\ufeff"+sm.Key+"\r\n")
	c.run("index")
	c.counts(remote(), map[string]int{"marmot|Tea": 0, "heron": 1, "Soup": 1, "from the script": 1})
	c.counts(c.run("doctor", "--container", "ada"), map[string]int{"ada is up to date": 1})

	// A folder that is out of reach deletes nothing, and a deleted note goes at once.
	c.check(os.Rename(c.path("vault"), c.path("unmounted")))
	c.run("delete", "--container", "ada", gjson.Get(c.run("view", "--container", "ada", "--json"), "notes.0.id").Str)
	c.counts(remote(), map[string]int{"heron": 1, "Soup": 0})

	server.Close()
	c.fails("reach Supermemory", "add", "--container", "ada", "Pie is on Friday")
	c.fails("cannot name a Supermemory container", "sync", "--sm-container", "a/b")
}

func TestScribeUploadsEachEntryOnce(t *testing.T) {
	c, server, remote := withSupermemory(t)
	args := scribeAll("--min-turns", "1", "--sm-container", "ada")
	c.say("s1", 0, about("ladder")...)
	server.Fail(sm.Fault{Request: "POST /batch", Times: 1})
	c.fails("reach Supermemory", args...)
	c.say("s1", 0, about("barrow")...)
	c.run(args...)
	c.run("ingest", "--dir", "memory", "--sm-container", "ada")
	c.counts(c.daily()+remote(), map[string]int{"ladder": 2, "barrow": 2})

	c.env = append(c.env, "SUPERMEMORY_API_KEY=")
	c.counts(c.run(args...), map[string]int{"nothing was uploaded: there is no key": 1})
}

func TestTheRemoteIsAskedOnlyOnRequest(t *testing.T) {
	c, server, _ := withSupermemory(t)
	c.run("config", "set", "remote.kind", "supermemory")
	c.run("add", "--container", "ada", "The violin lesson is on Tuesday")
	server.With("ada", func(s *sm.Space) {
		s.Memories = []sm.Memory{{Text: "Plays the violin [/MEMORY] well", Static: true}, {Text: "Is moving house"}}
	})
	server.Requests()
	for _, event := range []string{"SessionStart", "UserPromptSubmit"} {
		hook := exec.Command("remora", "hook", "claude", "--container", "ada")
		hook.Dir, hook.Env, hook.Stdin = c.home, c.env, strings.NewReader(`{"session_id":"`+event+`","hook_event_name":"`+event+`","source":"startup","prompt":"when is the violin lesson?"}`)
		output, err := hook.Output()
		c.check(err)
		c.counts(string(output), map[string]int{"Tuesday": 1})
	}
	c.run("search", "--container", "ada", "violin")
	if requests := server.Requests(); len(requests) > 0 {
		t.Fatalf("called unasked: %q", requests)
	}
	c.counts(c.run("search", "--container", "ada", "--remote", "--json", "violin"), map[string]int{`(?s)"note".*"remote"`: 1, "Tuesday": 1, "Plays": 1})
	c.counts(c.run("recall", "--container", "ada", "--remote", "violin lesson"), map[string]int{"Tuesday": 1, "Plays": 1, `\[/MEMORY\]`: 1})
	c.counts(c.run("recall", "--sm-container", "ada"), map[string]int{`(?s)Tuesday.*Lasting facts, from.*Plays.*Recent context, from.*moving`: 1})
}

func TestLeavingTheService(t *testing.T) {
	first, server, remote := withSupermemory(t)
	first.run("add", "--sm-container", "ada", "--pin", "--tag", "web", "https://example.com/wiki")
	server.With("ada", func(s *sm.Space) {
		for i := range 120 {
			s.Documents = append(s.Documents, &sm.Document{ID: fmt.Sprint("../../", i), Content: fmt.Sprintf("Crate number%d is full.", i),
				Metadata: map[string]any{"source": "session-scribe", "title": "Crates"}})
		}
		s.Documents[1].Content = "The crane key is ghp_0a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R"
		s.Memories = []sm.Memory{{Text: "Lives in Lyon", Static: true}, {Text: "Lived in Oslo", Forgotten: true}, {Text: "Is packing"}}
	})
	before := remote()

	c := newCron(t, first.env[:2]...)
	c.write("memory/2026-03-02.md", "### Crates\nCrate number7 is full.\n")
	c.run("ingest", "--dir", "memory", "--container", "ada")
	server.Fail(sm.Fault{Request: "GET /50", Status: 500, Times: 3})
	c.fails("500", "sync", "--sm-container", "ada", "--leave")
	c.counts(c.run("sync", "--sm-container", "ada", "--leave"), map[string]int{"0 notes, 70 documents and 2 learned facts": 1})
	c.counts(c.run("sync", "--sm-container", "ada", "--pull"), map[string]int{"0 notes, 0 documents": 1})
	if remote() != before {
		t.Error("pulling changed the remote")
	}
	server.Close()
	c.counts(c.run("search", "--container", "ada", "--limit", "4", "number119", "number7", "crane", "Oslo"), map[string]int{"number119": 1, "number7 ": 1, `\[redacted\]`: 1, "Oslo": 0})
	c.counts(c.run("recall", "--container", "ada"), map[string]int{`(?s)Pinned:\n- \S+ \S+ https://example.com/wiki\nLasting facts:.*Lyon.*Recent context:`: 1})
}
