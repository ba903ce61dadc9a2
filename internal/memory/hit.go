package memory

import (
	"math"
	"time"

	"github.com/remora/remora/internal/catalog"
	"github.com/remora/remora/internal/index"
	"github.com/remora/remora/internal/inject"
	"github.com/remora/remora/internal/rank"
)

// Hit is something that was found.
type Hit struct {
	// Type is note, turn, document, code or remote.
	Type    string    `json:"type"`
	ID      string    `json:"id"`
	Score   float64   `json:"score"`
	Text    string    `json:"text"`
	Project string    `json:"project"`
	Time    time.Time `json:"time,omitzero"`
	Path    string    `json:"path,omitempty"`
	Files   []string  `json:"files,omitempty"`

	*NoteHit
	*TurnHit
	*DocumentHit
	*CodeHit
	Explain *Explanation `json:"explain,omitempty"`

	excerpt func() string
}

// Excerpt returns the few sentences of the hit that bear most on the query.
func (h Hit) Excerpt() string { return h.excerpt() }

// NoteHit is what only a note has.
type NoteHit struct {
	Kind   string   `json:"kind"`
	Scope  Scope    `json:"scope"`
	Tags   []string `json:"tags"`
	Pinned bool     `json:"pinned"`
	Stale  bool     `json:"stale"`
}

// TurnHit is what only a turn has.
type TurnHit struct {
	Host     string   `json:"host,omitempty"`
	Session  string   `json:"session"`
	Turn     string   `json:"turn"`
	Role     string   `json:"role"`
	Speaker  string   `json:"speaker,omitempty"`
	Commands []string `json:"commands,omitempty"`
}

// Explanation says how a hit was scored and, in a recall, why it was left out.
type Explanation struct {
	Score    rank.Parts    `json:"score"`
	Evidence rank.Evidence `json:"evidence"`
	Rejected string        `json:"rejected,omitempty"`
}

const excerptChars = 240

// scored is hit for something that a query found.
func (p *Project) scored(q *rank.Query, m match) Hit {
	hit := p.hit(m.Record)
	hit.Score = math.Round(m.Score*1000) / 1000
	hit.excerpt = func() string { return inject.Cut(said(m.Record), excerptChars, q.Relevance) }
	return hit
}

func (p *Project) hit(r catalog.Record) Hit {
	hit := Hit{ID: r.ID, Text: r.Text, Project: p.Name, excerpt: func() string { return inject.Cut(said(r), excerptChars, nil) }}
	if r.Note != nil {
		n := p.place(*r.Note)
		hit.Type, hit.Project, hit.Time, hit.Path, hit.Files = "note", n.Project, n.Created, n.Path, n.Files
		hit.NoteHit = &NoteHit{Kind: n.Kind, Scope: n.Scope, Tags: n.Tags, Pinned: n.Pinned, Stale: n.Stale}
		return hit
	}
	if r.Section != nil {
		return sectionHit(hit, r)
	}
	t := r.Turn
	hit.Type, hit.Time, hit.Files = "turn", t.Time, t.Files
	hit.TurnHit = &TurnHit{Host: t.Host, Session: t.Session, Turn: t.ID, Role: string(t.Role), Speaker: t.Speaker, Commands: t.Commands}
	return hit
}

func (p *Project) hits(items []index.Item) []Hit {
	hits := []Hit{}
	for _, record := range p.catalog.LoadAll(items) {
		hits = append(hits, p.hit(record))
	}
	return hits
}
