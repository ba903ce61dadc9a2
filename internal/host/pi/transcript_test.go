package pi

import (
	"path/filepath"
	"slices"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/remora/remora/internal/transcript"
	tt "github.com/remora/remora/internal/transcript/transcripttest"
)

const sessionFile = "--src-shop--/s1.jsonl"

func TestTranscript(t *testing.T) {
	content := tt.Fixture(t, "transcript.jsonl")
	path := tt.Write(t, t.TempDir(), sessionFile, content)
	got, _ := tt.Read(t, transcripts(), path)
	tt.Expect(t, got, "user: Explain it", "mid-turn: 快点", "assistant: It is empty. $[go vet]", "template: Always lint",
		"user: /review 这个", "assistant: Fine.", "headless: Ship it", "assistant: Shipped.")
	if failures := tt.Failures(got); !slices.Equal(failures, []string{"a.go:1: undefined: x"}) || got[0].Session != "s1" || got[0].Dir != "/src/shop" {
		t.Errorf("got %q and %+v", failures, got[0])
	}
	tt.ConformIn(t, filepath.Dir(path), transcripts(), content)
}

func TestLeavingABranchTakesItBack(t *testing.T) {
	dir, content := t.TempDir(), tt.Fixture(t, "transcript.jsonl")
	before, result := tt.Read(t, transcripts(), tt.Write(t, dir, sessionFile, content))
	for entry, want := range map[string][]transcript.Entry{
		`{"type":"custom","id":"n","parentId":"e11"}`:         before[6:], // to an answer
		`{"type":"custom","id":"n","parentId":"e8"}`:          before[4:], // to a prompt, to type it again
		`{"type":"custom","id":"n","parentId":null}`:          before,
		`{"type":"branch_summary","id":"n","parentId":"e11"}`: nil,
	} {
		after, _ := tt.Resume(t, transcripts(), tt.Write(t, dir, sessionFile, content+entry+"\n"), result.Cursor)
		if got := after[len(after)-1].Rewound; !slices.Equal(got, tt.Keys(want)) {
			t.Errorf("%s took back %v", entry, got)
		}
	}
}

func TestOpenClawsFilesAreLeftToIt(t *testing.T) {
	const dated = "2026-03-02T10-00-00-000Z_s1.jsonl"
	for path, want := range map[string]bool{"/moved/" + dated: true, "/o/agents/main/sessions/" + dated: false, "/copies/s1.jsonl": false} {
		if isHeader(path, gjson.Parse(`{"type":"session","id":"s1"}`)) != want {
			t.Errorf("%s: want %v", path, want)
		}
	}
}

func FuzzTranscripts(f *testing.F) {
	anywhere := transcript.Lines{Name: name, Recognise: func(string, gjson.Result) bool { return true }, Parse: parseEntry}
	tt.Fuzz(f, anywhere, tt.Fixture(f, "transcript.jsonl"))
}
