package cli

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/remora/remora/internal/memory"
)

func (a *app) recallCommand() *cobra.Command {
	var prompt, query string
	var explain, remote bool
	var limit int
	cmd := &cobra.Command{
		Use:   "recall [PROMPT]",
		Short: "Show what an agent would be given for a prompt",
		Long:  "Show exactly what a prompt would be given in a new session or, with no prompt, what that session would open with.\nFor a --container that is its profile: lasting facts, then recent context. Nothing is recorded.",
		Example: `  remora recall "add an endpoint for listing orders"
  remora recall --explain "how do we deploy?"     and why the near misses were left out
  remora recall`,
		RunE: a.inProject(func(ctx context.Context, project *memory.Project, args []string) error {
			if limit > 0 {
				a.store.Config.Recall.MaxItems = min(limit, maxHits)
			}
			text := strings.TrimSpace(strings.Join(append([]string{prompt, query}, args...), " "))
			r, err := project.Recall(ctx, text, explain)
			if err != nil {
				return err
			}
			err = a.alsoRemote(project, remote, func(service *memory.Remote) error { return service.Recall(ctx, text, &r) })
			return errors.Join(err, a.report(r, func() { a.showRecollection(r, text, explain) }))
		}),
	}
	cmd.Flags().StringVar(&prompt, "context", "", "the prompt's `text`")
	cmd.Flags().StringVar(&query, "query", "", "the same as --context `text`")
	cmd.Flags().BoolVar(&explain, "explain", false, "say why each item was chosen or left out")
	cmd.Flags().IntVar(&limit, "limit", 0, "the most items (default recall.max_items)")
	cmd.Flags().BoolVar(&remote, "remote", false, "add what the remote has, which no hook does")
	return a.withNamespace(cmd)
}

func (a *app) showRecollection(r memory.Recollection, prompt string, explain bool) {
	switch {
	case r.Context != "":
		a.out.line(harmless(r.Context))
	case prompt == "":
		a.err.line("A session would open with nothing: no note is pinned (`remora add --pin`), and there is no earlier session.")
	case explain && len(r.Rejected) == 0:
		a.err.line("Nothing would be injected: no note or past turn shares a word with this prompt.")
	case explain:
		a.err.line("Nothing would be injected.")
	default:
		a.err.line("Nothing would be injected. --explain says why; `remora search` also finds weaker matches.")
	}
	if explain {
		for _, hit := range slices.Concat(r.Hits, r.Rejected) {
			a.out.line()
			a.showHit(hit, false)
		}
	}
}
