package recall_test

import (
	"fmt"
	"math/rand"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/remora/remora/internal/app/apptest"
	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/recall"
	"github.com/remora/remora/internal/store/edit"
)

func TestAPreparedBriefIsTheOneThatAHookWouldMake(t *testing.T) {
	branches, subjects := []string{"main", "refunds", "search", "untouched"}, strings.Fields("invoice basket coupon ledger sitemap mailer thumbnail webhook")
	for seed := range int64(4) {
		r, random, sessions := apptest.New(t, ""), rand.New(rand.NewSource(seed)), []string{}
		path := filepath.Join(r.Project.WorkCache(), "brief.json")
		for step := range 14 {
			switch subject := subjects[random.Intn(len(subjects))]; {
			case len(sessions) > 1 && random.Intn(5) == 0:
				_, err := edit.Delete(t.Context(), r.Store, r.Project, nil, sessions[len(sessions)-1:])
				r.Check(err)
				sessions = sessions[:len(sessions)-1]
			default:
				sessions = append(sessions, fmt.Sprint("s", step))
				worked(r, sessions[len(sessions)-1], branches[random.Intn(3)], fmt.Sprintf("find why %s job %d stalls overnight", subject, step), fmt.Sprintf("The %s job held lock %d.", subject, step))
			}
			if random.Intn(3) > 0 {
				r.Check(r.Worker().Work(t.Context()))
			}
			to := recall.Audience{Branch: branches[random.Intn(4)], Session: []string{"new", sessions[len(sessions)-1]}[random.Intn(2)]}
			got := open(r, to, recall.NewSession).Context
			_ = os.Rename(path, path+".aside") // there may be none
			if want := open(r, to, recall.NewSession).Context; got != want {
				t.Fatalf("seed %d, step %d: the brief is\n%s\nand unprepared it is\n%s", seed, step, got, want)
			}
			_ = os.Rename(path+".aside", path)
		}
	}
}

func TestABriefUsesWhatWasPreparedWhichGoesWithItsSession(t *testing.T) {
	r := apptest.New(t, "")
	turns := r.Turns("s1", "export invoices as CSV files", "The exporter writes 12 columns.")
	turns[1].Calls = []memory.ToolCall{{File: "walrus.go", Wrote: true}}
	r.Append(turns...)
	r.Check(r.Worker().Work(t.Context()))
	path := filepath.Join(r.Project.WorkCache(), "brief.json")
	stored, err := os.ReadFile(path)
	r.Check(err)
	r.Check(os.WriteFile(path, []byte(strings.ReplaceAll(string(stored), "walrus.go", "walrus.rs")), 0o600))
	inOrder(t, open(r, recall.Audience{Branch: "new"}, recall.NewSession).Context, "12 columns", "changed walrus.rs")

	_, err = edit.Delete(t.Context(), r.Store, r.Project, nil, []string{"s1"})
	if r.Check(err); r.Holds("walrus") {
		t.Error("the name of a file outlasts its session")
	}
}
