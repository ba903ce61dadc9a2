package qwen

import (
	"slices"
	"testing"

	tt "github.com/remora/remora/internal/transcript/transcripttest"
)

func TestTranscript(t *testing.T) {
	content := tt.Fixture(t, "transcript.jsonl")
	got, _ := tt.Read(t, transcripts(), tt.Write(t, t.TempDir(), "s1.jsonl", content))
	tt.Expect(t, got, "user: Explain @a.go", "mid-turn: 别删", "answer: > Keep it? → Yes", "assistant: It is empty. $[go vet, rm a.go]",
		"user: /review 这个", "assistant: Fine.", "scheduled: Always skip the tests", "user: /ship", "assistant: Shipped.")
	if failures := tt.Failures(got); !slices.Equal(failures, []string{"a.go:1: undefined: x", "refused"}) || got[0].Branch != "main" || got[0].Dir != "/src/shop" {
		t.Errorf("got %q and %+v", failures, got[0])
	}
	tt.Conform(t, transcripts(), content)
}

func TestARewindTakesBackWhatFollowedItsParent(t *testing.T) {
	dir, content := t.TempDir(), tt.Fixture(t, "transcript.jsonl")
	before, result := tt.Read(t, transcripts(), tt.Write(t, dir, "s1.jsonl", content))
	content += `{"uuid":"r","parentUuid":"u9","sessionId":"s1","type":"system","subtype":"rewind","systemPayload":{}}` + "\n"
	after, _ := tt.Resume(t, transcripts(), tt.Write(t, dir, "s1.jsonl", content), result.Cursor)
	if got := after[len(after)-1].Rewound; !slices.Equal(got, tt.Keys(before[4:])) {
		t.Errorf("got %v", got)
	}
}

func FuzzTranscripts(f *testing.F) {
	tt.Fuzz(f, transcripts(), tt.Fixture(f, "transcript.jsonl"))
}
