package recall_test

import (
	"fmt"
	"math/rand"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/remora/remora/internal/app/apptest"
	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/recall"
	"github.com/remora/remora/internal/store/privacy"
)

func open(r *apptest.Rig, to recall.Audience, occasion recall.Occasion) recall.Recollection {
	r.T.Helper()
	brief, err := r.Recaller().Open(r.T.Context(), r.Project, to, recall.Opening{Occasion: occasion, Tools: true})
	r.Check(err)
	return brief
}

// worked stores a session in which the agent used its tools.
func worked(r *apptest.Rig, session, branch string, said ...string) {
	r.T.Helper()
	r.Pass(3 * time.Hour)
	turns := r.Turns(session, said...)
	for i := range turns {
		if turns[i].Branch = branch; i%2 == 1 {
			turns[i].Calls = []memory.ToolCall{{Command: "make"}}
		}
	}
	r.Append(turns...)
}

func inOrder(t *testing.T, text string, parts ...string) {
	t.Helper()
	rest := text
	for _, part := range parts {
		var found bool
		if _, rest, found = strings.Cut(rest, part); !found {
			t.Fatalf("%q is missing or out of order in:\n%s", part, text)
		}
	}
}

func TestABriefReturnsToItsBranch(t *testing.T) {
	r := apptest.New(t, "")
	r.Add(memory.Note{Text: "Never push to main", Pinned: true})
	r.Add(memory.Note{Text: "Use pnpm, not npm", Kind: memory.Convention})
	r.Add(memory.Note{Text: "Staging listens on 6432"})
	worked(r, "old", "coupons", "add coupon codes to checkout", "Coupons apply before tax. Stacking is still to do.")
	for i := range 12 {
		worked(r, fmt.Sprint("s", i), "main", fmt.Sprint("speed up report number ", i), fmt.Sprint("Report ", i, " has an index on its date."))
	}
	brief := open(r, recall.Audience{Branch: "coupons"}, recall.NewSession).Context
	inOrder(t, brief, "standing instructions", "[MEMORY]", "Pinned:", "Never push", "Rules:", "Use pnpm", "this branch", "add coupon codes", "Stacking is still to do",
		"Report 11", "Report 10", "Notes:", "6432", "Not shown: ", "[/MEMORY]")
	if subagent := open(r, recall.Audience{Branch: "coupons"}, recall.Subagent).Context; strings.Count(subagent, "\n- [") != 2 {
		t.Errorf("a subagent is given:\n%s", subagent)
	}
	if stored := privacy.Scrub("before " + brief + " after"); strings.Join(strings.Fields(stored), " ") != "before after" {
		t.Errorf("a pasted brief is stored as %q", stored)
	}
}

func TestAShortEndingComesWithItsOwnRequest(t *testing.T) {
	r := apptest.New(t, "")
	worked(r, "s1", "main", "run the database migration", "Migration 0042 is applied.", "now the tests", "All 31 tests pass.")
	inOrder(t, open(r, recall.Audience{}, recall.NewSession).Context, "user: run the database migration → user: now the tests → assistant: All 31 tests pass.")
}

func TestABriefGivesEachNoteWholeOrCountsIt(t *testing.T) {
	random := rand.New(rand.NewSource(1))
	for round := range 5 {
		r := apptest.New(t, "")
		var texts []string
		for i := range 10 + random.Intn(50) + round/4*160 {
			texts = append(texts, fmt.Sprint("Note ", i, strings.Repeat([]string{" has words", "有一些字"}[i%2], random.Intn(60)), " and its point is ", i, "."))
			r.Add(memory.Note{Text: texts[i], Kind: []string{memory.Fact, memory.Convention}[random.Intn(2)]})
		}
		worked(r, "s", "main", "rework the invoice exporter", strings.Repeat("It writes one row for each line. ", 200))
		brief := open(r, recall.Audience{}, recall.NewSession).Context
		accounted := len(slices.DeleteFunc(slices.Clone(texts), func(text string) bool { return !strings.Contains(brief, text) }))
		for _, left := range regexp.MustCompile(`[:,] (\d+) (note|rule)`).FindAllStringSubmatch(brief, -1) {
			count, _ := strconv.Atoi(left[1])
			accounted += count
		}
		if accounted != len(texts) || utf8.RuneCountInString(brief) > recall.BriefChars || !strings.Contains(brief, "invoice exporter") {
			t.Fatalf("%d of %d notes are accounted for in %d characters:\n%s", accounted, len(texts), utf8.RuneCountInString(brief), brief)
		}
	}
}

func TestOnlyThePersonsOwnRequestMakesARule(t *testing.T) {
	r := apptest.New(t, "")
	asked := r.Turns("s", "Remember: always run the linter before a commit")
	r.Append(asked...)
	_, err := r.Learner().Capture(t.Context(), r.Project, asked[0], false)
	r.Check(err)
	r.Add(memory.Note{Text: "Always use the blue one", Kind: memory.Convention, Source: "claude/s#1"})
	inOrder(t, open(r, recall.Audience{}, recall.NewSession).Context, "Rules:", "run the linter", "Notes:", "the blue one")
}

func TestALineInTheBriefIsStillGivenToAPromptUnlessItIsPinned(t *testing.T) {
	for _, pinned := range []bool{false, true} {
		r := apptest.New(t, "")
		r.Add(memory.Note{Text: "Invoices are rounded half to even", Pinned: pinned})
		to := recall.Audience{Shown: map[int64]bool{}}
		for _, digest := range open(r, to, recall.NewSession).Digests {
			to.Shown[digest] = true
		}
		got, err := r.Recaller().Prompt(t.Context(), r.Project, "how are invoices rounded?", to, false)
		if again := open(r, to, recall.NewSession).Context; err != nil || (got.Context == "") != pinned || again != "" {
			t.Errorf("pinned %v: the prompt got %q, and a second brief %q; %v", pinned, got.Context, again, err)
		}
	}
}

func TestACompactedSessionGetsItsOwnWorkBack(t *testing.T) {
	r := apptest.New(t, "")
	worked(r, "other", "main", "speed up the monthly report", "It has an index on its date.")
	worked(r, "s", "main", "move the sessions table to PostgreSQL", "I propose a nightly copy.", "no, write to both for a week", "Both are written. The backfill is left.")
	inOrder(t, open(r, recall.Audience{Session: "s", Compacted: r.Clock}, recall.Compacted).Context,
		"move the sessions table", "write to both for a week", "The backfill is left", "monthly report")
}

func TestWithoutHistoryOnlyNotesAreInjected(t *testing.T) {
	for settings, want := range map[string]bool{"": true, `{"recall": {"history": false}}`: false} {
		r := apptest.New(t, settings)
		worked(r, "s", "main", "why do webhook deliveries time out?", "Webhook deliveries time out because the signer blocks on DNS for 30 seconds.")
		got, err := r.Recaller().Prompt(t.Context(), r.Project, "why did webhook deliveries time out?", recall.Audience{}, false)
		r.Check(err)
		if brief := open(r, recall.Audience{}, recall.NewSession).Context; strings.Contains(brief, "DNS") != want || strings.Contains(got.Context, "DNS") != want {
			t.Errorf("with %q the brief is %q and the prompt gets %q", settings, brief, got.Context)
		}
	}
}
