package codex

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/remora/remora/internal/transcript"
	tt "github.com/remora/remora/internal/transcript/transcripttest"
)

func TestTranscript(t *testing.T) {
	got, _ := tt.Read(t, transcripts(), "testdata/transcript.jsonl")
	tt.Expect(t, got,
		"user: Add the index", "assistant: Added. $[make db] @[db/schema.sql]",
		"user: 再来一个", "assistant: Added. $[make db] @[C:\\src\\shop\\db\\more.sql]")
	prompt := transcript.PromptTurn("codex", "s1", "turn-b", "再来一个", "")
	answer := transcript.AnswerTurn("codex", "s1", "turn-b", "Added.")
	if prompt.Key != got[2].Key || answer.Key != got[3].Key || answer.Source() != got[3].Source() {
		t.Errorf("live turns %+v and %+v differ from %+v", prompt, answer, got[2:])
	}
	content := tt.Fixture(t, "transcript.jsonl")
	tt.Conform(t, transcripts(), content)
	tt.Conform(t, transcripts(), regexp.MustCompile(`,"turn_id":"turn-."`).ReplaceAllString(content, ""))
}

func TestAForkRepeatsItsParentsKeys(t *testing.T) {
	parent, _ := tt.Read(t, transcripts(), "testdata/transcript.jsonl")
	replay := strings.ReplaceAll(tt.Fixture(t, "transcript.jsonl"), "2026-03-02", "2026-04-01")
	fork, _ := tt.Read(t, transcripts(), tt.Write(t, t.TempDir(), "fork.jsonl", `{"type":"session_meta","payload":{"id":"s2"}}`+"\n"+replay))
	if !slices.Equal(tt.Keys(parent), tt.Keys(fork)) || fork[0].Session != "s2" {
		t.Errorf("got %+v", fork)
	}
}

func TestTranscriptOfASubagent(t *testing.T) {
	content := tt.Fixture(t, "transcript.jsonl")
	spawned := strings.Replace(content, `"id":"s1"`, `"id":"s2","source":{"subagent":{"thread_spawn":{"parent_thread_id":"s1"}}}`, 1)
	got, _ := tt.Read(t, transcripts(), tt.Write(t, t.TempDir(), "a.jsonl", spawned))
	tt.Expect(t, got, "assistant: Added. $[make db] @[db/schema.sql]", "assistant: Added. $[make db] @[C:\\src\\shop\\db\\more.sql]")
	if got[0].Session != "s1" {
		t.Errorf("got session %q", got[0].Session)
	}
	compactor := strings.Replace(content, `"id":"s1"`, `"id":"s2","source":{"subagent":"compact"}`, 1)
	got, _ = tt.Read(t, transcripts(), tt.Write(t, t.TempDir(), "a.jsonl", compactor))
	tt.Expect(t, got)
}

func FuzzTranscripts(f *testing.F) {
	tt.Fuzz(f, transcripts(), tt.Fixture(f, "transcript.jsonl"))
}
