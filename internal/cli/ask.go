package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/remora/remora/internal/memory"
)

func (a *app) askCommand() *cobra.Command {
	var question memory.Question
	cmd := &cobra.Command{
		Use:   "ask QUESTION",
		Short: "Ask about the code",
		Long: "Answer a question about the code as it is now, with path:line citations. With no model set the answer quotes\n" +
			"the defining code and its callers. With one, the model answers from those and may read further.",
		Example: `  remora ask "where is the JWT signature verified?"
  remora ask "what calls VerifyJWT?"
  remora ask --provider anthropic --timeout 30s "how does a refund reach the ledger?"`,
		Args: needs("what you want to know"),
		RunE: a.inProject(func(ctx context.Context, project *memory.Project, args []string) error {
			progress := a.newProgress()
			question.Text, question.Progress = strings.Join(args, " "), progress.show
			answer, err := project.Ask(ctx, question)
			if progress.clear(); err != nil {
				return err
			}
			if answer.Warning != "" {
				a.err.warn(answer.Warning)
			}
			return a.report(answer, func() { a.out.line(harmless(answer.Text)) })
		}),
	}
	flags := cmd.Flags()
	flags.DurationVar(&question.Timeout, "timeout", memory.DefaultAskTimeout, "how long a model may take before the index answers instead")
	flags.IntVar(&question.MaxTokens, "max-answer-tokens", 0, "the answer's size (default ask.max_answer_tokens)")
	flags.StringVar(&question.Model.Provider, "provider", "", "use this `provider`: anthropic, openai, claude-cli or none (default model.provider)")
	flags.StringVar(&question.Model.Name, "model", "", "use the model with this `name`")
	flags.StringVar(&question.Model.APIKeyFile, "api-key-file", "", "read the provider's key from this `file`")
	return cmd
}

func (a *app) ledgerCommand() *cobra.Command {
	show := a.inProject(func(ctx context.Context, project *memory.Project, _ []string) error {
		facts, err := project.Facts(ctx)
		if err != nil {
			return err
		}
		return a.report(map[string]any{"facts": facts}, func() { a.showFacts(facts) })
	})
	reset := a.inProject(func(ctx context.Context, project *memory.Project, _ []string) error {
		count, err := project.ResetLedger(ctx)
		if err != nil {
			return err
		}
		return a.report(map[string]int{"forgotten": count}, func() { a.done("Forgot %s about the code", plural(count, "fact")) })
	})
	cmd := &cobra.Command{
		Use:     "ledger",
		Short:   "Show or forget what a model has learned about the code",
		Example: "  remora ledger show\n  remora ledger reset",
		Args:    cobra.NoArgs,
		RunE:    show,
	}
	cmd.AddCommand(
		&cobra.Command{Use: "show", Short: "List the facts that still hold", Example: "  remora ledger show", Args: cobra.NoArgs, RunE: show},
		&cobra.Command{Use: "reset", Short: "Forget them all", Example: "  remora ledger reset", Args: cobra.NoArgs, RunE: reset})
	return cmd
}

func (a *app) showFacts(facts []memory.Fact) {
	if len(facts) == 0 {
		a.err.line("The ledger is empty. It holds a model's answers to `remora ask`, until the files behind them change.")
	}
	for _, fact := range facts {
		a.out.line(a.out.paint(cyan, flat(fact.ID)), a.out.paint(dim, day(fact.Time)), a.out.paint(bold, flat(fact.Question)))
		a.out.indented(fact.Text)
	}
}

func codeKnowledge(s memory.CodeStats) string {
	return fmt.Sprintf("%s in %s; %s in the ledger (%s tokens)", plural(s.Chunks, "chunk"), plural(s.Files, "file"), plural(s.Facts, "fact"), humanize.Comma(int64(s.LedgerTokens)))
}

func codeAnswers(s memory.CodeStats) string {
	return fmt.Sprintf("%s (%d by a model, for %s tokens; %d from the ledger)", plural(s.Questions, "question"), s.ByModel, humanize.Comma(int64(s.SpentTokens)), s.ByLedger)
}

func codeSavings(s memory.CodeStats) string {
	return fmt.Sprintf("about %s tokens of reading, if each answer spared the first file that it cites", humanize.Comma(int64(s.SavedTokens)))
}
