package notes

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/remora/remora/internal/cli/term"
	"github.com/remora/remora/internal/recall"
	"github.com/remora/remora/internal/session/lookup"
	"github.com/remora/remora/internal/share"
	"github.com/remora/remora/internal/store"
)

func (a commands) recallCommand() *cobra.Command {
	var prompt, query string
	var explain, remote bool
	var limit int
	cmd := &cobra.Command{
		Use:   "recall [PROMPT]",
		Short: "Show what an agent would be given for a prompt",
		Long:  "Show exactly what a prompt would be given in a new session or, with no prompt, the brief that it would open with.\nFor a --container that is its profile: lasting facts, then recent context, and --query adds to that. Nothing is recorded.",
		Example: `  remora recall "add an endpoint for listing orders"
  remora recall --explain "how do we deploy?"     and why the near misses were left out
  remora recall`,
		RunE: a.InProject(func(ctx context.Context, project store.Project, args []string) error {
			if limit > 0 {
				a.App.Config.Recall.MaxItems = min(limit, maxHits)
			}
			text := strings.TrimSpace(strings.Join(append([]string{prompt, query}, args...), " "))
			r, err := a.App.Recaller().Preview(ctx, project, text, a.IsContainer(project) && (text == "" || query != ""), explain)
			if err != nil {
				return err
			}
			err = a.AlsoRemote(project, remote, func(service *share.Remote) error {
				return lookup.RecallRemote(ctx, service, text, a.App.Config.Recall, &r)
			})
			return errors.Join(err, a.Report(r, func() {
				a.showRecollection(r, text, explain)
				a.PointElsewhere(project)
				if a.App.Sessions().CheckOn(project) != nil {
					a.Err.Warn("memory is paused here, so an agent is given nothing until `remora resume`, or until REMORA_OFF is unset")
				}
			}))
		}),
	}
	cmd.Flags().StringVar(&prompt, "context", "", "the prompt's `text`")
	cmd.Flags().StringVar(&query, "query", "", "the same as --context `text`, but a --container gives its profile too")
	cmd.Flags().BoolVar(&explain, "explain", false, "say why each item was chosen or left out")
	cmd.Flags().IntVar(&limit, "limit", 0, "the most items (default recall.max_items)")
	cmd.Flags().BoolVar(&remote, "remote", false, "add what the remote has, which no hook does")
	return a.WithNamespace(cmd)
}

func (a commands) showRecollection(r recall.Recollection, prompt string, explain bool) {
	switch {
	case r.Context != "":
		a.Out.Line(term.Harmless(r.Context))
	case prompt == "":
		a.Err.Line("A session would open with nothing: there is no note (`remora add`), and no earlier work.")
	case explain && len(r.Rejected) == 0:
		a.Err.Line("Nothing would be injected: no note or past turn shares a word with this prompt.")
	case explain:
		a.Err.Line("Nothing would be injected.")
	default:
		a.Err.Line("Nothing would be injected. --explain says why; `remora search` also finds weaker matches.")
	}
	if explain {
		for _, hit := range slices.Concat(r.Hits, r.Rejected) {
			a.Out.Line()
			a.ShowHit(hit, false)
		}
	}
}
