package talk

import (
	"context"
	"runtime/debug"
	"sync"

	"github.com/spf13/cobra"

	"github.com/remora/remora/internal/app"
	"github.com/remora/remora/internal/host/all"
	"github.com/remora/remora/internal/proxy"
	"github.com/remora/remora/internal/store"
	"github.com/remora/remora/internal/system/loopback"
)

func (a commands) proxyCommand() *cobra.Command {
	var address string
	options := proxy.Options{Callers: all.Callers()}
	cmd := &cobra.Command{
		Use:   "proxy",
		Short: "Give memory to any program that calls a model",
		Long: "Stand between a program and its model, for the current project: add memory to prompts and keep what is said.\n" +
			"It speaks Anthropic Messages and OpenAI Chat Completions and Responses. The first line of output is the base URL.",
		Example: "  remora proxy\n  remora proxy --upstream http://localhost:11434 --listen 7500",
		Args:    cobra.NoArgs,
		RunE: a.InProject(func(ctx context.Context, project store.Project, _ []string) error {
			options.Place = a.place()
			handler, err := proxy.New(project.Name, options)
			if err != nil {
				return err
			}
			token, err := loopback.Token(ctx, a.App.State().Path("proxy-token"))
			if err != nil {
				return err
			}
			listener, err := loopback.Listen(address)
			if err != nil {
				return err
			}
			url := loopback.URL(listener, token)
			a.Out.Line(url)
			if a.Err.Width > 0 { // a log file should not get the token
				a.Err.Linef("Remembering for %s. Point a program here with one of:\n  ANTHROPIC_BASE_URL=%s\n  OPENAI_BASE_URL=%[2]s/v1", a.Title(project.Name), url)
			}

			// So small a heap would otherwise be collected during nearly every request.
			debug.SetGCPercent(400)
			debug.SetMemoryLimit(128 << 20)

			// Tending outlasts the requests that are under way when the server is told to stop.
			serving, done := context.WithCancel(context.WithoutCancel(ctx))
			var tending sync.WaitGroup
			tending.Go(func() { handler.Tend(serving) })
			defer tending.Wait()
			defer done()
			return loopback.Serve(ctx, listener, loopback.Protect(token, handler))
		}),
	}
	cmd.Flags().StringVar(&address, "listen", "127.0.0.1:7438", "the loopback `address` to serve on; port 0 picks a free one")
	cmd.Flags().StringVar(&options.Upstream, "upstream", "", "the `URL` of the model's server (default Anthropic's or OpenAI's, as the request suits)")
	return cmd
}

// place is the current project, for a server that opens it again and again. The store must be open.
func (a commands) place() app.Place {
	return app.Place{Options: a.App.Options, Project: a.ProjectName, Dir: "."}
}
