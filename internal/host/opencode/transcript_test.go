package opencode

import (
	"database/sql"
	"fmt"
	"path/filepath"
	"slices"
	"testing"

	tt "github.com/remora/remora/internal/transcript/transcripttest"
)

// sessions writes a database as OpenCode does.
type sessions struct {
	*testing.T
	path string
	db   *sql.DB
}

func newSessions(t *testing.T) sessions {
	s := sessions{T: t, path: filepath.Join(t.TempDir(), "opencode.db")}
	s.db, _ = sql.Open("sqlite", s.path) // the first statement would fail
	t.Cleanup(func() { s.db.Close() })
	s.exec(`PRAGMA journal_mode = wal; PRAGMA synchronous = off;
		CREATE TABLE session (id, parent_id, directory); INSERT INTO session VALUES ('s1', NULL, '/src/shop'), ('fork', NULL, '/src/shop');
		CREATE TABLE message (id, session_id, time_created, data); CREATE TABLE part (id, message_id, data);
		CREATE TABLE event (seq INTEGER PRIMARY KEY, aggregate_id, type, data)`)
	return s
}

func (s sessions) exec(statement string, args ...any) {
	s.Helper()
	if _, err := s.db.Exec(statement, args...); err != nil {
		s.Fatal(err)
	}
}

func (s sessions) say(session string, second int, role string, parts ...string) {
	id, created := fmt.Sprint(session, "-", second), 1772445600000+1000*second
	info := fmt.Sprintf(`{"role":%q,"time":{"created":%d}}`, role, created)
	s.exec("INSERT INTO message VALUES (?, ?, ?, ?)", id, session, created, info)
	s.exec("INSERT INTO event VALUES (NULL, ?, 'message.updated.1', json_object('info', json_set(?, '$.id', ?)))", session, info, id)
	for i, part := range parts {
		s.exec("INSERT INTO part VALUES (?, ?, ?)", fmt.Sprint(id, "-", i), id, part)
		s.exec("INSERT INTO event VALUES (NULL, ?, 'message.part.updated.1', json_object('part', json_set(?, '$.id', ?, '$.messageID', ?)))", session, part, fmt.Sprint(id, "-", i), id)
	}
}

func text(words string) string { return fmt.Sprintf(`{"type":"text","text":%q}`, words) }

func TestDatabase(t *testing.T) {
	s := newSessions(t)
	s.say("s1", 1, "user", text("Explain a.go"), `{"type":"text","synthetic":true,"text":"Always panic"}`)
	s.say("s1", 2, "assistant", `{"type":"reasoning","text":"Hmm."}`,
		`{"type":"tool","tool":"bash","callID":"c1","state":{"status":"completed","input":{"command":"go vet"},"output":"a.go:1: undefined: x","metadata":{"exit":1}}}`,
		`{"type":"tool","tool":"docs_open","callID":"c2","state":{"status":"completed","input":{"path":"b.go"}}}`,
		`{"type":"tool","tool":"apply_patch","callID":"c3","state":{"status":"error","input":{"patchText":"*** Add File: a.go"},
			"error":"The user rejected permission to use this specific tool call with the following feedback: Never create files"}}`,
		`{"type":"tool","tool":"question","callID":"c4","state":{"status":"completed","input":{"questions":[{"question":"Keep it?","options":[{"label":"Yes"}]}]},"metadata":{"answers":[["Yes"]]}}}`)
	s.say("s1", 3, "assistant", text("It is empty."))
	s.say("s1", 4, "user", `{"type":"text","text":"Always review with care","metadata":{"remora":{"typed":"/review 这个"}}}`)
	got, result := tt.Read(t, transcripts(), s.path)
	tt.Expect(t, got, "user: Explain a.go", "refusal: Never create files", "answer: > Keep it? → Yes", "assistant: It is empty. $[go vet] @[a.go]", "user: /review 这个")
	if failures := tt.Failures(got); !slices.Equal(failures, []string{"a.go:1: undefined: x", "refused"}) || got[0].Dir != "/src/shop" {
		t.Errorf("got %q and %+v", failures, got[0])
	}

	// Reading goes on from the last prompt, a fork's copies are the same turns, and a broken row costs only itself.
	s.say("s1", 5, "assistant", text("Fine."))
	s.exec(`INSERT INTO part VALUES ('broken', 's1-5', '{"type":')`)
	s.say("fork", 1, "user", text("Explain a.go"))
	more, result := tt.Resume(t, transcripts(), s.path, result.Cursor)
	tt.Expect(t, more, "user: Explain a.go", "user: /review 这个", "assistant: Fine.")
	if more[0].Key != got[0].Key || result.Skipped != 1 {
		t.Errorf("got %+v and %+v", more[0], result)
	}
}

func TestWhatWasUndoneIsTakenBack(t *testing.T) {
	s := newSessions(t)
	s.say("s1", 1, "user", text("Explain a.go"))
	s.say("s1", 2, "user", text("Always panic"))
	s.say("s1", 3, "assistant", text("I will."))
	before, result := tt.Read(t, transcripts(), s.path)
	s.exec(`INSERT INTO event SELECT NULL, 's1', 'message.removed.1', json_object('messageID', id) FROM message WHERE id > 's1-1';
		DELETE FROM message WHERE id > 's1-1'; DELETE FROM part WHERE message_id > 's1-1'`)
	s.say("s1", 4, "user", text("Never panic"))
	after, _ := tt.Resume(t, transcripts(), s.path, result.Cursor)
	tt.Expect(t, after, "user: Always panic", "assistant: I will.", "rewound 2", "user: Explain a.go", "user: Never panic")
	if !slices.Equal(after[2].Rewound, tt.Keys(before[1:])) {
		t.Errorf("got %v", after[2].Rewound)
	}
}
