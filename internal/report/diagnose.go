package report

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/model"
	"github.com/remora/remora/internal/model/llm"
	"github.com/remora/remora/internal/store"
	"github.com/remora/remora/internal/store/eventlog"
	"github.com/remora/remora/internal/store/vector"
	"github.com/remora/remora/internal/system/disk"
)

// The grades of a Finding.
const (
	Fine    = "ok"
	Warning = "warning"
	Problem = "problem"
)

// Finding is one line of a diagnosis.
type Finding struct {
	Check  string `json:"check"`
	Status string `json:"status"`
	Detail string `json:"detail"`
	Fix    string `json:"fix,omitempty"`
}

// Diagnose looks for the reasons why something said in dir might not be remembered or recalled.
// It rebuilds a damaged index.
func (r Reporter) Diagnose(ctx context.Context, p store.Project, dir string) []Finding {
	return slices.Concat([]Finding{r.checkFolder(), r.checkIndex(ctx, p), r.checkModel(ctx, p)}, r.checkAnswers(),
		r.checkSettings(dir), r.checkRecords(p), checkNotes(p), checkTeam(p), r.checkDocuments(ctx, p), r.checkRemote(ctx, p), r.checkLog(p))
}

func (r Reporter) checkRecords(p store.Project) (findings []Finding) {
	if r.Store.Pauses.Paused(p.Name) {
		findings = append(findings, Finding{"pause", Warning, "memory is paused in this project", "run `remora resume`"})
	}
	if missing := r.Store.Missing(p); len(missing) > 0 {
		findings = append(findings, Finding{"notes", Warning, store.MissingError(len(missing)).Error(), ""})
	}
	for _, problem := range p.UnreadableHistory() {
		findings = append(findings, Finding{"history", Warning, problem, "a newer Remora may read them; otherwise mend or remove them"})
	}
	for _, path := range r.Store.Log.SetAsideFiles() {
		findings = append(findings, Finding{"records", Warning, "what could not be read was set aside in " + path, "look at it, then remove it"})
	}
	return findings
}

func (r Reporter) checkIndex(ctx context.Context, p store.Project) Finding {
	if _, err := store.Read(ctx, r.Store, p, func(v *store.View) (struct{}, error) { return struct{}{}, v.Index().Check() }); err != nil {
		return Finding{"project", Problem, err.Error(), "run `remora index --rebuild`"}
	}
	return Finding{"project", Fine, r.Store.Title(p.Name), ""}
}

func (r Reporter) checkModel(ctx context.Context, p store.Project) Finding {
	encoder, err := r.Embedder.OpenVerified()
	switch {
	case errors.Is(err, model.ErrWordsAlone):
		return Finding{"model", Fine, "none, so search is by words alone; `remora init` adds search by meaning", ""}
	case err != nil:
		return Finding{"model", Warning, err.Error() + "; search is by words alone", "run `remora init --no-hosts`"}
	}
	if err := r.Embedder.VerifyReranker(); err != nil && !errors.Is(err, model.ErrWordsAlone) {
		return Finding{"model", Warning, err.Error() + "; search by meaning works, without its reranker", "run `remora init --no-hosts`"}
	}
	// checkIndex reports a broken index.
	if missing, _ := store.Read(ctx, r.Store, p, func(v *store.View) (bool, error) { return vector.Missing(v.Index(), encoder), nil }); missing {
		return Finding{"model", Fine, r.Embedder.Name + "; some vectors are still to be made, which `remora index` does now", ""}
	}
	return Finding{"model", Fine, r.Embedder.Name, ""}
}

func (r Reporter) checkAnswers() []Finding {
	if advice := r.Code.ModelAdvice(); advice != "" {
		return []Finding{{"ask", Fine, "no language model is set; " + advice, ""}}
	}
	return nil
}

func (r Reporter) checkFolder() Finding {
	probe := r.Store.State.Path("probe")
	err := disk.Write(probe, []byte("probe"))
	if err == nil {
		err = disk.Remove(probe)
	}
	if err != nil {
		return Finding{"store", Problem, err.Error(), "make " + r.Home + " writable, or free some disk space"}
	}
	if info, err := os.Stat(r.Home); err == nil && info.Mode().Perm()&0o077 != 0 && runtime.GOOS != "windows" {
		return Finding{"store", Warning, "other users can read " + r.Home, "run `remora init`"}
	}
	return Finding{"store", Fine, r.Home, ""}
}

func (r Reporter) checkSettings(dir string) (findings []Finding) {
	settings := r.Config
	if len(settings.Unknown) > 0 {
		findings = append(findings, Finding{"settings", Warning, settings.Warning(), "correct them, or take them out"})
	}
	if r.Store.Privacy.Excluded(dir) {
		findings = append(findings, Finding{"privacy", Warning, "nothing said in this folder is recorded", "take it out of privacy.exclude"})
	}
	if !settings.Capture.History {
		findings = append(findings, Finding{"capture", Warning, "conversations are not kept", "run `remora config set capture.history true`"})
	}
	if !settings.Capture.Auto {
		findings = append(findings, Finding{"capture", Fine, "only explicit requests become notes (capture.auto is false)", ""})
	}
	if settings.Recall.MaxItems == 0 {
		findings = append(findings, Finding{"recall", Warning, "nothing is injected", "run `remora config set recall.max_items 5`"})
	}
	if _, err := llm.New(settings.Model); errors.Is(err, exec.ErrNotFound) {
		findings = append(findings, Finding{"provider", Warning, err.Error(), "put it on PATH, or set another model.provider"})
	}
	return findings
}

func checkNotes(p store.Project) (findings []Finding) {
	notes, unreadable, err := store.Notes(p)
	if err != nil {
		unreadable = append(unreadable, err)
	}
	for _, err := range unreadable {
		findings = append(findings, Finding{"notes", Problem, err.Error(), "make it readable, or move it out of the notes folder"})
	}
	for _, n := range notes {
		switch {
		case n.Problem != "":
			findings = append(findings, Finding{"notes", Warning, n.Path + ": " + n.Problem, "run `remora edit " + n.ID + "`"})
		case n.Status == memory.Review:
			findings = append(findings, Finding{"notes", Warning, n.ID + " is held for review", "run `remora edit --accept " + n.ID + "`, or delete it"})
		}
	}
	return findings
}

func (r Reporter) checkLog(p store.Project) []Finding {
	events, err := r.Store.Log.Events()
	if err != nil {
		return []Finding{{"log", Problem, err.Error(), "make it readable"}}
	}
	last := func(check, never string, kinds ...string) Finding {
		for _, e := range slices.Backward(events) {
			if slices.Contains(kinds, e.Kind) && (e.Project == p.Name && e.Host != "" || e.Kind == eventlog.Failed) {
				detail := []string{e.Kind, e.Detail}
				switch e.Kind {
				case eventlog.Failed: // the name of the check has said it
					detail = detail[1:]
				case eventlog.Silent:
					detail = []string{"heard, and nothing was recalled for it; `remora doctor \"THE PROMPT\"` says why"}
				}
				for _, item := range e.Items {
					detail = append(detail, item.ID)
				}
				return Finding{check, Fine, r.ago(e.Time) + ": " + strings.Join(strings.Fields(strings.Join(detail, " ")), " "), ""}
			}
		}
		return Finding{check, Fine, never, ""}
	}
	findings := []Finding{
		last("last prompt", "none heard in this project; an agent that was already running needs a restart", eventlog.Recalled, eventlog.Silent),
		last("last capture", `none in this project; "Remember: …" always makes a note`, eventlog.Kept, eventlog.Repeated, eventlog.Withheld),
		last("last error", "none", eventlog.Failed),
	}
	for _, t := range r.Store.Log.Troubles() {
		findings = append(findings, Finding{string(t.Work), Problem, fmt.Sprintf("%s (last %s, %d in a row)", t.Cause, r.ago(t.Time), t.Count),
			"mend the cause; this clears when the work next succeeds, and `remora index` retries what is pending"})
	}
	if oldest, found := r.Store.Inbox.Oldest(); found && r.Now().Sub(oldest) > time.Hour {
		findings = append(findings, Finding{"worker", Warning, "turns have been waiting since " + r.ago(oldest), "run `remora index`"})
	}
	return findings
}

func (r Reporter) ago(then time.Time) string {
	return humanize.RelTime(then, r.Now(), "ago", "from now")
}
