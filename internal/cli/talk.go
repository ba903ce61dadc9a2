package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/remora/remora/internal/chat"
	"github.com/remora/remora/internal/config"
	"github.com/remora/remora/internal/disk"
	"github.com/remora/remora/internal/llm"
	"github.com/remora/remora/internal/memory"
)

// talkOptions are the flags of run and chat.
type talkOptions struct {
	model  config.Model
	window int
}

func (o *talkOptions) bind(flags *pflag.FlagSet) {
	flags.StringVar(&o.model.Provider, "provider", "", "the `provider`: anthropic, openai or claude-cli (default model.provider)")
	flags.StringVar(&o.model.Name, "model", "", "the model's `name` (default model.name)")
	flags.IntVar(&o.window, "window", 32_000, "the most `tokens` of conversation and reply in one call")
}

func (a *app) newChat(purpose string, options talkOptions) (*chat.Chat, error) {
	const narrowest = 1000
	if options.window < narrowest {
		return nil, fmt.Errorf("--window must be at least %d, not %d", narrowest, options.window)
	}
	model, err := a.store.UsersModel(purpose, options.model)
	place := a.place()
	place.Hurry = true
	return &chat.Chat{Place: place, Model: model, Window: options.window, Warn: a.err.warn,
		Notice: func(text string) { a.err.line(a.err.paint(dim, flat(text))) }}, err
}

func (a *app) runCommand() *cobra.Command {
	var options talkOptions
	cmd := &cobra.Command{
		Use:     "run QUESTION",
		Short:   "Ask a model one question, with memory",
		Long:    "Ask a model one question, with what is remembered about it, and keep the exchange.\nWith no question, it is read from stdin.",
		Example: "  remora run \"how do we deploy?\"\n  remora run --provider openai --model gpt-4o-mini < question.txt",
		RunE: a.inProject(func(ctx context.Context, _ *memory.Project, args []string) error {
			conversation, err := a.newChat("run", options)
			if err != nil {
				return err
			}
			question := strings.Join(args, " ")
			if len(args) == 0 && !a.interactive() || question == "-" {
				if question, err = disk.Text(a.in, chat.MaxPromptBytes); err != nil {
					return fmt.Errorf("read the question: %w", err)
				}
			}
			if question = strings.TrimSpace(question); question == "" {
				return errors.New("ask a question; see `remora run --help`")
			}
			defer conversation.Close(context.WithoutCancel(ctx))
			return a.say(ctx, conversation, question)
		}),
	}
	options.bind(cmd.Flags())
	return cmd
}

// say prints the answer to a prompt as it arrives.
func (a *app) say(ctx context.Context, conversation *chat.Chat, prompt string) error {
	response, err := conversation.Say(ctx, prompt, func(text string) {
		if !a.json {
			fmt.Fprint(a.out, harmless(text))
		}
	})
	if !a.json && response.Text != "" && !strings.HasSuffix(response.Text, "\n") {
		a.out.line()
	}
	switch {
	case errors.Is(err, context.Canceled) || err != nil && ctx.Err() != nil:
		return errStopped
	case errors.Is(err, llm.ErrTooLong):
		return fmt.Errorf("%w; shorten the prompt, or choose a model with a larger window", err)
	case err != nil:
		return err
	case response.Whole() != nil:
		a.err.warn(response.Whole().Error())
	}
	return a.report(map[string]any{"answer": response.Text, "stop": response.Stop, "usage": response.Usage}, func() {})
}

var errStopped = errors.New("the reply was stopped")
