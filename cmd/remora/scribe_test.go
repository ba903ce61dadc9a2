package main

import (
	"database/sql"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/klauspost/compress/zstd"
	"github.com/tidwall/gjson"

	"github.com/remora/remora/internal/model/llm/llmtest"
	"github.com/remora/remora/internal/system/disk"
)

func TestScribeWritesEachTurnOnce(t *testing.T) {
	u := newUser(t, "OPENAI_API_KEY=made-up", "OPENAI_BASE_URL="+silentModel(t))
	u.index("main", "s1", "cron:digest", "s2")
	u.say("s1", 0, slices.Concat([]string{"[OpenClaw heartbeat poll]", "The inbox has seven unread letters about turnips.",
		"Remember: the gate code is kept by Ms Wren", "Noted.", "Use token ghp_0a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R for the garden repository", "It works now."}, about("ladder"))...)
	u.say("s2", 0, slices.Concat(about("cronjob"), about("cronjob"))...)
	u.say("old", 48*time.Hour, slices.Concat(about("antique"), about("antique"))...)

	u.counts(u.run(scribeAll("--dry-run")...), map[string]int{"ladder": 1})
	if disk.Exists(u.path("memory")) || disk.Exists(u.path(".remora")) {
		t.Fatal("a dry run wrote something")
	}
	var runs sync.WaitGroup
	for range 4 {
		runs.Go(func() {
			if output, err := u.try(scribeAll()...); err != nil {
				t.Error(output)
			}
		})
	}
	runs.Wait()
	u.counts(u.daily(), map[string]int{`^# \d{4}-\d\d-\d\d\n\n## Scribe \[\d\d:\d\d UTC\] ada/ada:main\n\n### Fact: `: 1,
		"ladder": 1, `User: Use token \[redacted\]`: 1, "ghp_|turnips|heartbeat|cronjob|antique": 0})

	// The entries are recallable at once, and ingesting them adds nothing.
	u.counts(u.run("recall", "--container", "ada"), map[string]int{`(?s)Lasting facts:.*Ms Wren.*Recent context:.*ladder`: 1})
	u.run("ingest", "--dir", ".", "--container", "ada")
	u.counts(u.run("search", "--container", "ada", "ladder"), map[string]int{"ladder": 1})

	// A short tail waits, and the agent's own lines stay as they are.
	u.check(disk.AppendUnsynced(u.path("memory/"+time.Now().UTC().Format(time.DateOnly)+".md"), []byte("The agent's unfinished line")))
	before := u.daily()
	u.say("s1", 0, about("barrow")...)
	u.counts(u.run(scribeAll()...), map[string]int{"1 session wait": 1})

	// A reset archives the session, with its tail.
	archive := u.path(sessionsDir + "/s1.jsonl.reset.2026-03-25T03-00-00.000Z.zst")
	data, err := os.ReadFile(u.path(sessionsDir + "/s1.jsonl"))
	u.check(err)
	u.check(os.WriteFile(archive, zstd.EncodeTo(nil, data), 0o600))
	u.check(os.Remove(u.path(sessionsDir + "/s1.jsonl")))
	u.index("main", "s3")
	u.run(scribeAll()...)
	after, kept := strings.CutPrefix(u.daily(), before)
	if u.counts(after, map[string]int{"barrow": 1, "ladder": 0}); !kept {
		t.Error("the daily file was rewritten")
	}

	// A tail is written once its session has gone quiet, even if that is past the window.
	u.say("s3", 0, about("trowel")...)
	u.run(scribeAll()...)
	u.counts(u.daily(), map[string]int{"trowel": 0})
	u.run(scribeAll("--active-within-hours", "0.0000001")...)
	u.counts(u.daily(), map[string]int{"trowel": 1, "antique": 0})
	u.run(scribeAll("--active-within-hours", "72")...)
	u.counts(u.daily(), map[string]int{"trowel": 1, "antique": 1, "ladder": 1})
}

// silentModel is a server that a key in the environment alone must never cause a call to.
func silentModel(t *testing.T) string {
	server := llmtest.Start(func(llmtest.Request) llmtest.Reply {
		t.Error("a model was called unasked")
		return llmtest.Reply{Status: 400}
	})
	t.Cleanup(server.Close)
	return server.URL
}

func TestScribePicksOneSession(t *testing.T) {
	u := newUser(t)
	u.index("telegram:group:7", "s1", "main", "s2")
	u.say("s1", 0, about("ladder")...)
	u.say("s2", 0, about("barrow")...)
	one := []string{"scribe", "--sessions", sessionsDir, "--memory-dir", "memory", "--min-turns", "2", "--agent", "Ada"}
	u.run(append(one, "--auto-session")...)
	u.counts(u.daily(), map[string]int{`UTC\] Ada\n`: 1, "barrow": 1, "ladder": 0})
	u.fails(`no session "s9"`, append(one, "--session-id", "s9")...)
	u.run(append(one, "--session-id", "s1")...)
	u.counts(u.daily(), map[string]int{"barrow": 1, "ladder": 1})

	u.fails("no such file", "scribe", "--agents-dir", "missing", "--all-sessions", "--memory-dir", "memory")
	u.fails("must be one of", scribeAll("--provider", "pigeon")...)
	u.fails("must be one of", "doctor")
	u.fails("--memory-dir", "scribe", "--agents-dir", "agents")
	u.write(sessionsDir+"/sessions.json", `{"agent:ada:main": {`)
	u.fails("not whole JSON", scribeAll()...)
}

func TestScribeGoesOnWhereTheScriptStopped(t *testing.T) {
	u := newUser(t)
	u.index("main", "s1")
	u.say("s1", 3*time.Hour, about("ladder")...)
	u.say("s1", 0, about("barrow")...)
	then := time.Now().UTC().Add(-2 * time.Hour)
	u.write("memory/"+then.Format(time.DateOnly)+".md", then.Format("## Scribe [15:04 UTC] ada/ada:main\r\n"))
	u.run(scribeAll("--min-turns", "1")...)
	u.counts(u.daily(), map[string]int{"barrow": 1, "ladder": 0})
}

func TestScribeWithAModel(t *testing.T) {
	server := llmtest.Script(llmtest.Reply{Text: "TITLE: First\nCONTENT: One parcel, password=Tr0ub4dor-and-3x"}, llmtest.Reply{Status: 401, Text: "bad key"},
		llmtest.Reply{Text: "Understood."}, llmtest.Reply{Text: "TITLE: Second\nCONTENT: Another parcel."})
	defer server.Close()
	u := newUser(t, "OPENAI_API_KEY=other-key", "OPENAI_BASE_URL="+silentModel(t), "ANTHROPIC_BASE_URL="+server.URL)
	u.index()
	u.say("s1", time.Minute, about("ladder ghp_0a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R")...)
	u.say("s2", 0, about("barrow")...)
	u.write("key", "sk-ant-made-up\n")
	u.check(os.Chmod(u.path("key"), 0o644))
	args := scribeAll("--api-key-file", "key", "--model", "small", "--min-turns", "1")

	u.counts(u.fails("401: bad key", args...), map[string]int{"other users can read the key": 1})
	u.fails("no TITLE", append(args, "--provider", "anthropic")...)
	u.counts(u.daily(), map[string]int{"### First": 1, "### ": 1, "Tr0ub4dor": 0})
	u.run(args...)
	u.run(args...)
	u.counts(u.daily(), map[string]int{"### First": 1, "### Second\nAnother parcel.\n": 1})
	var sent string
	for _, request := range server.Requests() {
		sent += request.Header.Get("X-Api-Key") + request.Get("model").Str + request.Body
	}
	u.counts(sent, map[string]int{"sk-ant-made-upsmall": 4, "ladder": 1, "barrow": 3, "ghp_": 0})
}

func TestScribeReadsTheDatabase(t *testing.T) {
	for _, journal := range []string{"DELETE", "WAL"} {
		t.Run(journal, func(t *testing.T) {
			t.Parallel()
			u := newUser(t)
			imported := openClawEvents(0, about("ladder")...)
			u.write(sessionsDir+"/s1.jsonl", imported)
			args := scribeAll("--min-turns", "2")
			u.run(args...)

			u.write("agents/ada/agent/openclaw-agent.sqlite", "")
			db, err := sql.Open("sqlite", u.path("agents/ada/agent/openclaw-agent.sqlite"))
			u.check(err)
			defer db.Close()
			db.SetMaxOpenConns(1)
			exec := func(query string, args ...any) {
				_, err := db.Exec(query, args...)
				u.check(err)
			}
			insert := func(session, lines string) {
				for line := range strings.Lines(lines) {
					exec("INSERT INTO transcript_events (session_id, event_zstd) VALUES (?, ?)", session, zstd.EncodeTo(nil, []byte(line)))
				}
			}
			exec(`PRAGMA journal_mode = ` + journal + `; PRAGMA user_version = 23;
				CREATE TABLE transcript_events (session_id TEXT, seq INTEGER PRIMARY KEY, event_json TEXT, event_zstd BLOB);
				CREATE TABLE session_windows (session_id TEXT, session_key TEXT);
				INSERT INTO session_windows VALUES ('s1', 'agent:ada:discord:channel:5'), ('s2', 'agent:ada:cron:mail')`)
			insert("s1", imported+openClawEvents(0, about("barrow")...))
			insert("s2", openClawEvents(0, about("cronjob")...))
			u.run(args...)
			u.counts(u.daily(), map[string]int{"ladder": 1, "barrow": 1, "cronjob": 0, "ada/channel:5": 1})

			insert("s1", openClawEvents(0, about("trowel")...))
			exec("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE")
			u.fails("database is locked", args...)
			exec("PRAGMA user_version = 24; COMMIT")
			u.check(db.Close())
			u.fails("version 24, is newer", args...)
			u.run(append(args, "--any-schema")...)
			u.counts(u.daily(), map[string]int{"ladder": 1, "barrow": 1, "trowel": 1})
		})
	}
}

func TestScribeLeavesOutWhatWasPausedOrDeleted(t *testing.T) {
	u := newUser(t)
	u.index("main", "s1")
	u.say("s1", time.Minute, slices.Concat(about("ladder"), []string{"The spare key is under the blue flowerpot. Will it rain on the tomato seedlings?", "The forecast says not before the evening."})...)
	u.run("delete", "--container", "ada", gjson.Get(u.run("add", "--json", "--container", "ada", "The spare key is under the blue flowerpot."), "id").Str)
	u.run(scribeAll()...)

	for _, scope := range [][]string{nil, {"--project", "ada"}} {
		u.run(append([]string{"pause"}, scope...)...)
		u.say("s1", 0, about("barrow")...)
		u.run(append([]string{"resume"}, scope...)...)
	}
	u.say("s1", 0, slices.Concat(about("trowel"), about("sickle"))...)
	u.run(scribeAll()...)
	u.counts(u.daily(), map[string]int{"ladder": 1, "trowel": 1, "evening": 1, "barrow": 0, "flowerpot": 0})
}
