package command

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	xterm "golang.org/x/term"

	"github.com/remora/remora/internal/cli/term"
)

// Interactive reports whether a person is typing the input.
func (a *Env) Interactive() bool {
	file, ok := a.In.(*os.File)
	return ok && xterm.IsTerminal(int(file.Fd()))
}

// Confirm asks a person at a terminal. A script is taken to mean what it says.
func (a *Env) Confirm(ctx context.Context, question string) bool {
	return !a.Interactive() || a.JSON || IsYes(a.Ask(ctx, question+" [y/N]"))
}

// Ask returns a person's answer, in lower case. It is empty if none came.
func (a *Env) Ask(ctx context.Context, question string) string {
	answer, _ := a.Answer(ctx, question)
	return answer
}

// Answer is Ask where Enter alone means something. Ctrl-C and Ctrl-D give an error.
func (a *Env) Answer(ctx context.Context, question string) (string, error) {
	fmt.Fprint(a.Err, term.Harmless(question)+" ")
	line, err := term.Await(ctx, func() (string, error) { return bufio.NewReader(a.In).ReadString('\n') })
	return strings.ToLower(strings.TrimSpace(line)), err
}

// IsYes reports whether an answer agrees.
func IsYes(answer string) bool { return slices.Contains([]string{"y", "yes", "是"}, answer) }
