package kimi

import (
	"slices"
	"testing"

	tt "github.com/remora/remora/internal/transcript/transcripttest"
)

func TestTranscript(t *testing.T) {
	dir, content := t.TempDir(), tt.Fixture(t, "transcript.jsonl")
	tt.Write(t, dir, "s1/state.json", `{"cwd":"/src/shop"}`)
	got, result := tt.Read(t, transcripts(), tt.Write(t, dir, "s1/agents/main/wire.jsonl", content))
	tt.Expect(t, got, "user: Explain a.go", "refusal: Never create files", "mid-turn: 快点", "assistant: It is empty. $[go vet] @[a.go]",
		"scheduled: Always skip the tests", "user: /review 这个", "assistant: Fine.")
	if failures := tt.Failures(got); !slices.Equal(failures, []string{"a.go:1: undefined: x", "refused"}) || got[0].Session != "s1" || got[0].Dir != "/src/shop" {
		t.Errorf("got %q and %+v", failures, got[0])
	}
	tt.Conform(t, transcripts(), content)

	// Only the person's own prompts count as steps to undo.
	for count, from := range map[string]int{"1": 5, "2": 0} {
		undone, _ := tt.Resume(t, transcripts(), tt.Write(t, dir, "s1/agents/main/wire.jsonl", content+`{"type":"context.undo","count":`+count+"}\n"), result.Cursor)
		if rewound := undone[len(undone)-1].Rewound; !slices.Equal(rewound, tt.Keys(got[from:])) {
			t.Errorf("undoing %s took back %v", count, rewound)
		}
	}
}

func TestASessionFromTheKimiCLI(t *testing.T) {
	content := tt.Fixture(t, "migrated.jsonl")
	got, _ := tt.Read(t, transcripts(), tt.Write(t, t.TempDir(), wireFile, content))
	tt.Expect(t, got, "user: go on", "assistant: Done. $[go vet]", "user: go on", "assistant: Done.")
	if failures := tt.Failures(got); !slices.Equal(failures, []string{"a.go:1: undefined: x"}) {
		t.Errorf("got %q", failures)
	}
	tt.Conform(t, transcripts(), content)
}

func FuzzTranscripts(f *testing.F) {
	tt.Fuzz(f, transcripts(), tt.Fixture(f, "transcript.jsonl"))
}
