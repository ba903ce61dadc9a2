package notes

import (
	"context"
	"strings"

	"github.com/remora/remora/internal/cli/term"
	"github.com/remora/remora/internal/recall"
	"github.com/remora/remora/internal/recall/browse"
	"github.com/remora/remora/internal/store"
)

func (a commands) viewDocuments(ctx context.Context, projects []store.Project) error {
	documents, err := browse.Documents(ctx, a.App.Store, projects)
	if err != nil {
		return err
	}
	return a.Report(map[string]any{"notes": []store.Note{}, "documents": documents}, func() {
		var rows [][]term.Cell
		for _, d := range documents {
			rows = append(rows, []term.Cell{term.Yellow.Cell(a.Title(d.Project)), term.Dim.Cell(term.Plural(d.Sections, "section")), term.Plain(d.Path)})
		}
		a.Out.Table(rows)
		if len(rows) == 0 {
			a.Nothing("No documents", projects, "`remora ingest --dir FOLDER` adds some.")
		}
	})
}

func (a commands) showSection(hit recall.Hit) error {
	return a.Report(map[string]any{"notes": []store.Note{}, "documents": []recall.Hit{hit}}, func() {
		a.Out.Line(term.Harmless(hit.Text) + "\n")
		a.Out.Fields([][2]string{{"id", hit.ID}, {"date", term.Day(hit.Time)}, {"project", a.Title(hit.Project)}, {"under", strings.Join(hit.Headings, " › ")}, {"path", hit.Path}})
	})
}
