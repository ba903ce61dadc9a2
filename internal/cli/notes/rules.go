package notes

import (
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/remora/remora/internal/cli/command"
	"github.com/remora/remora/internal/cli/term"
	"github.com/remora/remora/internal/learn/rules"
	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/store"
	"github.com/remora/remora/internal/system/disk"
)

func (a commands) rulesCommand() *cobra.Command {
	var file string
	var global bool
	cmd := &cobra.Command{
		Use:   "rules",
		Short: "List your rules with their evidence, or write them to a file",
		Long: "List the rules that every session of this project is given, with your own words and how often you said them.\n" +
			"--write keeps the project's in a marked section of a file, and touches nothing else in it.",
		Example: "  remora rules\n  remora rules --write AGENTS.md\n  remora rules --global --write ~/.codex/AGENTS.md",
		Args:    cobra.NoArgs,
		RunE: a.InProject(func(ctx context.Context, project store.Project, _ []string) error {
			all, err := rules.List(ctx, a.App.Store, project)
			if err != nil {
				return err
			}
			// A project's file is read by others, and the rules for all one's projects are private.
			listed := slices.DeleteFunc(slices.Clone(all), func(r rules.Rule) bool { return (global || file != "") && global != (r.Scope == memory.Global) })
			if file == "" {
				return a.Report(map[string]any{"rules": listed}, func() {
					a.showRules(listed)
					a.PointElsewhere(project)
				})
			}
			changed, err := rules.Write(disk.RealPath(disk.ExpandHome(file)), listed)
			if err != nil {
				return err
			}
			return a.Report(map[string]any{"rules": listed, "changed": changed}, func() {
				a.Done("%s has %s", file, term.Plural(len(listed), "rule"))
				if left := len(all) - len(listed); left > 0 && !global {
					a.Err.Linef("Left out %s; --global writes those.", term.Plural(left, "global rule"))
				}
			})
		}),
	}
	cmd.Flags().StringVar(&file, "write", "", "keep them in a marked section of this `file`")
	cmd.Flags().BoolVar(&global, "global", false, "take only the rules for all projects")
	return cmd
}

func (a commands) showRules(all []rules.Rule) {
	if len(all) == 0 {
		a.Out.Line("No rules yet. `remora learn` finds them in your history, and `remora add --kind convention TEXT` adds one.")
	}
	for _, rule := range all {
		a.showRule(rule)
	}
}

func (a commands) showRule(rule rules.Rule) {
	const mostQuoted = 3
	a.Out.Line(a.Out.Paint(term.Cyan, term.Flat(rule.ID)), term.Flat(rule.Text))
	facts := append([]string{rule.Kind}, command.NoteMarks(rule.Note)...)
	if rule.Said > 0 {
		facts = append(facts, "said "+term.Plural(rule.Said, "time")+" in "+term.Plural(rule.Sessions, "session"))
	}
	a.Out.Line("   ", a.Out.Paint(term.Dim, term.Flat(strings.Join(facts, ", "))))
	if rule.Said == 0 && rule.Quote != "" && rule.Quote != rule.Text {
		a.Out.Line("   ", a.Out.Paint(term.Dim, a.Out.Fit("“"+term.Flat(rule.Quote)+"”", 4)))
	}
	for _, said := range rule.Evidence[:min(len(rule.Evidence), mostQuoted)] {
		a.Out.Line("   ", a.Out.Paint(term.Dim, a.Out.Fit(said.ID+" "+term.Day(said.Time)+" “"+term.Flat(said.Text)+"”", 4)))
	}
}
