package cursor

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	tt "github.com/remora/remora/internal/transcript/transcripttest"
)

func TestTranscript(t *testing.T) {
	project, content := t.TempDir(), tt.Fixture(t, "transcript.jsonl")
	tt.Write(t, project, ".workspace-trusted", `{"workspacePath":"/src/shop"}`)
	got, _ := tt.Read(t, transcripts(), tt.Write(t, project, "agent-transcripts/s1/s1.jsonl", content))
	tt.Expect(t, got, "user: go on", "assistant: Done. $[npm test] @[a.ts]", "user: go on", "assistant: Done.")
	if e := got[1]; e.Session != "s1" || e.Dir != "/src/shop" || !e.Time.Equal(time.Date(2026, 3, 2, 10, 0, 0, 0, time.UTC)) {
		t.Errorf("got %+v", e)
	}
	tt.Conform(t, transcripts(), content)

	got, _ = tt.Read(t, transcripts(), tt.Write(t, project, "agent-transcripts/s1/subagents/s2.jsonl", content))
	tt.Expect(t, got, "assistant: Done. $[npm test] @[a.ts]", "assistant: Done.")
	if got[0].Session != "s1" {
		t.Errorf("got session %q", got[0].Session)
	}
}

func TestAWorkspaceIsFoundByItsSlug(t *testing.T) {
	root := t.TempDir()
	want := filepath.Join(root, "my-shop", "web.app")
	for _, folder := range []string{want, filepath.Join(root, "my", "shop")} {
		if err := os.MkdirAll(folder, 0o700); err != nil {
			t.Fatal(err)
		}
	}
	if got, gone := findBySlug(root, "my-shop-web-app"), findBySlug(root, "my-gone"); got != want || gone != "" {
		t.Errorf("got %q and %q", got, gone)
	}
}

func FuzzTranscripts(f *testing.F) {
	tt.Fuzz(f, transcripts(), tt.Fixture(f, "transcript.jsonl"))
}
