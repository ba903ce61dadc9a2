package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/kballard/go-shellquote"
	"github.com/spf13/cobra"

	"github.com/remora/remora/internal/disk"
	"github.com/remora/remora/internal/ident"
	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/note"
)

func (a *app) editCommand() *cobra.Command {
	var change memory.Change
	var text string
	var pinned bool
	cmd := &cobra.Command{
		Use:   "edit ID",
		Short: "Change a note, in $VISUAL or $EDITOR or by flags",
		Example: `  remora edit 7kq2
  remora edit 7kq2 --content "The staging port is 6432"
  remora edit 7kq2 --pin           or --pin=false
  remora edit 3fh8 --restore`,
		Args:              cobra.MatchAll(needs("the note to edit"), cobra.MaximumNArgs(1)),
		ValidArgsFunction: a.completeNotes,
	}
	flags := cmd.Flags()
	flags.StringVar(&text, "content", "", "replace its `text`")
	flags.BoolVar(&pinned, "pin", false, "give it to every session at its start")
	flags.BoolVar(&change.Activate, "accept", false, "accept a note that is held for review")
	flags.BoolVar(&change.Activate, "restore", false, "bring back a superseded note")
	cmd.RunE = a.thenUpload(func(ctx context.Context, project *memory.Project, args []string) (err error) {
		if flags.Changed("content") {
			change.Text = &text
		}
		if flags.Changed("pin") {
			change.Pinned = &pinned
		}
		var n memory.Note
		if change == (memory.Change{}) {
			n, err = a.editNote(ctx, project, args[0])
		} else {
			n, err = project.Amend(ctx, args[0], change)
		}
		if err != nil {
			return err
		}
		if n.Problem != "" {
			a.err.warn(n.Problem)
		}
		return a.report(n, func() { a.done("Saved %s", n.ID) })
	})
	return cmd
}

// editNote has the editor work on a copy, so that what is typed is redacted before it reaches the store.
func (a *app) editNote(ctx context.Context, project *memory.Project, id string) (memory.Note, error) {
	found, err := project.Find(ctx, id)
	if err != nil {
		return memory.Note{}, err
	}
	n, err := found.AsNote()
	if err != nil {
		return n, err
	}
	before, err := disk.ReadText(n.Path, note.MaxFileBytes)
	if err != nil {
		return n, err
	}
	draft := filepath.Join(os.TempDir(), "remora-"+ident.Random(8)+".md")
	if err := disk.Write(draft, []byte(before)); err != nil {
		return n, err
	}
	if err := a.runEditor(draft); err != nil {
		return n, errors.Join(err, os.Remove(draft))
	}
	after, err := disk.ReadText(draft, note.MaxFileBytes)
	if err == nil && after != before {
		n, err = found.Project.Rewrite(ctx, n.Path, before, after)
	}
	if err != nil {
		return n, fmt.Errorf("%w; your edit is in %s", err, draft)
	}
	return n, os.Remove(draft)
}

func (a *app) runEditor(path string) error {
	fallback := "vi"
	if runtime.GOOS == "windows" {
		fallback = "notepad"
	}
	editor := cmp.Or(strings.TrimSpace(os.Getenv("VISUAL")), strings.TrimSpace(os.Getenv("EDITOR")), fallback)
	words, err := shellquote.Split(filepath.ToSlash(editor))
	if disk.Exists(editor) {
		words, err = []string{editor}, nil // a path with spaces, not quoted
	}
	if err == nil {
		cmd := exec.Command(words[0], append(words[1:], path)...)
		cmd.Stdin, cmd.Stdout, cmd.Stderr = a.in, a.out.w, a.err.w
		err = cmd.Run()
	}
	if err != nil {
		return fmt.Errorf("the editor %q failed, so nothing changed: %w; set $EDITOR", editor, err)
	}
	return nil
}
