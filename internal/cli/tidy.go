package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/when"
)

type tidyOptions struct {
	fix, keep           []string
	prune               string
	dryRun, allProjects bool
}

// tidied is what tidy did, or would do, and what is left.
type tidied struct {
	Concerns    []memory.Concern `json:"concerns"`
	Kept        []string         `json:"kept"`
	Retired     []string         `json:"retired"`
	PrunedTurns int              `json:"pruned_turns"`
	DryRun      bool             `json:"dry_run"`
}

func fixableKinds() []string {
	return []string{memory.Duplicate, memory.Conflict, memory.Stale, memory.Unused}
}

func (a *app) tidyCommand() *cobra.Command {
	var o tidyOptions
	cmd := &cobra.Command{
		Use:   "tidy",
		Short: "Resolve duplicates, conflicts, and stale, unused or held notes",
		Long: "Find duplicates, conflicts, and stale, unused or held notes. On a terminal it asks about each; otherwise it lists them.\n" +
			"A note that is retired stays on disk, and `remora edit --restore ID` brings it back.",
		Example: `  remora tidy
  remora tidy --fix duplicate,stale --dry-run
  remora tidy --keep 7kq2          and retire what it repeats or contradicts
  remora tidy --prune-history 1y`,
		Args: cobra.NoArgs,
		RunE: a.thenUpload(func(ctx context.Context, project *memory.Project, _ []string) error {
			if len(o.fix)+len(o.keep)+len(o.prune) == 0 && !o.dryRun && !a.json && a.interactive() && a.out.width > 0 {
				return a.tidyByAsking(ctx, project, scope(project, o.allProjects))
			}
			result, err := a.tidyByFlags(ctx, project, o)
			if err != nil {
				return err
			}
			return a.report(result, func() { a.showTidied(result, o) })
		}),
	}
	flags := cmd.Flags()
	flags.StringSliceVar(&o.fix, "fix", nil, "resolve these `kinds` in the usual way: "+strings.Join(fixableKinds(), ", "))
	flags.StringSliceVar(&o.keep, "keep", nil, "keep the note with this `id`, and retire the others that are listed with it")
	flags.StringVar(&o.prune, "prune-history", "", "erase conversations older than this `age`, such as 180d or 1y, or a date")
	flags.BoolVar(&o.dryRun, "dry-run", false, "say what would be done, and change nothing")
	flags.BoolVar(&o.allProjects, "all-projects", false, "tidy every project")
	_ = cmd.RegisterFlagCompletionFunc("fix", cobra.FixedCompletions(fixableKinds(), cobra.ShellCompDirectiveNoFileComp)) // the flag exists
	return cmd
}

// tidyByFlags checks every flag before it changes anything.
func (a *app) tidyByFlags(ctx context.Context, project *memory.Project, o tidyOptions) (result tidied, err error) {
	result = tidied{Concerns: []memory.Concern{}, Kept: []string{}, Retired: []string{}, DryRun: o.dryRun}
	projects := scope(project, o.allProjects)
	concerns, err := memory.Review(projects)
	if err != nil {
		return result, err
	}
	choices, err := o.choose(concerns)
	if err != nil {
		return result, err
	}
	if o.prune != "" {
		if result.PrunedTurns, err = prune(ctx, projects, o); err != nil {
			return result, fmt.Errorf("--prune-history: %w", err)
		}
	}
	for i, c := range concerns {
		keep, chosen := choices[i]
		if !chosen {
			result.Concerns = append(result.Concerns, c)
			continue
		}
		if !o.dryRun {
			if err := project.Resolve(ctx, c, keep...); err != nil {
				return result, err
			}
		}
		for _, n := range c.Notes {
			if verdict(n, keep) == "keep" {
				result.Kept = append(result.Kept, n.ID)
			} else {
				result.Retired = append(result.Retired, n.ID)
			}
		}
		if !a.json {
			a.showConcern(c, func(i int) string { return verdict(c.Notes[i], keep) })
		}
	}
	if len(choices) > 0 && !o.dryRun {
		result.Concerns, err = memory.Review(projects)
	}
	return result, err
}

func verdict(n memory.Note, keep []memory.Note) string {
	if slices.ContainsFunc(keep, func(kept memory.Note) bool { return kept.Path == n.Path }) {
		return "keep"
	}
	return "retire"
}

// choose returns the notes to keep, by the position of each concern that the flags speak of.
func (o tidyOptions) choose(concerns []memory.Concern) (map[int][]memory.Note, error) {
	choices := map[int][]memory.Note{}
	for _, id := range o.keep {
		found := 0
		for i, c := range concerns {
			for _, n := range c.Notes {
				if id != "" && strings.HasPrefix(strings.ToLower(n.ID), strings.ToLower(id)) {
					choices[i], found = append(choices[i], n), found+1
					if c.Kind == memory.Broken {
						return nil, fmt.Errorf("--keep %s: %s; mend it with `remora edit %s`", id, c.Why, n.ID)
					}
				}
			}
		}
		if found != 1 {
			return nil, fmt.Errorf("--keep %s: that fits %d of the notes that `remora tidy --dry-run` lists, and must fit one", id, found)
		}
	}
	for _, word := range o.fix {
		kind := strings.TrimSuffix(strings.ToLower(strings.TrimSpace(word)), "s")
		if !slices.Contains(fixableKinds(), kind) {
			return nil, fmt.Errorf("cannot fix %q; choose from %s, or accept a held note with --keep", word, strings.Join(fixableKinds(), ", "))
		}
		for i, c := range concerns {
			if _, chosen := choices[i]; !chosen && c.Kind == kind && c.Fixable {
				choices[i] = c.Usual()
			}
		}
	}
	return choices, nil
}

func prune(ctx context.Context, projects []*memory.Project, o tidyOptions) (total int, err error) {
	before, err := when.Since(o.prune, time.Now())
	if err != nil {
		return 0, errors.Join(err, errors.New("give an age such as 180d or 1y, or a date"))
	}
	for _, p := range projects {
		turns, err := p.Prune(ctx, before, o.dryRun)
		if total += turns; err != nil {
			return total, err
		}
	}
	return total, nil
}

func (a *app) showTidied(result tidied, o tidyOptions) {
	var deeds []string
	if len(o.fix)+len(o.keep) > 0 {
		deeds = append(deeds, plural(len(result.Kept), "note")+" kept", fmt.Sprint(len(result.Retired), " retired"))
	}
	if o.prune != "" {
		deeds = append(deeds, plural(result.PrunedTurns, "turn")+" erased")
	}
	switch {
	case len(deeds) > 0 && o.dryRun:
		a.out.line("Nothing was changed. Without --dry-run:", strings.Join(deeds, ", "))
	case len(deeds) > 0:
		a.done("%s", strings.Join(deeds, ", "))
	case len(result.Concerns) == 0:
		a.done("Nothing to tidy")
	default:
		for _, c := range result.Concerns {
			a.showConcern(c, func(int) string { return "" })
		}
	}
	if len(result.Concerns) > 0 {
		a.err.linef("%d left to decide. Run `remora tidy` on a terminal, or use --keep or --fix.", len(result.Concerns))
	}
}

func (a *app) showConcern(c memory.Concern, label func(int) string) {
	project := c.Notes[len(c.Notes)-1].Project
	a.out.line(a.out.paint(bold, c.Kind+":"), flat(c.Why), a.out.paint(dim, flat(project)))
	for i, n := range c.Notes {
		a.showNote(label(i), n)
	}
	fmt.Fprintln(a.out)
}

// showNote prints a note whole, below a line that says what it is.
func (a *app) showNote(label string, n memory.Note) {
	a.out.line(" ", a.out.paint(bold, label), a.out.paint(cyan, flat(n.ID)), a.out.paint(dim, day(n.Created)), a.out.paint(yellow, strings.Join(noteMarks(n), " ")))
	a.out.indented(n.Text)
}

func (a *app) warnOfProblems(notes []memory.Note) {
	for _, n := range notes {
		if n.Problem != "" {
			a.err.warn(n.Path + ": " + n.Problem)
		}
	}
}
