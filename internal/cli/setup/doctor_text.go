package setup

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/remora/remora/internal/cli/term"
	"github.com/remora/remora/internal/host/all"
	"github.com/remora/remora/internal/learn"
	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/recall"
	"github.com/remora/remora/internal/recall/browse"
	"github.com/remora/remora/internal/report"
	"github.com/remora/remora/internal/session"
	"github.com/remora/remora/internal/store"
	"github.com/remora/remora/internal/store/privacy"
	"github.com/remora/remora/internal/text/excerpt"
)

// verdict is what a new session would make of a text as its first prompt.
type verdict struct {
	Kept     bool             `json:"kept"`
	Recalled bool             `json:"recalled"`
	Findings []report.Finding `json:"findings"`
	Hits     []recall.Hit     `json:"hits"`
	Rejected []recall.Hit     `json:"rejected"`
}

func (v *verdict) add(check, status, detail, fix string) {
	v.Findings = append(v.Findings, report.Finding{Check: check, Status: status, Detail: detail, Fix: fix})
}

func (a commands) diagnoseText(ctx context.Context, text string) error {
	project, err := a.OpenProject(ctx)
	if err != nil {
		return err
	}
	v := verdict{Hits: []recall.Hit{}, Rejected: []recall.Hit{}}
	// What is wrong with an agent is no news while another is attached.
	if hosts := a.checkHosts(); !slices.ContainsFunc(hosts, func(f report.Finding) bool { return f.Status == report.Fine }) {
		v.Findings = hosts
	}
	v.add("project", report.Fine, a.Title(project.Name), "")
	if err := a.App.Sessions().CheckOn(project); err != nil {
		v.add("pause", report.Warning, "memory is paused here, so nothing is kept or recalled", "run `remora resume`, or unset REMORA_OFF")
	} else if err := a.rehearse(ctx, project, text, &v); err != nil {
		return err
	}
	return a.Report(v, func() {
		a.showFindings(v.Findings)
		for _, hit := range slices.Concat(v.Hits, v.Rejected) {
			a.Out.Line()
			a.ShowReasons(hit)
		}
	})
}

// rehearse runs the hooks of the agent that last worked in the project.
func (a commands) rehearse(ctx context.Context, project store.Project, text string, v *verdict) error {
	latest, err := browse.LatestHost(ctx, a.App.Store, project)
	if err != nil {
		return err
	}
	agent, _ := all.Find(latest)
	r, err := a.App.Sessions().Rehearse(ctx, project, agent.Traits, text)
	if err != nil {
		return err
	}
	a.explainKeeping(project, text, r, v)
	v.Hits, v.Rejected, v.Recalled = append(v.Hits, r.Recalled.Hits...), append(v.Rejected, r.Recalled.Rejected...), len(r.Recalled.Hits) > 0
	switch {
	case v.Recalled:
		v.add("recall", report.Fine, "it would recall "+idsOf(v.Hits), "")
		return nil
	case a.App.Config.Recall.MaxItems == 0:
		v.add("recall", report.Warning, "it would recall nothing, since recall.max_items is 0", "run `remora config set recall.max_items 5`")
	case len(v.Rejected) > 0:
		v.add("recall", report.Warning, "it would recall nothing; the nearest matches are below, with why each is left out", "pin a note that every session needs, with `remora edit ID --pin`")
	default:
		v.add("recall", report.Warning, "it would recall nothing, since nothing that is in use here shares a word with it", "")
	}
	return a.lookFurther(ctx, project, privacy.Scrub(text), r, v)
}

func (a commands) explainKeeping(project store.Project, text string, r session.Rehearsal, v *verdict) {
	const askFor = `begin it with "Remember:", or run ` + "`remora add`"
	if scrubbed := privacy.Scrub(text); strings.TrimSpace(scrubbed) != text {
		v.add("privacy", report.Fine, "Remora would see only “"+excerpt.Cut(scrubbed, 200, nil)+"”", "")
	}
	for _, c := range r.Kept {
		quoted := "“" + excerpt.Cut(c.Note.Text, 200, nil) + "”"
		switch {
		case c.Doubtful:
			v.add("keep", report.Warning, "it may be meant to last, but that is not plain enough for a note. The agent is asked to decide, and it is kept if you say it in another session too", askFor)
		case c.Withheld:
			v.add("keep", report.Warning, "it would not be kept, since it has one of privacy.words", "word it otherwise, or change that setting")
		case c.Retired:
			v.add("keep", report.Fine, "it would retire "+c.Note.ID+", "+quoted, "")
		case c.Repeated:
			v.add("keep", report.Fine, "it is known already as "+c.Note.ID+", "+quoted, "")
		case c.Note.Status == memory.Review:
			v.add("keep", report.Warning, "it would be held for review, since it has one of privacy.words", "accept it afterwards in `remora tidy`")
		case len(c.Note.Supersedes) > 0:
			v.add("keep", report.Fine, fmt.Sprintf("it would be kept as a %s, %s, in place of %s", c.Note.Kind, quoted, strings.Join(c.Note.Supersedes, ", ")), "")
		case c.NeededContext:
			v.add("keep", report.Fine, fmt.Sprintf("it would be kept as a %s, %s, now that it is said in a second session; once was not plain enough", c.Note.Kind, quoted), "")
		default:
			v.add("keep", report.Fine, fmt.Sprintf("it would be kept as a %s, %s", c.Note.Kind, quoted), "")
			explainEarlier(c.Note, r, v)
		}
	}
	v.Kept = slices.ContainsFunc(r.Kept, func(c learn.Captured) bool { return c.IsNew() || c.Repeated })
	switch {
	case len(r.Kept) > 0:
	case a.App.Store.Privacy.Excluded(project.Root):
		v.add("keep", report.Warning, "nothing said in this folder is recorded", "take it out of privacy.exclude")
	case !a.App.Config.Capture.Auto:
		v.add("keep", report.Warning, "it would make no note, since it does not ask for one and capture.auto is false", askFor)
	case a.App.Config.Capture.History:
		v.add("keep", report.Warning, "it would be kept as history only: it reads as a question or as work of the moment, not as a lasting rule or fact", askFor)
	default:
		v.add("keep", report.Warning, "it would make no note: it reads as a question or as work of the moment, not as a lasting rule or fact", askFor)
	}
}

// explainEarlier says why a statement that is plain enough for a note made none when it was said before.
func explainEarlier(n memory.Note, r session.Rehearsal, v *verdict) {
	for _, hit := range slices.Concat(r.Recalled.Hits, r.Recalled.Rejected) {
		if hit.TurnHit != nil && hit.Role == string(memory.User) && strings.Contains(strings.ToLower(hit.Text), strings.ToLower(n.Text)) {
			v.add("before", report.Warning, fmt.Sprintf("it was said on %s, in turn %s, and no note of that is in use. Imported history and unattended runs make notes only of what asks to be remembered",
				term.Day(hit.Time), term.Flat(hit.ID)), "say it again, or run `remora add`")
			return
		}
	}
}

// lookFurther finds what a person may have expected: something that the brief gave, a note that is not in use, or another project's memory.
func (a commands) lookFurther(ctx context.Context, project store.Project, text string, r session.Rehearsal, v *verdict) error {
	briefed := slices.DeleteFunc(slices.Clone(v.Rejected), func(miss recall.Hit) bool {
		return !slices.ContainsFunc(r.Brief.Hits, func(hit recall.Hit) bool { return hit.ID == miss.ID })
	})
	if len(briefed) > 0 {
		v.add("brief", report.Fine, "the session would have opened with "+idsOf(briefed)+", whatever the prompt", "")
	}
	unused, err := report.UnusedNotes(project, text)
	v.Findings = append(v.Findings, unused...)
	var others []string
	for _, other := range a.App.Store.WithOthers(project)[1:] {
		recalled, failure := a.App.Recaller().Prompt(ctx, other, text, recall.Audience{}, false)
		if err = errors.Join(err, failure); slices.ContainsFunc(recalled.Hits, func(hit recall.Hit) bool { return hit.Project != "" }) {
			others = append(others, other.Name)
		}
	}
	if len(others) > 0 {
		v.add("elsewhere", report.Warning, "it would recall something in "+a.Titles(others)+", and each project has its own memory",
			"`remora edit ID --global` gives a note to all, and `remora projects merge` joins two that are one")
	}
	return err
}

func idsOf(hits []recall.Hit) string {
	var ids []string
	for _, hit := range hits {
		ids = append(ids, hit.Type+" "+term.Flat(hit.ID))
	}
	return strings.Join(ids, ", ")
}
