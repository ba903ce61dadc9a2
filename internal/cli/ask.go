package cli

import (
	"context"
	"strings"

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
