package cli

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/remora/remora/internal/disk"
	"github.com/remora/remora/internal/host/openclaw"
	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/state"
)

func (a *app) ingestCommand() *cobra.Command {
	var dir, file string
	var force, forget bool
	cmd := &cobra.Command{
		Use:   "ingest --dir FOLDER | --file FILE",
		Short: "Index Markdown and text files, and follow their changes",
		Long:  "Index the Markdown and text files of a folder, or one file, and follow their changes and removal from then on.\nThey stay where they are, and are never modified.",
		Example: `  remora ingest --dir ~/vault
  remora ingest --dir ~/.openclaw/workspace --container main
  remora ingest --dir ~/vault --forget`,
		RunE: a.thenUpload(func(ctx context.Context, project *memory.Project, args []string) error {
			paths := slices.DeleteFunc(append(args, dir, file), func(path string) bool { return path == "" })
			if len(paths) != 1 {
				return errors.New("name one folder with --dir, or one file with --file")
			}
			path := disk.ExpandHome(paths[0])
			if !forget {
				return a.runIngest(ctx, project, path, force)
			}
			if err := project.Unfollow(ctx, path); err != nil {
				return err
			}
			return a.report(map[string]string{"project": project.Name, "forgotten": path}, func() { a.done("%s no longer follows %s", project.Name, path) })
		}),
	}
	cmd.Flags().StringVar(&dir, "dir", "", "a `folder`, with those below it")
	cmd.Flags().StringVar(&file, "file", "", "one `file`")
	cmd.Flags().BoolVar(&force, "force", false, "read every file again, changed or not")
	cmd.Flags().BoolVar(&forget, "forget", false, "take it out of memory, and stop following it")
	return a.withNamespace(cmd)
}

func (a *app) runIngest(ctx context.Context, project *memory.Project, path string, force bool) error {
	progress := a.newProgress()
	result, err := project.Ingest(ctx, state.Followed{Path: path, Except: openclaw.CodeFolders(path)}, force, progress.of("Indexing"))
	if progress.clear(); err != nil {
		return err
	}
	for _, warning := range result.Warnings {
		a.err.warn(warning)
	}
	return a.report(result, func() {
		a.done("%s in %s: %d added, %d changed, %d removed", plural(result.Files, "document"), result.Project, result.Added, result.Changed, result.Removed)
	})
}

func (a *app) viewDocuments(ctx context.Context, projects []*memory.Project) error {
	documents, err := memory.Documents(ctx, projects)
	if err != nil {
		return err
	}
	return a.report(map[string]any{"notes": []memory.Note{}, "documents": documents}, func() {
		var rows [][]cell
		for _, d := range documents {
			rows = append(rows, []cell{{yellow, d.Project}, {dim, plural(d.Sections, "section")}, {"", d.Path}})
		}
		if a.out.table(rows); len(rows) == 0 {
			a.err.linef("No documents in %s yet. `remora ingest --dir FOLDER` adds some.", projects[0].Name)
		}
	})
}

func (a *app) showSection(hit memory.Hit) error {
	return a.report(map[string]any{"notes": []memory.Note{}, "documents": []memory.Hit{hit}}, func() {
		a.out.line(harmless(hit.Text) + "\n")
		var rows [][]cell
		for _, field := range [][2]string{{"id", hit.ID}, {"date", day(hit.Time)}, {"project", hit.Project}, {"under", strings.Join(hit.Headings, " › ")}, {"path", hit.Path}} {
			if field[1] != "" {
				rows = append(rows, []cell{{dim, field[0]}, {"", field[1]}, {}})
			}
		}
		a.out.table(rows)
	})
}
