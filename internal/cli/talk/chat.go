package talk

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/peterh/liner"
	"github.com/spf13/cobra"

	"github.com/remora/remora/internal/chat"
	"github.com/remora/remora/internal/cli/term"
	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/recall/browse"
	"github.com/remora/remora/internal/recall/search"
	"github.com/remora/remora/internal/store"
	"github.com/remora/remora/internal/store/edit"
	"github.com/remora/remora/internal/system/disk"
	"github.com/remora/remora/internal/text/reason"
)

const chatHelp = `/memory [WORDS]  list the notes, or search notes and history
/add TEXT        keep a note
/delete ID...    erase notes or turns, from this conversation too
/new             begin a new conversation
/quit            leave; so does Ctrl-D. Ctrl-C stops a reply.
End a line with \ to go on in the next.`

func (a commands) chatCommand() *cobra.Command {
	var options talkOptions
	var resume bool
	cmd := &cobra.Command{
		Use:     "chat [--resume [SESSION]]",
		Short:   "Talk to a model, with memory",
		Long:    "Talk to a model, with recall before and capture after each turn. From a pipe, each line is a prompt.\n\n" + chatHelp,
		Example: "  remora chat\n  remora chat --resume\n  remora chat --system \"Answer in one line\"\n  remora chat --provider openai --model qwen3 --window 8000",
		Args: func(cmd *cobra.Command, args []string) error {
			if resume {
				return cobra.MaximumNArgs(1)(cmd, args)
			}
			return cobra.NoArgs(cmd, args)
		},
		RunE: a.InProject(func(ctx context.Context, project store.Project, args []string) error {
			conversation, err := a.newChat("chat", options)
			if err != nil {
				return err
			}
			c := chatter{a, conversation, project}
			if conversation.Recap = !resume; resume {
				if err := c.resume(ctx, strings.Join(args, "")); err != nil {
					return err
				}
			}
			defer conversation.Close(context.WithoutCancel(ctx))
			if a.Interactive() && a.Out.Width > 0 {
				return c.fromTerminal(ctx)
			}
			return c.fromPipe(ctx)
		}),
	}
	options.bind(cmd.Flags())
	cmd.Flags().BoolVar(&resume, "resume", false, "go on with the last chat here, or with the session that is named")
	return cmd
}

type chatter struct {
	commands
	conversation *chat.Chat
	project      store.Project
}

func (c chatter) resume(ctx context.Context, session string) error {
	if err := c.App.Intake().ReceiveAll(ctx); err != nil {
		return err
	}
	if session == "" {
		latest, err := browse.Sessions(ctx, c.App.Store, []store.Project{c.project}, browse.SessionFilter{Host: chat.Host}, 1)
		if err != nil {
			return err
		}
		if len(latest) == 0 {
			return fmt.Errorf("there is no chat to resume in %s; `remora sessions` lists the conversations that can be named", c.Title(c.project.Name))
		}
		session = latest[0].ID
	}
	turns, err := browse.Conversation(ctx, c.App.Store, c.project, session)
	if err != nil {
		return err
	}
	if len(turns) > 0 && turns[0].Project != c.project.Name {
		return fmt.Errorf("that conversation is in %s; go to its folder, or add --project", c.Title(turns[0].Project))
	}
	c.Err.Linef("Resuming %s, after %s.", term.Session(session), term.Plural(c.conversation.Resume(turns), "exchange"))
	return nil
}

// fromPipe stops at the first error, since later prompts build on earlier answers.
func (c chatter) fromPipe(ctx context.Context) error {
	lines := bufio.NewScanner(disk.Decode(c.In))
	lines.Buffer(nil, chat.MaxPromptBytes)
	for {
		line, err := term.Await(ctx, func() (string, error) {
			switch {
			case lines.Scan():
				return lines.Text(), nil
			case errors.Is(lines.Err(), bufio.ErrTooLong):
				return "", fmt.Errorf("a prompt has at most %d MiB, and this line has more", chat.MaxPromptBytes>>20)
			case lines.Err() != nil:
				return "", fmt.Errorf("read a prompt: %w", lines.Err())
			}
			return "", io.EOF
		})
		if err == nil {
			err = c.handle(ctx, line)
		}
		if err == io.EOF { //nolint:errorlint // A connection that drops wraps it, and is no goodbye.
			return nil
		}
		if err != nil {
			return err
		}
	}
}

func (c chatter) fromTerminal(ctx context.Context) error {
	// Here an interrupt ends a reply, not the program.
	ctx, stop := signal.NotifyContext(context.WithoutCancel(ctx), syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	signal.Notify(make(chan os.Signal, 1), os.Interrupt)
	editor := liner.NewLiner()
	defer editor.Close()
	editor.SetCtrlCAborts(true)
	editor.SetMultiLineMode(true)
	c.Err.Linef("Talking to %s about %s. /help lists commands.", c.conversation.Model.Name, c.Title(c.project.Name))
	for {
		line, err := term.Await(ctx, func() (string, error) { return readPrompt(editor) })
		switch {
		case errors.Is(err, liner.ErrPromptAborted):
			continue
		case errors.Is(err, io.EOF):
			c.Out.Line()
			return nil
		case err != nil:
			return err
		}
		turn, done := signal.NotifyContext(ctx, os.Interrupt)
		err = c.handle(turn, line)
		if done(); err == io.EOF { //nolint:errorlint // As above.
			return nil
		}
		if err != nil {
			c.Err.Warn(err.Error())
		}
		c.Out.Line()
	}
}

func readPrompt(editor *liner.State) (text string, err error) {
	for sign := "> "; ; sign = "  " {
		line, err := editor.Prompt(sign)
		if err != nil {
			return "", err
		}
		if line != "" {
			editor.AppendHistory(line)
		}
		line, more := strings.CutSuffix(line, `\`)
		if text += line + "\n"; !more {
			return text, nil
		}
	}
}

// handle runs a command or sends a prompt. io.EOF asks to leave.
func (c chatter) handle(ctx context.Context, line string) error {
	words := strings.Fields(line)
	if len(words) == 0 {
		return nil
	}
	line = strings.TrimSpace(line)
	rest := strings.TrimSpace(strings.TrimPrefix(line, words[0]))
	switch command := strings.ToLower(words[0]); command {
	case "/quit", "/exit":
		return io.EOF
	case "/help":
		c.Out.Line(chatHelp)
	case "/new":
		c.conversation.Close(ctx)
	case "/memory":
		return c.show(ctx, rest)
	case "/add":
		added, err := edit.Add(ctx, c.App.Store, c.project, memory.Personal, memory.Note{Text: rest}, reason.ByHand)
		if err != nil {
			return err
		}
		c.Done("Kept %s", added.ID)
	case "/delete":
		return c.erase(ctx, words[1:])
	default:
		// A prompt may open with a path, but one word alone is a mistyped command.
		if len(words) == 1 && strings.LastIndex(command, "/") == 0 {
			return fmt.Errorf("there is no command %s; /help lists them", command)
		}
		return c.say(ctx, c.conversation, line)
	}
	return nil
}

func (c chatter) show(ctx context.Context, query string) error {
	projects := []store.Project{c.project}
	if query == "" {
		return c.ViewAll(projects, false)
	}
	shelves, _ := search.Shelves(nil) // only a name can be wrong
	results, err := c.App.Searcher().Search(ctx, projects, search.Request{Query: query, Shelves: shelves, Limit: 10, Now: c.App.Now()})
	if err == nil {
		c.ShowResults(results, projects)
	}
	return err
}

func (c chatter) erase(ctx context.Context, ids []string) error {
	if len(ids) == 0 {
		return errors.New("name a note or turn by its id; /memory lists them")
	}
	erased, err := edit.Delete(ctx, c.App.Store, c.project, ids, nil)
	if err == nil {
		c.conversation.Forget(erased)
		c.Done("Erased %s and %s", term.Plural(len(erased.Notes), "note"), term.Plural(len(erased.Turns), "turn"))
	}
	return err
}
