package learn_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/remora/remora/internal/app/apptest"
	"github.com/remora/remora/internal/learn"
	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/statement"
	"github.com/remora/remora/internal/store/edit"
)

func TestAPromptMakesItsNotesOnce(t *testing.T) {
	r := apptest.New(t, "")
	turns := r.Turns("s1", "Remember: invoices are rounded half to even", "Remember: nothing that the agent says")
	for round, want := range []int{1, 0} {
		if made, err := r.Learner().CaptureAll(t.Context(), r.Project, turns, true); made != want || err != nil {
			t.Errorf("round %d made %d notes, %v", round, made, err)
		}
	}
	again, err := r.Learner().Capture(t.Context(), r.Project, r.Turns("s2", turns[0].Text)[0], true)
	if err != nil || len(again) != 1 || !again[0].Repeated || len(r.Notes(memory.Active)) != 1 {
		t.Errorf("saying it again gave %+v, %v", again, err)
	}
}

func TestTheLaterValueWinsInWhicheverOrderTheyAreRead(t *testing.T) {
	for _, order := range [][]int{{0, 1}, {1, 0}} {
		r := apptest.New(t, "")
		prompts := slices.Concat(r.Turns("s1", "Remember: the staging port is 5433"), r.Turns("s2", "Remember: the staging port is 6432"))
		for _, i := range order {
			_, err := r.Learner().Capture(t.Context(), r.Project, prompts[i], true)
			r.Check(err)
		}
		if got := r.Notes(memory.Active); len(got) != 1 || !strings.Contains(got[0], "6432") {
			t.Errorf("in the order %v the notes are %q", order, got)
		}
	}
}

func say(t *testing.T, r *apptest.Rig, session, text string) []learn.Captured {
	t.Helper()
	got, err := r.Learner().Capture(t.Context(), r.Project, r.Turns(session, text)[0], true)
	r.Check(err)
	return got
}

func TestANewNoteIsNotJudgedAgainBeforeItsPromptIsStored(t *testing.T) {
	for _, prompt := range []string{"ok we're going with sqlc directly, no orm", "actually our release branch is stable not main", "the billing provider rate limits us to 5 req/s per account"} {
		r := apptest.New(t, "")
		if kept := say(t, r, "s1", prompt); len(kept) != 1 || !kept[0].IsNew() {
			t.Fatalf("%q made %+v", prompt, kept)
		}
		r.Check(r.Worker().Work(t.Context()))
		if held := r.Notes(memory.Review); len(held) > 0 {
			t.Errorf("%q is held for review", held)
		}
	}
}

func TestWorkOnANotesSubjectLeavesTheNoteAlone(t *testing.T) {
	r := apptest.New(t, "")
	say(t, r, "s1", "btw our payment provider is Adyen, not Stripe")
	for _, task := range []string{"add a refund call to our payment provider", "add retries to our payment provider"} {
		if got := say(t, r, task, task); slices.ContainsFunc(got, func(c learn.Captured) bool { return !c.Doubtful }) {
			t.Errorf("%q made %+v", task, got)
		}
	}
	say(t, r, "s2", "our payment provider is Stripe now")
	if got := r.Notes(memory.Active); len(got) != 1 || strings.Contains(got[0], "Adyen") {
		t.Errorf("after a change to what the note ruled out, the notes are %q", got)
	}
}

func TestForgettingRetiresOnlyTheNoteThatIsMeant(t *testing.T) {
	r := apptest.New(t, "")
	say(t, r, "s1", "Remember: invoices are rounded half to even")
	say(t, r, "s1", "Remember: the staging port is 5433")
	for _, prompt := range []string{"Forget that the production port is 5433", "forget that"} {
		if got := say(t, r, "s2", prompt); len(got) > 0 {
			t.Errorf("%q in another session gave %+v", prompt, got)
		}
	}
	if got := say(t, r, "s1", "forget that"); len(got) != 1 || !got[0].Retired || !strings.Contains(got[0].Note.Text, "5433") {
		t.Errorf("a bare request gave %+v", got)
	}
	if got := say(t, r, "s1", "please forget that"); len(got) > 0 || len(r.Notes(memory.Active)) != 1 {
		t.Errorf("a second bare request gave %+v", got)
	}
}

func TestARestoredNoteIsNotForgottenAgainFromTheTranscript(t *testing.T) {
	r := apptest.New(t, "")
	id := say(t, r, "s1", "Remember: invoices are rounded half to even")[0].Note.ID
	request := r.Turns("s2", "Forget that invoices are rounded half to even")
	for _, want := range []int{0, 1} {
		made, err := r.Learner().CaptureAll(t.Context(), r.Project, request, true)
		if active := r.Notes(memory.Active); made != 0 || err != nil || len(active) != want {
			t.Fatalf("made %d notes and left %q, %v", made, active, err)
		}
		_, err = edit.Amend(t.Context(), r.Store, r.Project, id, edit.Change{Activate: true})
		r.Check(err)
	}
}

func TestADoubtfulStatementIsKeptOnceSaidInAnotherSession(t *testing.T) {
	candidates := []string{"no, use ogr2ogr", "don't reproject the source files", "the basemap is Positron", "use metric units", "keep the legend short", "tiles are PNG"}
	at := slices.IndexFunc(candidates, func(text string) bool {
		found := statement.Find(text, statement.Options{Auto: true})
		return len(found) == 1 && found[0].Tentative && !found[0].Faint
	})
	if at < 0 {
		t.Fatalf("the judge doubts none of %q", candidates)
	}
	r := apptest.New(t, "")
	for _, session := range []string{"s1", "s1", "s2"} {
		prompt := r.Turns(session, candidates[at])[0]
		got, err := r.Learner().Capture(t.Context(), r.Project, prompt, true)
		if err != nil || len(got) != 1 || got[0].Doubtful != (session == "s1") || got[0].IsNew() != (got[0].Note.Kind != "") {
			t.Fatalf("in %s, %q gave %+v, %v", session, prompt.Text, got, err)
		}
		r.Append(prompt)
	}
}
