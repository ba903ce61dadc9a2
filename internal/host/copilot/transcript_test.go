package copilot

import (
	"slices"
	"strings"
	"testing"

	"github.com/remora/remora/internal/memory"
	tt "github.com/remora/remora/internal/transcript/transcripttest"
)

func TestTranscript(t *testing.T) {
	content := tt.Fixture(t, "transcript.jsonl")
	got, _ := tt.Read(t, transcripts(), tt.Write(t, t.TempDir(), eventsFile, content))
	tt.Expect(t, got, "user: Explain a.go", "refusal: Never create files", "assistant: There is one file. $[ls]", "mid-turn: 快点", "assistant: It is empty. $[go vet] @[a.go]",
		"retry: Always lint", "notice: Always use the skill", "user: Ship it", "assistant: Shipped.")
	if failures := tt.Failures(got); !slices.Equal(failures, []string{"a.go:1: undefined: x", "refused"}) || got[2].Author != memory.Subagent || got[0].Branch != "main" || got[7].Branch != "fix" {
		t.Errorf("got %q and %+v", failures, got)
	}
	tt.Conform(t, transcripts(), content)

	detached := strings.Replace(content, `"sessionId"`, `"detachedFromSpawningParentSessionId":"s0","sessionId"`, 1)
	got, _ = tt.Read(t, transcripts(), tt.Write(t, t.TempDir(), eventsFile, detached))
	tt.Expect(t, got)
}

func FuzzTranscripts(f *testing.F) {
	tt.Fuzz(f, transcripts(), tt.Fixture(f, "transcript.jsonl"))
}
