package memory

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize/english"

	"github.com/remora/remora/internal/analyze"
	"github.com/remora/remora/internal/capture"
	"github.com/remora/remora/internal/catalog"
	"github.com/remora/remora/internal/disk"
	"github.com/remora/remora/internal/index"
	"github.com/remora/remora/internal/inject"
	"github.com/remora/remora/internal/note"
)

// DocumentHit is what only a section of a document has.
type DocumentHit struct {
	Title    string   `json:"title"`
	Headings []string `json:"headings"`
}

func sectionHit(hit Hit, r catalog.Record) Hit {
	hit.Type, hit.Time, hit.Path = "document", r.Section.Document.Time, r.Path
	hit.DocumentHit = &DocumentHit{Title: r.Section.Document.Title, Headings: append([]string{}, r.Section.Headings...)}
	return hit
}

// Document is one ingested file.
type Document struct {
	Path     string `json:"path"`
	Project  string `json:"project"`
	Sections int    `json:"sections"`
}

// Documents lists the files of projects that hold any text, by path.
func Documents(ctx context.Context, projects []*Project) ([]Document, error) {
	all := []Document{}
	for _, p := range projects {
		var files []index.File
		if err := p.read(ctx, func() (err error) {
			files, err = p.catalog.Documents()
			return err
		}); err != nil {
			return nil, err
		}
		for _, file := range files {
			all = append(all, Document{file.Path, p.Name, catalog.SectionsOf(file)})
		}
	}
	slices.SortStableFunc(all, func(a, b Document) int { return strings.Compare(a.Path, b.Path) })
	return all, nil
}

// AsHit returns what was found as a search would show it.
func (f Found) AsHit() Hit { return f.Project.hit(f.Record) }

// renderSection fits a section into limit characters, behind the names that say what it is about.
func renderSection(section *catalog.Section, limit int, relevance func(string) float64) string {
	var names []string
	if !section.Document.Daily {
		names = append(names, section.Document.Title)
	}
	if last := len(section.Headings) - 1; last >= 0 {
		own := section.Headings[last]
		_, subject, _ := strings.Cut(own, ": ")
		// A title that was cut from the text below it adds nothing.
		if !strings.Contains(section.Body, strings.TrimSuffix(own, "…")) && (subject == "" || !strings.Contains(section.Body, strings.TrimSuffix(subject, "…"))) {
			names = slices.Compact(append(names, own))
		}
	}
	label := ""
	if len(names) > 0 {
		label = analyze.Clip(strings.Join(names, " › "), limit/3) + ": "
	}
	return label + inject.Cut(section.Body, limit-len([]rune(label)), relevance)
}

// offerSection injects a section that matches well, unless there is something against it.
func (r *recaller) offerSection(m match, claims []claim) error {
	why, err := r.against(m.Record, claims)
	if why == "" && r.shown(m.Record) {
		why = "already shown"
	}
	if why != "" {
		r.reject(m, why)
	} else {
		r.inject(m, renderSection(m.Record.Section, r.store.Config.Recall.MaxChars, r.query.Relevance), m.Record)
	}
	return err
}

// against says why a section is out of date, or "". Remora cannot edit a document, so
// a daily log keeps the words of notes that are long gone. The marks must be loaded.
func (p *Project) against(section catalog.Record, claims []claim) (string, error) {
	for _, sentence := range append(analyze.Sentences(section.Section.Body), section.Section.Body) {
		digest := catalog.Digest(sentence)
		if p.store.marks.BuriedSince(digest, time.Unix(section.Time, 0)) {
			return "it repeats a deleted note", nil
		}
		items, err := p.catalog.Labelled(index.Notes, catalog.DigestLabel(digest))
		if err != nil {
			return "", err
		}
		if notes := p.catalog.LoadAll(items); len(notes) > 0 && !slices.ContainsFunc(notes, func(n catalog.Record) bool { return n.Note.Status == note.Active }) {
			return "it repeats a superseded note", nil
		}
	}
	for _, c := range claims {
		newer := c.from.Time > section.Time || c.from.Time == section.Time && (c.from.Note != nil || c.from.Path == section.Path && c.from.Doc > section.Doc)
		if newer && c.bearingOn(section.Section.Body) == capture.Replaces {
			return "overtaken by " + c.from.ID, nil
		}
	}
	return "", nil
}

func errInDocument(found Found) error {
	return fmt.Errorf("%s is part of %s, and Remora never changes a document; edit that file, or use `remora ingest --forget`", found.ID, found.Path)
}

func (p *Project) checkDocuments(ctx context.Context) (findings []Finding) {
	const shown = 10
	_ = p.read(ctx, func() error { // checkIndex reports a broken index
		findings = nil
		sources, err := p.documentSources()
		if err != nil {
			return err
		}
		for _, source := range sources {
			if !disk.Exists(source.Path) {
				findings = append(findings, Finding{"documents", Warning, source.Path + " is gone", "put it back, or run `remora ingest --forget` on it"})
				continue
			}
			files, err := p.catalog.Index().CountFiles(source.Path)
			if err != nil {
				return err
			}
			findings = append(findings, Finding{"documents", Fine, english.Plural(files, "file", "") + " from " + source.Path, ""})
			unreadable, err := p.catalog.Unreadable(source)
			if err != nil {
				return err
			}
			for _, cause := range unreadable[:min(shown, len(unreadable))] {
				findings = append(findings, Finding{"documents", Warning, cause.Error(), "it is left out until it can be read"})
			}
		}
		return nil
	})
	return findings
}
