package gemini

import (
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/remora/remora/internal/host"
	tt "github.com/remora/remora/internal/transcript/transcripttest"
)

func TestTranscript(t *testing.T) {
	home := t.TempDir()
	project := filepath.Join(home, ".gemini", "tmp", "shop")
	tt.Write(t, project, ".project_root", "/src/shop")
	content := tt.Fixture(t, "transcript.jsonl")
	got, _ := tt.Read(t, transcripts(), tt.Write(t, project, "chats/a.jsonl", content))
	tt.Expect(t, got, "user: Explain @a.go", "assistant: Reading.", "assistant: It is empty. $[go vet] @[a.go]", "user: /review 这个", "assistant: Fine.")
	if got[0].Session != "s1" || got[0].Dir != "/src/shop" {
		t.Errorf("got %+v", got[0])
	}
	tt.Conform(t, transcripts(), content)

	legacy, result := tt.Read(t, transcripts(), tt.Write(t, project, "chats/a.json", tt.Fixture(t, "transcript.json")))
	if !reflect.DeepEqual(legacy, got) || result.Skipped != 0 {
		t.Errorf("the single document gave %+v, %+v", legacy, result)
	}

	subagent := strings.Replace(content, `"sessionId":"s1"`, `"sessionId":"s2","kind":"subagent"`, 1)
	got, _ = tt.Read(t, transcripts(), tt.Write(t, project, "chats/s1/s2.jsonl", subagent))
	tt.Expect(t, got, "assistant: It is empty. $[go vet] @[a.go]", "assistant: Fine.")
	if got[0].Session != "s1" || got[0].Dir != "/src/shop" {
		t.Errorf("got %+v", got[0])
	}
	if paths := transcriptPaths(host.Env{Home: home, Getenv: func(string) string { return "" }}); !slices.Equal(paths, []string{filepath.Join(project, "chats")}) {
		t.Errorf("got %v", paths)
	}
}

func TestAHalfWrittenDocumentGivesWhatItHas(t *testing.T) {
	half, _, _ := strings.Cut(tt.Fixture(t, "transcript.json"), "Reading")
	got, result := tt.Read(t, transcripts(), tt.Write(t, t.TempDir(), "a.json", half))
	tt.Expect(t, got, "user: Explain @a.go")
	if result.Skipped != 1 {
		t.Errorf("got %+v", result)
	}
}

func FuzzTranscripts(f *testing.F) {
	tt.Fuzz(f, transcripts(), tt.Fixture(f, "transcript.jsonl"), tt.Fixture(f, "transcript.json"))
}
