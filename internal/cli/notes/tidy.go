package notes

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/remora/remora/internal/cli/term"
	"github.com/remora/remora/internal/learn/tidy"
	"github.com/remora/remora/internal/store"
	"github.com/remora/remora/internal/text/when"
)

type tidyOptions struct {
	fix, keep           []string
	prune               string
	dryRun, allProjects bool
}

// tidied is what tidy did, or would do, and what is left.
type tidied struct {
	Concerns    []tidy.Concern `json:"concerns"`
	Kept        []string       `json:"kept"`
	Retired     []string       `json:"retired"`
	PrunedTurns int            `json:"pruned_turns"`
	DryRun      bool           `json:"dry_run"`
}

func fixableKinds() []string {
	return []string{tidy.Duplicate, tidy.Conflict, tidy.Stale, tidy.Unused}
}

func (a commands) tidyCommand() *cobra.Command {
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
		RunE: a.ThenUpload(func(ctx context.Context, project store.Project, _ []string) error {
			if len(o.fix)+len(o.keep)+len(o.prune) == 0 && !o.dryRun && a.canAsk() {
				return a.tidyByAsking(ctx, project, a.Scope(project, o.allProjects), func(tidy.Concern) bool { return true })
			}
			result, err := a.tidyByFlags(ctx, project, o)
			if err != nil {
				return err
			}
			return a.Report(result, func() { a.showTidied(result, o) })
		}),
	}
	flags := cmd.Flags()
	flags.StringSliceVar(&o.fix, "fix", nil, "resolve these `kinds` in the usual way: "+strings.Join(fixableKinds(), ", ")+"; an unused note is only listed")
	flags.StringSliceVar(&o.keep, "keep", nil, "keep the note with this `id`, and retire the others that are listed with it")
	flags.StringVar(&o.prune, "prune-history", "", "erase conversations older than this `age`, such as 180d or 1y, or a date")
	flags.BoolVar(&o.dryRun, "dry-run", false, "say what would be done, and change nothing")
	flags.BoolVar(&o.allProjects, "all-projects", false, "tidy every project")
	_ = cmd.RegisterFlagCompletionFunc("fix", cobra.FixedCompletions(fixableKinds(), cobra.ShellCompDirectiveNoFileComp)) // the flag exists
	return cmd
}

// tidyByFlags checks every flag before it changes anything.
func (a commands) tidyByFlags(ctx context.Context, project store.Project, o tidyOptions) (result tidied, err error) {
	result = tidied{Concerns: []tidy.Concern{}, Kept: []string{}, Retired: []string{}, DryRun: o.dryRun}
	projects := a.Scope(project, o.allProjects)
	concerns, err := a.App.Tidier().Review(ctx, projects)
	if err != nil {
		return result, err
	}
	choices, err := o.choose(concerns)
	if err != nil {
		return result, err
	}
	if o.prune != "" {
		if result.PrunedTurns, err = a.prune(ctx, projects, o); err != nil {
			return result, fmt.Errorf("--prune-history: %w", err)
		}
	}
	var decisions []tidy.Decision
	for i, c := range concerns {
		if keep, chosen := choices[i]; chosen {
			decisions = append(decisions, tidy.Decision{Concern: c, Keep: keep})
		} else {
			result.Concerns = append(result.Concerns, c)
		}
	}
	done := len(decisions)
	if !o.dryRun {
		done, err = a.App.Tidier().ResolveAll(ctx, project, decisions)
	}
	for _, d := range decisions[:done] {
		a.tell(d, &result)
	}
	if err == nil && done > 0 && !o.dryRun {
		result.Concerns, err = a.App.Tidier().Review(ctx, projects)
	}
	return result, err
}

func (a commands) tell(d tidy.Decision, result *tidied) {
	for _, n := range d.Notes {
		if verdict(n, d.Keep) == "keep" {
			result.Kept = append(result.Kept, n.ID)
		} else {
			result.Retired = append(result.Retired, n.ID)
		}
	}
	if !a.JSON {
		a.showConcern(d.Concern, func(i int) string { return verdict(d.Notes[i], d.Keep) })
	}
}

func verdict(n store.Note, keep []store.Note) string {
	if slices.ContainsFunc(keep, func(kept store.Note) bool { return kept.Path == n.Path }) {
		return "keep"
	}
	return "retire"
}

// choose returns the notes to keep, by the position of each concern that the flags speak of.
func (o tidyOptions) choose(concerns []tidy.Concern) (map[int][]store.Note, error) {
	choices := map[int][]store.Note{}
	for _, id := range o.keep {
		found := 0
		for i, c := range concerns {
			for _, n := range c.Notes {
				if id != "" && strings.HasPrefix(strings.ToLower(n.ID), strings.ToLower(id)) {
					choices[i], found = append(choices[i], n), found+1
					if c.Kind == tidy.Broken {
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

func (a commands) prune(ctx context.Context, projects []store.Project, o tidyOptions) (total int, err error) {
	before, err := when.Since(o.prune, a.App.Now())
	if err != nil {
		return 0, errors.Join(err, errors.New("give an age such as 180d or 1y, or a date"))
	}
	for _, p := range projects {
		turns, err := store.Write(ctx, a.App.Store, p, func(u *store.Update) (int, error) { return u.Prune(before, o.dryRun) })
		total += turns
		if err != nil {
			return total, err
		}
	}
	return total, nil
}

func (a commands) showTidied(result tidied, o tidyOptions) {
	var deeds []string
	if len(o.fix)+len(o.keep) > 0 {
		deeds = append(deeds, term.Plural(len(result.Kept), "note")+" kept", fmt.Sprint(len(result.Retired), " retired"))
	}
	if o.prune != "" {
		deeds = append(deeds, term.Plural(result.PrunedTurns, "turn")+" erased")
	}
	switch {
	case len(deeds) > 0 && o.dryRun:
		a.Out.Line("Nothing was changed. Without --dry-run:", strings.Join(deeds, ", "))
	case len(deeds) > 0:
		a.Done("%s", strings.Join(deeds, ", "))
	case len(result.Concerns) == 0:
		a.Done("Nothing to tidy")
	default:
		for _, c := range result.Concerns {
			a.showConcern(c, func(int) string { return "" })
		}
	}
	if len(result.Concerns) > 0 {
		a.Err.Linef("%d left to decide. Run `remora tidy` on a terminal, or use --keep or --fix.", len(result.Concerns))
	}
}

func (a commands) showConcern(c tidy.Concern, label func(int) string) {
	project := c.Notes[len(c.Notes)-1].Project
	a.Out.Line(a.Out.Paint(term.Bold, c.Kind+":"), term.Flat(c.Why), a.Out.Paint(term.Dim, term.Flat(a.Title(project))))
	for i, n := range c.Notes {
		a.ShowNote(label(i), n)
	}
	fmt.Fprintln(a.Out)
}
