package excerpt

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/remora/remora/internal/system/seeded"
)

func TestCutKeepsWholeRelevantSentences(t *testing.T) {
	relevance := func(sentence string) float64 { return float64(strings.Count(sentence, "Redis")) }
	got := Cut("I read the logs first. It was Redis. Each test now has a pool. Anything else that you need?", 50, relevance)
	if want := "… It was Redis. Each test now has a pool. …"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestChineseSentencesGainNoSpace(t *testing.T) {
	const text = "导出太慢了。现在改成联表查询。"
	if got := Passages(text, 100); len(got) != 1 || got[0] != text {
		t.Errorf("got %q", got)
	}
}

func TestCutKeepsToItsLimit(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		pieces := rapid.SliceOf(rapid.SampledFrom([]string{"\n", " ", "word ", "End. ", "订单。", "😀"})).Draw(t, "pieces")
		text, limit := strings.Join(pieces, ""), rapid.IntRange(3, 60).Draw(t, "limit")
		if got := Cut(text, limit, func(s string) float64 { return float64(strings.Count(s, "订")) }); chars(got) > limit || strings.Contains(got, "\n") {
			t.Fatalf("got %q", got)
		}
	})
}
