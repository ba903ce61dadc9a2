package claudemem

import (
	"database/sql"
	"errors"
	"path/filepath"
	"testing"

	"github.com/remora/remora/internal/host"
	"github.com/remora/remora/internal/system/disk"
	"github.com/remora/remora/internal/transcript"
	tt "github.com/remora/remora/internal/transcript/transcripttest"
)

func run(t *testing.T, path, script string) {
	t.Helper()
	db, err := sql.Open("sqlite", path)
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	if _, err := db.Exec(script); err != nil {
		t.Fatal(err)
	}
}

func TestDatabase(t *testing.T) {
	path := filepath.Join(t.TempDir(), "claude-mem.db")
	run(t, path, `CREATE TABLE sdk_sessions (content_session_id, memory_session_id, project);
		CREATE TABLE user_prompts (content_session_id, prompt_text, created_at);
		CREATE TABLE observations (memory_session_id, project, merged_into_project, title, narrative, facts, files_modified, created_at);
		CREATE TABLE session_summaries (memory_session_id, project, request, next_steps, created_at);
		INSERT INTO sdk_sessions VALUES ('s1', 'm1', 'shop');
		INSERT INTO user_prompts VALUES ('s1', '加个索引', '2026-03-02T10:00:00Z'), ('s1', '<task-notification>', '2026-03-02T10:00:30Z'),
			('s1', 'Thanks', '2026-03-02T10:03:00Z');
		INSERT INTO observations VALUES ('m1', 'shop-branch', 'shop', 'Index added', NULL, '["On orders"]', '["schema.sql"]', '2026-03-02T10:01:00Z');
		INSERT INTO session_summaries VALUES ('m1', 'shop', NULL, 'Deploy', '2026-03-02T10:02:00Z')`)
	got, result := tt.Read(t, transcripts(), path)
	tt.Expect(t, got, "user: 加个索引", "notice: <task-notification>", "assistant: Index added\n- On orders @[schema.sql]", "assistant: Next steps: Deploy", "user: Thanks")
	for _, e := range got {
		if e.Host != "claude-mem" || e.Session != "s1" || e.Project != "shop" || e.Time.IsZero() {
			t.Errorf("got %+v", e)
		}
	}

	run(t, path, `INSERT INTO user_prompts VALUES ('s1', 'Thanks', '2026-03-02T10:04:00Z'); CREATE TABLE later (x)`)
	more, _ := tt.Resume(t, transcripts(), path, result.Cursor)
	tt.Expect(t, more, "user: Thanks")
	if more[0].Key == got[3].Key {
		t.Error("two prompts share a key")
	}
}

func TestAnOlderDatabase(t *testing.T) {
	path := filepath.Join(t.TempDir(), "claude-mem.db")
	run(t, path, `CREATE TABLE sdk_sessions (claude_session_id, sdk_session_id); INSERT INTO sdk_sessions VALUES ('s1', 'm1')`)
	if _, _, err := tt.Try(t, transcripts(), path, transcript.Cursor{}); !errors.Is(err, transcript.ErrUnknown) {
		t.Errorf("without observations, got %v", err)
	}
	run(t, path, `CREATE TABLE observations (sdk_session_id, project, text); INSERT INTO observations VALUES ('m1', 'shop', 'Old fact')`)
	got, _ := tt.Read(t, transcripts(), path)
	tt.Expect(t, got, "assistant: Old fact")
	if got[0].Session != "s1" || got[0].Project != "shop" {
		t.Errorf("got %+v", got[0])
	}
}

func TestItsSettingsMoveTheDatabase(t *testing.T) {
	for _, form := range []string{`{"CLAUDE_MEM_DATA_DIR": "~/elsewhere"}`, "\ufeff" + `{"env": {"CLAUDE_MEM_DATA_DIR": "~/elsewhere"}}`} {
		home := t.TempDir()
		t.Setenv("HOME", home)
		moved := filepath.Join(home, "elsewhere", "claude-mem.db")
		if err := errors.Join(disk.Write(moved, nil), disk.Write(filepath.Join(home, ".claude-mem", "settings.json"), []byte(form))); err != nil {
			t.Fatal(err)
		}
		if got := transcriptPaths(host.Env{Home: home, Getenv: func(string) string { return "" }}); len(got) != 1 || got[0] != moved {
			t.Errorf("with %s, got %q", form, got)
		}
	}
}
