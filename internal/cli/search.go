package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/when"
)

const maxHits = 10_000

type searchOptions struct {
	memory.Search
	in          []string
	since, now  string
	allProjects bool
	remote      bool
}

func (a *app) searchCommand() *cobra.Command {
	var options searchOptions
	cmd := &cobra.Command{
		Use:   "search [QUERY]",
		Short: "Find notes, documents and past conversations",
		Long:  "Find notes, documents and past conversations, best first. A query is plain words in English or Chinese, never syntax.\nIt may name a time, such as \"last week\" or \"三天前\".",
		Example: `  remora search flaky checkout test
  remora search "what did we decide about billing last week"
  remora search 订单金额 --in notes --all-projects
  remora search --query --force-with-lease`,
		RunE: a.inProject(func(ctx context.Context, project *memory.Project, args []string) error {
			search, err := options.parse(args)
			if err != nil {
				return err
			}
			progress := a.newProgress()
			search.Progress = progress.show
			results, err := search.Run(ctx, scope(project, options.allProjects))
			if progress.clear(); err != nil {
				return err
			}
			err = a.alsoRemote(project, options.remote, func(r *memory.Remote) error { return r.Search(ctx, search, &results) })
			return errors.Join(err, a.report(results, func() { a.showResults(results, project, options.allProjects) }))
		}),
	}
	flags := cmd.Flags()
	flags.StringVar(&options.Query, "query", "", "the `words` to look for")
	flags.StringSliceVar(&options.in, "in", nil, "look only in these `places`: notes, history, documents, code (default all but code)")
	flags.IntVar(&options.Limit, "limit", 10, "the most hits to show")
	flags.StringVar(&options.since, "since", "", "only what is from this `time` on: a date, an age such as 7d, or \"last week\"")
	flags.StringVar(&options.now, "now", "", "the `time` that \"last week\" is read against")
	flags.BoolVar(&options.Explain, "explain", false, "itemise each score")
	flags.BoolVar(&options.allProjects, "all-projects", false, "look in every project")
	flags.BoolVar(&options.remote, "remote", false, "ask the remote too")
	return a.withNamespace(cmd)
}

func (o searchOptions) parse(args []string) (s memory.Search, err error) {
	s = o.Search
	if s.Query = strings.TrimSpace(s.Query + " " + strings.Join(args, " ")); s.Query == "" {
		return s, errors.New("give some words to search for; `remora view` lists all notes")
	}
	if s.Limit < 1 || s.Limit > maxHits {
		return s, fmt.Errorf("--limit must be from 1 to %d, not %d", maxHits, s.Limit)
	}
	if s.Now = time.Now(); o.now != "" {
		if s.Now, err = when.Parse(o.now); err != nil {
			return s, fmt.Errorf("--now: %w", err)
		}
	}
	if o.since != "" {
		if s.Since, err = when.Since(o.since, s.Now); err != nil {
			return s, fmt.Errorf("--since: %w", err)
		}
	}
	s.Shelves, err = memory.Shelves(o.in)
	return s, err
}

func (a *app) showResults(results memory.Results, project *memory.Project, allProjects bool) {
	switch {
	case len(results.Hits) == 0 && allProjects:
		a.err.line("Nothing found. Try other words, or `remora import` to bring in past conversations.")
	case len(results.Hits) == 0:
		a.err.linef("Nothing found in %s. Try other words, or --all-projects.", project.Name)
	case results.Corrected != "":
		a.err.linef("Nothing matched as typed; showing %q.", results.Corrected)
	}
	for _, hit := range results.Hits {
		a.showHit(hit, allProjects)
	}
}

func (a *app) showHit(hit memory.Hit, withProject bool) {
	about := []string{day(hit.Time), hit.Type}
	switch {
	case hit.CodeHit != nil:
		about = []string{hit.Type}
	case hit.TurnHit != nil:
		if about = []string{day(hit.Time), speakerOf(hit), hit.Host}; hit.Type == "remote" {
			about = append(about, hit.Type)
		}
	case hit.DocumentHit != nil:
		about = append(about, hit.Path)
	case hit.NoteHit != nil && hit.Stale:
		about = append(about, "stale")
	case hit.NoteHit != nil && hit.Scope != memory.Personal:
		about = append(about, string(hit.Scope))
	}
	if withProject {
		about = append(about, hit.Project)
	}
	a.out.line(a.out.paint(cyan, flat(hit.ID)), a.out.paint(dim, flat(strings.Join(about, " "))))
	a.out.indented(hit.Excerpt())
	if hit.CodeHit != nil && hit.Parts != nil {
		a.out.line("   ", a.out.paint(dim, fmt.Sprintf("score %.2f, of a file with %s", hit.Score, hit.Parts)))
	}
	if hit.Explain != nil {
		a.out.line("   ", a.out.paint(dim, fmt.Sprintf("score %.2f = %s", hit.Score, hit.Explain.Score)))
		a.out.line("   ", a.out.paint(dim, hit.Explain.Evidence.String()))
		if hit.Explain.Rejected != "" {
			a.out.line("   ", a.out.paint(yellow, "left out: "+hit.Explain.Rejected))
		}
	}
}

func speakerOf(turn memory.Hit) string { return flat(cmp.Or(turn.Speaker, turn.Role)) }
