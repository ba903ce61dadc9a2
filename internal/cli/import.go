package cli

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"

	"github.com/remora/remora/internal/memory"
)

func (a *app) importCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "import PATH...",
		Short: "Read transcripts, exports or a claude-mem database",
		Long: `Read files or folders. Each file is recognised by its content: an export, a transcript of Claude Code, Codex,
Gemini CLI, Cursor or OpenClaw, a plain transcript, or a claude-mem database. Importing again adds only what is new.
Turns go to --project, else to the project of the folder that the conversation was held in, else to this one.`,
		Example: "  remora import ~/.claude/projects\n  remora import backup.md\n  remora import --project shop chat.jsonl",
		Args:    needs("a file or folder to import"),
		RunE: a.inProject(func(ctx context.Context, project *memory.Project, paths []string) error {
			tally, err := a.runImport(ctx, memory.Import{Into: project, Only: a.project != ""}, paths, "Importing")
			if err != nil && tally.Files == 0 {
				return err
			}
			return errors.Join(err, a.report(tally, func() { a.done("%s", describeImport(tally)) }))
		}),
	}
}

func (a *app) runImport(ctx context.Context, im memory.Import, paths []string, work string) (memory.Imported, error) {
	progress := a.newProgress()
	im.Progress = progress.of(work)
	tally, err := im.Run(ctx, paths)
	progress.clear()
	const shown = 5
	for _, warning := range tally.Warnings[:min(shown, len(tally.Warnings))] {
		a.err.warn(warning)
	}
	return tally, err
}

func describeImport(t memory.Imported) string {
	text := fmt.Sprintf("%s and %s from %s", plural(t.Turns, "new turn"), plural(t.Notes, "new note"), plural(t.Files, "file"))
	if names := slices.Sorted(maps.Keys(t.Projects)); len(names) > 3 {
		text += ", in " + plural(len(names), "project")
	} else if len(names) > 0 {
		text += ", in " + strings.Join(names, ", ")
	}
	var skipped []string
	for _, s := range []struct {
		count int
		what  string
	}{{t.SkippedFiles, "other file"}, {t.SkippedLines, "unreadable line"}, {t.Known, "known or deleted item"}} {
		if s.count > 0 {
			skipped = append(skipped, plural(s.count, s.what))
		}
	}
	if len(skipped) > 0 {
		text += "; skipped " + english.WordSeries(skipped, "and")
	}
	return text
}
