package ask

import (
	"context"
	"crypto/rand"
	"fmt"
	"os"

	"github.com/cli/browser"
	"github.com/spf13/cobra"

	"github.com/remora/remora/internal/system/loopback"
	"github.com/remora/remora/internal/web"
)

const defaultServeAddress = "127.0.0.1:7366"

func (a commands) serveCommand() *cobra.Command {
	var address string
	var unit, open bool
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Serve the web page, and MCP over HTTP, for all projects",
		Long:  "Run one server for all projects, on loopback. The first line of output is its URL, token included.\nOpen that in a browser, or add /mcp, /health or /stats to it.",
		Example: `  remora serve --open
  remora serve --listen 127.0.0.1:0
  remora serve --systemd > ~/.config/systemd/user/remora.service`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if unit {
				return a.printUnit(cmd.Context(), address)
			}
			return a.serve(cmd.Context(), address, open)
		},
	}
	cmd.Flags().StringVar(&address, "listen", defaultServeAddress, "the loopback `address` to listen on")
	cmd.Flags().BoolVar(&open, "open", false, "open the page in the default browser")
	cmd.Flags().BoolVar(&unit, "systemd", false, "print a systemd user unit that runs this, and exit")
	cmd.MarkFlagsMutuallyExclusive("open", "systemd")
	return cmd
}

func (a commands) serveToken(ctx context.Context) (string, error) {
	remora, err := a.Open()
	if err != nil {
		return "", err
	}
	return loopback.Token(ctx, remora.State().Path("serve.token"))
}

func (a commands) serve(ctx context.Context, address string, open bool) error {
	token, err := a.serveToken(ctx)
	if err != nil {
		return err
	}
	tools, err := a.mcpServer()
	if err != nil {
		return err
	}
	project, err := a.OpenProject(ctx)
	if err != nil {
		return err
	}
	listener, err := loopback.Listen(address)
	if err != nil {
		return err
	}
	a.Out.Line(loopback.URL(listener, token))
	server := web.Server{App: tools.App, Token: token, Version: a.Version, Project: project.Name,
		MCP: tools.Handler(), Load: func() any { return tools.Queue.Load() }}
	if open {
		server.Ticket = rand.Text()
		go a.browse(loopback.URL(listener, server.Ticket)) // some openers return only when the browser is closed
	}
	return loopback.Serve(ctx, listener, server.Handler())
}

func (a commands) browse(url string) {
	browser.Stdout = os.Stderr
	if err := browser.OpenURL(url); err != nil {
		a.Err.Warn(fmt.Sprintf("could not start a browser: %v; open the URL yourself", err))
	}
}

func (a commands) printUnit(ctx context.Context, address string) error {
	token, err := a.serveToken(ctx)
	if err != nil {
		return err
	}
	m, err := a.Machine()
	if err == nil {
		err = m.Settle()
	}
	if err != nil {
		return err
	}
	fmt.Fprint(a.Out, systemdUnit(m.Args("serve", "--listen", address)))
	a.Err.Linef("Once it runs, MCP is at http://%s/%s/mcp", address, token)
	return nil
}
