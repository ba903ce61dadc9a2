package cli

import (
	"slices"

	"github.com/spf13/cobra"

	"github.com/remora/remora/internal/disk"
	"github.com/remora/remora/internal/host"
	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/settings"
)

func (a *app) doctorCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "doctor",
		Short:   "Find out why something was not remembered",
		Long:    "Check the store, the agents' hooks and the log, and say how to mend what is wrong.\nIt exits 1 if there is a problem, but not for a warning.",
		Example: "  remora doctor\n  remora recall --explain \"…\"     why a given prompt recalls nothing",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			findings := a.checkHosts()
			if project, err := a.openProject(cmd.Context()); err != nil {
				findings = append(findings, memory.Finding{Check: "store", Status: memory.Problem, Detail: err.Error()})
			} else {
				findings = append(findings, project.Diagnose(cmd.Context(), ".")...)
			}
			healthy := !slices.ContainsFunc(findings, func(f memory.Finding) bool { return f.Status == memory.Problem })
			err := a.report(map[string]any{"ok": healthy, "findings": findings}, func() { a.showFindings(findings) })
			if err == nil && !healthy {
				return errReported
			}
			return err
		},
	}
}

func (a *app) checkHosts() (findings []memory.Finding) {
	m, err := a.machine()
	if err != nil {
		return []memory.Finding{{Check: "agents", Status: memory.Problem, Detail: err.Error()}}
	}
	for _, h := range hosts() {
		if installed(h, m.Env) {
			findings = append(findings, checkHost(h, m.Env))
		}
	}
	if len(findings) == 0 {
		return []memory.Finding{{Check: "agents", Status: memory.Warning, Detail: "none found, so no hooks are attached", Fix: "install one, then run `remora init`"}}
	}
	return findings
}

func checkHost(h host.Host, env host.Env) memory.Finding {
	finding := memory.Finding{Check: h.Title, Status: memory.Warning, Fix: "run `remora install " + h.Name + "`"}
	switch status, err := settings.Check(h.Parts(env)); {
	case err != nil:
		finding.Status, finding.Detail = memory.Problem, err.Error()
	case status == settings.Absent:
		finding.Detail = "hooks are not attached"
	case status == settings.Outdated:
		finding.Detail = "some hooks are missing, or call another copy of Remora"
	case !disk.Exists(env.Remora[0]):
		finding.Status, finding.Detail = memory.Problem, "hooks call "+env.Remora[0]+", which is gone"
	default:
		finding.Status, finding.Detail, finding.Fix = memory.Fine, "hooks are attached", ""
		if h.Obstacle != nil {
			if cause, fix := h.Obstacle(env); cause != "" {
				finding.Status, finding.Detail, finding.Fix = memory.Warning, "hooks are attached, but "+cause, fix
			}
		}
	}
	return finding
}

func (a *app) showFindings(findings []memory.Finding) {
	marks := map[string]string{memory.Fine: a.out.paint(green, "✓"), memory.Warning: a.out.paint(yellow, "!"), memory.Problem: a.out.paint(red, "✗")}
	for _, f := range findings {
		a.out.line(marks[f.Status], a.out.paint(bold, f.Check+":"), harmless(f.Detail))
		if f.Fix != "" {
			a.out.indented("fix: " + f.Fix)
		}
	}
}
