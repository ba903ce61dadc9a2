package memory

import (
	"context"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/remora/remora/internal/disk"
	"github.com/remora/remora/internal/note"
	"github.com/remora/remora/internal/state"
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
func (p *Project) Diagnose(ctx context.Context, dir string) []Finding {
	return slices.Concat([]Finding{p.store.checkFolder(), p.checkIndex(ctx), p.checkModel(ctx)}, p.checkSettings(dir), p.checkNotes(), p.checkTeam(), p.checkDocuments(ctx), p.checkRemote(ctx), p.checkLog())
}

func (s *Store) checkFolder() Finding {
	probe := s.State.Path("probe")
	err := disk.Write(probe, []byte("probe"))
	if err == nil {
		err = disk.Remove(probe)
	}
	if err != nil {
		return Finding{"store", Problem, err.Error(), "make " + s.Home + " writable, or free some disk space"}
	}
	if info, err := os.Stat(s.Home); err == nil && info.Mode().Perm()&0o077 != 0 && runtime.GOOS != "windows" {
		return Finding{"store", Warning, "other users can read " + s.Home, "run `remora init`"}
	}
	return Finding{"store", Fine, s.Home, ""}
}

func (p *Project) checkIndex(ctx context.Context) Finding {
	if err := p.read(ctx, func() error { return p.catalog.Index().Check() }); err != nil {
		return Finding{"project", Problem, err.Error(), "run `remora index --rebuild`"}
	}
	return Finding{"project", Fine, p.Name, ""}
}

func (p *Project) checkSettings(dir string) (findings []Finding) {
	settings := p.store.Config
	if p.store.Excluded(dir) {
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
	return findings
}

func (p *Project) checkNotes() (findings []Finding) {
	notes, unreadable, err := Notes([]*Project{p})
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
		case n.Status == note.Review:
			findings = append(findings, Finding{"notes", Warning, n.ID + " is held for review", "run `remora edit --accept " + n.ID + "`, or delete it"})
		}
	}
	return findings
}

func (p *Project) checkLog() []Finding {
	events, err := p.store.State.Events()
	if err != nil {
		return []Finding{{"log", Problem, err.Error(), "make it readable"}}
	}
	last := func(check, never string, kinds ...string) Finding {
		for _, e := range slices.Backward(events) {
			if slices.Contains(kinds, e.Kind) && (e.Project == p.Name && e.Host != "" || e.Kind == state.Failed) {
				detail := []string{e.Kind, e.Detail}
				if len(kinds) == 1 { // the name of the check has said it
					detail = detail[1:]
				}
				for _, item := range e.Items {
					detail = append(detail, item.ID)
				}
				return Finding{check, Fine, humanize.Time(e.Time) + ": " + strings.Join(strings.Fields(strings.Join(detail, " ")), " "), ""}
			}
		}
		return Finding{check, Fine, never, ""}
	}
	findings := []Finding{
		last("last prompt", "none heard in this project; an agent that was already running needs a restart", state.Recalled, state.Silent),
		last("last capture", `none in this project; "Remember: …" always makes a note`, state.Kept, state.Repeated, state.Withheld),
		last("last error", "none", state.Failed),
	}
	for _, t := range p.store.State.Troubles() {
		findings = append(findings, Finding{t.Work, Problem, fmt.Sprintf("%s (last %s, %d in a row)", t.Cause, humanize.Time(t.Time), t.Count),
			"mend the cause; this clears when the work next succeeds, and `remora index` retries what is pending"})
	}
	if waiting := p.store.State.Waiting(); waiting > time.Hour {
		findings = append(findings, Finding{"worker", Warning, "turns have been waiting since " + humanize.Time(time.Now().Add(-waiting)), "run `remora index`"})
	}
	return findings
}
