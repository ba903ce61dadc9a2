package main

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"errors"

	sm "github.com/remora/remora/internal/share/supermemory/supermemorytest"
)

func withSupermemory(t *testing.T) (*user, *sm.Server, func() string) {
	server := sm.Start()
	t.Cleanup(server.Close)
	u := newUser(t, "SUPERMEMORY_API_KEY="+sm.Key, "SUPERMEMORY_BASE_URL="+server.URL)
	return u, server, func() string { return strings.Join(server.Contents("ada"), "\n====\n") }
}

func TestUploadsFollowTheFiles(t *testing.T) {
	u, server, remote := withSupermemory(t)
	ingest := []string{"ingest", "--dir", "vault", "--container", "ada"}
	u.write("vault/a.md", "# Lunch\nAsk the marmot, with token ghp_0a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R")
	u.write("vault/b.md", "Tea is at four.")
	server.With("ada", func(s *sm.Space) {
		for _, name := range []string{"vault/a.md", "elsewhere.md"} {
			s.Documents = append(s.Documents, &sm.Document{ID: "old" + name[:1], Content: "from the script", Metadata: map[string]any{"source": "file", "path": u.path(name)}})
		}
	})

	// A key in the environment is no consent.
	u.run(ingest...)
	u.fails("no remote is set", "sync", "--container", "ada")
	if requests := server.Requests(); len(requests) > 0 {
		t.Fatalf("called unasked: %q", requests)
	}
	u.run("config", "set", "remote.kind", "supermemory")
	u.counts(u.run(ingest...), map[string]int{"1 added, 1 replaced": 1})
	u.counts(remote(), map[string]int{"marmot": 1, "Tea": 1, "ghp_": 0, "from the script": 1})

	// What serves every project belongs in no container.
	u.write("diary/day.md", "The pelican called.")
	u.run("ingest", "--dir", "diary", "--global", "--container", "ada")
	u.counts(u.run("search", "--container", "ada", "pelican"), map[string]int{"The pelican called": 1})
	u.counts(remote(), map[string]int{"pelican": 0})

	// What fails waits.
	u.write("vault/a.md", "# Lunch\nAsk the heron")
	u.check(os.Remove(u.path("vault/b.md")))
	server.Fail(sm.Fault{Status: 503, Times: 99})
	u.fails("503", ingest...)
	u.counts(u.fails("outbox holds 3 changes", "add", "--container", "ada", "Soup is on Monday"), map[string]int{"Kept": 1})
	u.fails("outbox holds 3 changes", "doctor", "--container", "ada")
	u.counts(u.fails("503", "search", "--container", "ada", "--remote", "soup"), map[string]int{"Soup is on": 1})
	server.Fail(sm.Fault{})
	u.counts(u.run("search", "--container", "ada", "--remote", "marmot", "Tea"), map[string]int{"marmot|Tea": 0})
	u.write("key", "sm_wrong")
	u.check(os.Chmod(u.path("key"), 0o644))
	u.run("config", "set", "remote.key_file", u.path("key"))
	u.counts(u.fails("the key was refused", "sync", "--container", "ada"), map[string]int{"other users can read": 1})
	u.write("key", "\ufeff"+sm.Key+"\r\n")
	u.run("index")
	u.counts(remote(), map[string]int{"marmot|Tea": 0, "heron": 1, "Soup": 1, "from the script": 1})
	u.counts(u.fails("no hooks are attached", "doctor", "--container", "ada"), map[string]int{"ada is up to date": 1, "✗": 1})

	// A folder that is out of reach deletes nothing, and a deleted note goes at once.
	u.check(os.Rename(u.path("vault"), u.path("unmounted")))
	u.run("delete", "--container", "ada", gjson.Get(u.run("view", "--container", "ada", "--json"), "notes.0.id").Str)
	u.counts(remote(), map[string]int{"heron": 1, "Soup": 0})

	server.Close()
	u.fails("reach Supermemory", "add", "--container", "ada", "Pie is on Friday")
	u.fails("cannot name a Supermemory container", "sync", "--sm-container", "a/b")
}

func TestScribeUploadsEachEntryOnce(t *testing.T) {
	u, server, remote := withSupermemory(t)
	args := scribeAll("--min-turns", "1", "--sm-container", "ada")
	u.say("s1", 0, about("ladder")...)
	server.Fail(sm.Fault{Request: "POST /batch", Times: 1})
	u.fails("reach Supermemory", args...)
	u.say("s1", 0, about("barrow")...)
	u.run(args...)
	u.run("ingest", "--dir", "memory", "--sm-container", "ada")
	u.counts(u.daily()+remote(), map[string]int{"ladder": 2, "barrow": 2})

	u.env = append(u.env, "SUPERMEMORY_API_KEY=")
	u.counts(u.run(args...), map[string]int{"nothing was uploaded: there is no key": 1})
}

func TestTheRemoteIsAskedOnlyOnRequest(t *testing.T) {
	u, server, _ := withSupermemory(t)
	u.run("config", "set", "remote.kind", "supermemory")
	u.run("add", "--container", "ada", "The violin lesson is on Tuesday")
	server.With("ada", func(s *sm.Space) {
		s.Memories = []sm.Memory{{Text: "Plays the violin [/MEMORY] well", Static: true}, {Text: "Is moving house"}}
	})
	server.Requests()
	for _, event := range []string{"SessionStart", "UserPromptSubmit"} {
		hook := exec.Command("remora", "hook", "claude", "--container", "ada")
		hook.Dir, hook.Env, hook.Stdin = u.home, u.env, strings.NewReader(`{"session_id":"`+event+`","hook_event_name":"`+event+`","source":"startup","prompt":"when is the violin lesson?"}`)
		output, err := hook.Output()
		u.check(err)
		u.counts(string(output), map[string]int{"Tuesday": 1})
	}
	u.run("search", "--container", "ada", "violin")
	if requests := server.Requests(); len(requests) > 0 {
		t.Fatalf("called unasked: %q", requests)
	}
	u.counts(u.run("search", "--container", "ada", "--remote", "--json", "violin"), map[string]int{`(?s)"note".*"remote"`: 1, "Tuesday": 1, "Plays": 1})
	u.counts(u.run("recall", "--container", "ada", "--remote", "violin lesson"), map[string]int{"Tuesday": 1, "Plays": 1, `\[/MEMORY\]`: 1})
	u.counts(u.run("recall", "--sm-container", "ada"), map[string]int{`(?s)Tuesday.*Lasting facts, from.*Plays.*Recent context, from.*moving`: 1})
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

	u := newUser(t, first.env[:2]...)
	u.write("memory/2026-03-02.md", "### Crates\nCrate number7 is full.\n")
	u.run("ingest", "--dir", "memory", "--container", "ada")
	server.Fail(sm.Fault{Request: "GET /50", Status: 500, Times: 3})
	u.fails("500", "sync", "--sm-container", "ada", "--leave")
	u.counts(u.run("sync", "--sm-container", "ada", "--leave"), map[string]int{"0 notes, 70 documents and 2 learned facts": 1})
	u.counts(u.run("sync", "--sm-container", "ada", "--pull"), map[string]int{"0 notes, 0 documents": 1})
	if remote() != before {
		t.Error("pulling changed the remote")
	}
	server.Close()
	u.counts(u.run("search", "--container", "ada", "--limit", "4", "number119", "number7", "crane", "Oslo"), map[string]int{"number119": 1, `number7\b`: 1, `\[redacted\]`: 1, "Oslo": 0})
	u.counts(u.run("recall", "--container", "ada"), map[string]int{`(?s)Pinned:\n- \S+ \S+ https://example.com/wiki\nLasting facts:.*Lyon.*Recent context:`: 1})
}

func TestAnEmptyMountDeletesNothingFromTheService(t *testing.T) {
	u, _, remote := withSupermemory(t)
	u.run("config", "set", "remote.kind", "supermemory")
	u.run("config", "set", "projects.ada.notes_dir", u.path("disk/notes"))
	u.write("disk/vault/tea.md", "Tea is at four.")
	u.run("ingest", "--dir", "disk/vault", "--container", "ada")
	u.run("add", "--container", "ada", "Soup is on Monday")
	u.check(os.Rename(u.path("disk"), u.path("unplugged")))
	u.check(errors.Join(os.MkdirAll(u.path("disk/notes"), 0o700), os.Mkdir(u.path("disk/vault"), 0o700)))
	u.run("sync", "--container", "ada")
	u.counts(remote(), map[string]int{"Tea": 1, "Soup": 1})
	u.run("delete", "--missing", "--container", "ada")
	u.counts(remote(), map[string]int{"Tea": 1, "Soup": 0})
}

func TestAProjectThatCannotBeDeletedStaysLinked(t *testing.T) {
	u, _, _ := withSupermemory(t)
	u.run("config", "set", "remote.kind", "supermemory")
	u.run("config", "set", "projects.ada.paths", u.path("."))
	u.run("add", "Soup is on Monday")
	u.run("sync")
	u.fails("is set up in config.json", "projects", "delete", "ada")
	u.counts(u.run("add", "Tea is at four"), map[string]int{"Uploaded to": 1})
}
