package claude

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/remora/remora/internal/host"
	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/transcript"
	tt "github.com/remora/remora/internal/transcript/transcripttest"
)

func TestTranscript(t *testing.T) {
	got, _ := tt.Read(t, transcripts(), "testdata/transcript.jsonl")
	tt.Expect(t, got,
		"user: Why is checkout slow?",
		"assistant: Checking.",
		"assistant: Checking. $[go test ./...] @[cart/cart.go, /src/shop2/x.go]",
		"mid-turn: 也看看索引",
		"assistant: An index is missing.",
		"user: /fix the index",
		"assistant: @[schema.sql]",
		"notice: a task ended", "assistant: The build passed.",
		"user: Why is checkout slow?",
		"assistant: An index is missing.")
	for _, e := range got {
		if e.Host != "claude" || e.Session != "s1" || e.Dir != "/src/shop" || e.Time.IsZero() {
			t.Errorf("got %+v", e)
		}
	}
}

func TestTranscriptKeysSurviveAResume(t *testing.T) {
	current := tt.Fixture(t, "transcript.jsonl")
	for _, content := range []string{current, regexp.MustCompile(`"promptId":"..",`).ReplaceAllString(current, "")} {
		tt.Conform(t, transcripts(), content)
		original, _ := tt.Read(t, transcripts(), tt.Write(t, t.TempDir(), "s1.jsonl", content))
		resumed, _ := tt.Read(t, transcripts(), tt.Write(t, t.TempDir(), "s2.jsonl", strings.ReplaceAll(content, `"s1"`, `"s2"`)))
		if len(original) < 9 || !slices.Equal(tt.Keys(original), tt.Keys(resumed)) {
			t.Errorf("got %v, then %v", tt.Keys(original), tt.Keys(resumed))
		}
	}
}

func TestTranscriptOfASubagent(t *testing.T) {
	got, _ := tt.Read(t, transcripts(), "testdata/transcript-subagent.jsonl")
	tt.Expect(t, got, "assistant: It is the join. @[q.sql]")
	if live := transcript.AnswerTurn("claude", "s1", "p1", "It is the join."); got[0].Author != memory.Subagent || got[0].Key != live.Key || got[0].Session != "s1" {
		t.Errorf("got %+v, live %+v", got[0], live)
	}
	compactor := strings.ReplaceAll(tt.Fixture(t, "transcript-subagent.jsonl"), `"a1"`, `"acompact-1"`)
	got, _ = tt.Read(t, transcripts(), tt.Write(t, t.TempDir(), "agent.jsonl", compactor))
	tt.Expect(t, got)
}

func TestLiveTurnsAreThoseOfTheTranscript(t *testing.T) {
	read, _ := tt.Read(t, transcripts(), "testdata/transcript.jsonl")
	for i, payload := range map[int][2]string{
		0: {"p1", "Why is checkout slow? "}, 4: {"p1", "An index is missing."}, 5: {"p3", "/fix the index"}, 8: {"p4", "The build passed."},
	} {
		want, got := read[i], Prompt("s1", payload[0], payload[1], "")
		if want.Role == "assistant" {
			got = transcript.AnswerTurn("claude", "s1", payload[0], payload[1])
		}
		if got.Key != want.Key || got.Source() != want.Source() || got.Text != want.Text {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
	if got := Prompt("s1", "", "hello", ""); !got.ByPerson() || got.Key != "" {
		t.Errorf("without a prompt id, got %+v", got)
	}
	for _, machine := range []string{"", "/review", "<task-notification>x</task-notification>", "<system-reminder>x</system-reminder>"} {
		if got := Prompt("s1", "p1", machine, ""); got.Text != "" && !got.Ignored() {
			t.Errorf("kept %q", machine)
		}
	}
	if cleanAnswer("<summary>All of it.</summary>") != "" {
		t.Error("kept a compaction summary")
	}
}

func TestTranscriptPaths(t *testing.T) {
	home, config := t.TempDir(), t.TempDir()
	if got := transcriptPaths(host.Env{Home: home, Getenv: func(string) string { return "" }}); got != nil {
		t.Errorf("got %v", got)
	}
	want := filepath.Dir(tt.Write(t, config, "projects/x", ""))
	if got := transcriptPaths(host.Env{Home: home, Getenv: func(name string) string { return map[string]string{"CLAUDE_CONFIG_DIR": config}[name] }}); !slices.Equal(got, []string{want}) {
		t.Errorf("got %v", got)
	}
}

func FuzzTranscripts(f *testing.F) {
	tt.Fuzz(f, transcripts(), tt.Fixture(f, "transcript.jsonl"))
}
