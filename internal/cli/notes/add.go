package notes

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/store"
	"github.com/remora/remora/internal/store/edit"
	"github.com/remora/remora/internal/system/disk"
	"github.com/remora/remora/internal/text/reason"
)

func (a commands) addCommand() *cobra.Command {
	var draft memory.Note
	var global, team bool
	cmd := &cobra.Command{
		Use:   "add [TEXT]",
		Short: "Keep a note",
		Long:  "Keep one fact, decision, convention or preference. With no text, it is read from stdin.\nThe same text twice is one note.",
		Example: `  remora add "The orders database is PostgreSQL 16" --tag database
  remora add --global --pin "Answer in Chinese; write comments in English"
  remora add "The staging port is 6432" --supersedes 3fh8
  remora add "Regenerate after any change here" --file db/schema.sql
  remora add "Use pnpm here" --command "npm install" --enforce`,
		RunE: a.ThenUpload(func(ctx context.Context, project store.Project, args []string) (err error) {
			if draft.Text, err = a.textOf(args, draft.Text); err != nil {
				return err
			}
			for i, file := range draft.Files {
				draft.Files[i] = project.Relative(".", file)
				if !disk.Exists(file) {
					a.Err.Warn(file + " does not exist, so the note is stale from the start")
				}
			}
			if draft.Enforce {
				draft.Kind = cmp.Or(draft.Kind, memory.Convention) // so that agents hear of it before they are stopped
			}
			scope := memory.Personal
			if global {
				scope = memory.Global
			} else if team {
				scope = memory.Team
			}
			added, err := edit.Add(ctx, a.App.Store, project, scope, draft, reason.ByHand)
			if err != nil {
				return err
			}
			return a.Report(added, func() {
				switch {
				case !added.Fresh:
					a.Done("Known already as %s", added.ID)
				case added.Status == memory.Review:
					a.Done("Held %s for review, as it has one of privacy.words", added.ID)
				case team:
					a.Done("Kept %s; commit %s", added.ID, project.Relative(".", added.Path))
				default:
					a.Done("Kept %s", added.ID)
				}
			})
		}),
	}
	flags := cmd.Flags()
	flags.StringVar(&draft.Text, "content", "", "the note's `text`")
	flags.BoolVar(&draft.Pinned, "pin", false, "give it to every session at its start")
	flags.StringSliceVar(&draft.Tags, "tag", nil, "a `tag`; may be repeated")
	flags.StringVar(&draft.Kind, "kind", "", "its `kind`, such as fact, decision, convention or preference")
	flags.BoolVar(&global, "global", false, "apply it to every project")
	flags.BoolVar(&team, "team", false, "keep it in the repository, for the team")
	cmd.MarkFlagsMutuallyExclusive("global", "team")
	flags.StringSliceVar(&draft.Supersedes, "supersedes", nil, "retire the note with this `id`")
	flags.StringArrayVar(&draft.Files, "file", nil, "a `path` that it is about; it is recalled when an agent opens that file")
	flags.StringArrayVar(&draft.Commands, "command", nil, "a `pattern` of shell commands that it is about; it is recalled when an agent runs one")
	flags.BoolVar(&draft.Enforce, "enforce", false, "refuse those commands, with the note as the reason")
	return a.WithNamespace(cmd)
}

func (a commands) textOf(args []string, flag string) (string, error) {
	if len(args) > 0 && flag != "" {
		return "", errors.New("the text is given twice; put it in quotes, after --content or by itself")
	}
	if text := strings.Join(args, " ") + flag; text != "" && text != "-" {
		return text, nil
	}
	if a.Interactive() {
		a.Err.Line("Type the note, then Ctrl-D:")
	}
	text, err := disk.Text(a.In, memory.MaxNoteBytes)
	if err != nil {
		return "", fmt.Errorf("read the note: %w", err)
	}
	return text, nil
}
