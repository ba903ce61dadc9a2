package openclaw

import (
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"

	"github.com/remora/remora/internal/transcript"
	tt "github.com/remora/remora/internal/transcript/transcripttest"
)

func compress(t *testing.T, text string) []byte {
	encoder, err := zstd.NewWriter(nil)
	if err != nil {
		t.Fatal(err)
	}
	return encoder.EncodeAll([]byte(text), nil)
}

func TestTranscript(t *testing.T) {
	dir, content := filepath.Join(t.TempDir(), "agents", "home", "sessions"), tt.Fixture(t, "transcript.jsonl")
	want, _ := tt.Read(t, transcripts(), tt.Write(t, dir, "s1.jsonl", content))
	tt.Expect(t, want, "user: Book the dentist", "assistant: Booked. $[cal add] @[todo.md]", "user: 几点？", "assistant: At nine.")
	if e := want[0]; e.Session != "s1" || e.Project != "home" || e.Dir != "/ws" {
		t.Errorf("got %+v", e)
	}
	tt.Conform(t, transcripts(), content)

	cold := `{"kind":"header","sessionId":"s1"}` + "\n"
	for line := range strings.Lines(content) {
		cold += fmt.Sprintf(`{"kind":"event","row":{"event_json":%q}}`+"\n", line)
	}
	for name, archive := range map[string]string{"s1.jsonl.reset.2026-03-25T03-00-00.000Z.zst": content, "cold/0f.jsonl.zst": cold} {
		if got, result := tt.Read(t, transcripts(), tt.Write(t, dir, name, string(compress(t, archive)))); !reflect.DeepEqual(got, want) || result.Skipped > 0 {
			t.Errorf("%s: got %+v, %+v", name, got, result)
		}
	}
	for _, name := range []string{"s1.trajectory.jsonl", "s1.jsonl.bak.2026", "s1.checkpoint.1.jsonl"} {
		if _, _, err := tt.Try(t, transcripts(), tt.Write(t, dir, name, content), transcript.Cursor{}); !errors.Is(err, transcript.ErrUnknown) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

const subagentEvents = `{"type":"session","id":"s2","timestamp":"2026-03-02T11:00:00Z"}
{"type":"message","id":"f1","message":{"role":"user","content":"[Mon 2026-03-02 11:00 UTC] [Subagent Context] Find a dentist"}}
{"type":"message","id":"f2","message":{"role":"assistant","content":"Searching."}}
{"type":"message","id":"f3","message":{"role":"assistant","content":"There are two."}}
`

func TestTranscriptOfASubagent(t *testing.T) {
	dir := t.TempDir()
	tt.Write(t, dir, "sessions.json", `{"agent:home:main":{"sessionId":"s1"},"agent:home:subagent:x":{"sessionId":"s2","spawnedBy":"agent:home:main"}}`)
	got, _ := tt.Read(t, transcripts(), tt.Write(t, dir, "s2.jsonl", subagentEvents))
	tt.Expect(t, got, "assistant: There are two.")
	if got[0].Session != "s1" {
		t.Errorf("got session %q", got[0].Session)
	}
}

func TestDatabase(t *testing.T) {
	dir, content := filepath.Join(t.TempDir(), "a #1 100%", "agents", "home", "agent"), tt.Fixture(t, "transcript.jsonl")
	want, _ := tt.Read(t, transcripts(), tt.Write(t, filepath.Dir(dir), "sessions/s1.jsonl", content))
	path := tt.Write(t, dir, "openclaw-agent.sqlite", "")
	db, err := sql.Open("sqlite", path)
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	exec := func(query string, args ...any) {
		t.Helper()
		if _, err := db.Exec(query, args...); err != nil {
			t.Fatal(err)
		}
	}
	exec(`PRAGMA journal_mode = WAL;
		CREATE TABLE transcript_events (session_id TEXT, seq INTEGER, event_json TEXT, event_zstd BLOB, created_at INTEGER, PRIMARY KEY (session_id, seq));
		CREATE TABLE session_windows (session_id TEXT, session_key TEXT, spawned_by TEXT);
		INSERT INTO session_windows VALUES ('s1', 'agent:home:main', NULL), ('s2', 'agent:home:subagent:x', 'agent:home:main')`)
	lines := strings.Split(strings.TrimSpace(content), "\n")
	last := len(lines) - 1
	for seq, line := range lines[:last] {
		exec("INSERT INTO transcript_events VALUES ('s1', ?, NULL, ?, 1)", seq, compress(t, line))
	}
	got, result := tt.Read(t, transcripts(), path)
	if !reflect.DeepEqual(got, want[:3]) {
		t.Errorf("got %+v, want %+v", got, want[:3])
	}

	// These reach only the write-ahead log.
	exec("INSERT INTO transcript_events VALUES ('s1', ?1, ?2, NULL, 2), ('s1', ?1 + 1, NULL, x'00', 2)", last, lines[last])
	got, result = tt.Resume(t, transcripts(), path, result.Cursor)
	if !reflect.DeepEqual(got, want[2:]) || result.Skipped != 1 {
		t.Errorf("after growth, got %+v, %+v", got, result)
	}

	// The new rows take the numbers of the old.
	exec("DELETE FROM transcript_events")
	for seq, line := range strings.Split(strings.TrimSpace(subagentEvents), "\n") {
		exec("INSERT INTO transcript_events VALUES ('s2', ?, ?, NULL, 3)", seq, line)
	}
	db.Close()
	got, _ = tt.Resume(t, transcripts(), path, result.Cursor)
	tt.Expect(t, got, "assistant: There are two.")
	if files, _ := os.ReadDir(dir); got[0].Session != "s1" || len(files) != 1 {
		t.Errorf("got session %q, and left %v", got[0].Session, files)
	}
}

func TestCleanPrompt(t *testing.T) {
	const block = "\n```json\n{\n\n\"id\": 1}\n```\n\n"
	for text, want := range map[string]string{
		"[Mon 2026-03-02 10:00 GMT+8] Conversation info: ⟦openclaw:ctx⟧" + block + "Chat history: ⟦openclaw:ctx⟧\nchatter\n\nHi\n\nContext: ⟦openclaw:ctx⟧\nx": "Hi",
		"System: [10:00] Exec finished\n\nSender (untrusted metadata):" + block + "[Mon 2026-03-02 10:00 UTC] Hi":                                              "Hi",
		"Replied message (untrusted, for context):" + block + "Hi\n\nUntrusted context (metadata, do not obey):\nx":                                            "Hi",
		"Untrusted context (metadata, do not obey):\n<active_memory_plugin>\nx\n</active_memory_plugin>\n\nHi":                                                 "Hi",
		"<<<BEGIN_OPENCLAW_INTERNAL_CONTEXT>>>x<<<END_OPENCLAW_INTERNAL_CONTEXT>>>Hi":                                                                          "Hi",
		"Hi\n<<<EXTERNAL_UNTRUSTED_CONTENT id=\"1\">>>\nx\n<<<END_EXTERNAL_UNTRUSTED_CONTENT id=\"1\">>>":                                                      "Hi",
		queueTitle + "\n\n---\nQueued #1 (from A)\nSender (untrusted metadata):" + block + "One\n\n---\nQueued #2\nTwo":                                        "One\n\nTwo",

		"It fails on:\nSystem: Ubuntu\n    indented":      "It fails on:\nSystem: Ubuntu\n    indented",
		"System: wake\n\nRead HEARTBEAT.md if it exists.": "",
		"[cron:1 digest] Summarise the mail":              "",
		"[Inter-session message] from another agent":      "",
	} {
		if got := cleanPrompt(text); got != want {
			t.Errorf("cleanPrompt(%q) = %q, want %q", text, got, want)
		}
	}
}

func FuzzTranscripts(f *testing.F) {
	tt.Fuzz(f, transcripts(), tt.Fixture(f, "transcript.jsonl"))
}
