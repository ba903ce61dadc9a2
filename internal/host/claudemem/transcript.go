// Package claudemem reads the database of claude-mem, so that its users keep what it remembered.
package claudemem

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/remora/remora/internal/host"
	"github.com/remora/remora/internal/host/claude"
	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/system/disk"
	"github.com/remora/remora/internal/system/settings"
	"github.com/remora/remora/internal/transcript"
)

const (
	name     = "claude-mem"
	sessions = "sdk_sessions"
)

// Host describes claude-mem, which is only imported from.
func Host() host.Host {
	return host.Host{Title: name, Transcripts: transcripts(), TranscriptPaths: transcriptPaths}
}

// transcripts is the format of claude-mem's database. Its prompts become the person's turns, and its
// observations and summaries the assistant's.
func transcripts() transcript.Format {
	return transcript.Database{Name: name, Tables: []string{sessions, "observations"}, Read: readDatabase}
}

// transcriptPaths returns claude-mem's database, if it exists.
func transcriptPaths(env host.Env) []string {
	const key = "CLAUDE_MEM_DATA_DIR"
	usual := filepath.Join(env.Home, ".claude-mem")
	own := settings.JSON{Path: filepath.Join(usual, "settings.json")}.Read()
	dir := cmp.Or(env.Getenv(key), own.Get("env."+key).Str, own.Get(key).Str, usual)
	return transcript.Existing(filepath.Join(disk.ExpandHome(dir), "claude-mem.db"))
}

// A kind is a table whose rows become turns.
type kind struct {
	name, table string
	// link is the column that it shares with the sessions, under its present name and its older one.
	link    []string
	columns []string
}

func kinds() []kind {
	byHost, byMemory := []string{"content_session_id", "claude_session_id"}, []string{"memory_session_id", "sdk_session_id"}
	return []kind{
		{"prompt", "user_prompts", byHost, []string{"prompt_text"}},
		{"observation", "observations", byMemory, []string{"title", "subtitle", "narrative", "text", "facts", "files_modified", "files_read"}},
		{"summary", "session_summaries", byMemory, []string{
			"request", "investigated", "learned", "completed", "next_steps", "notes", "files_edited", "files_read"}},
	}
}

func readDatabase(c *transcript.Conversation, db *transcript.DB) error {
	var selects []string
	for rank, k := range kinds() {
		if !db.Has(k.table) {
			continue
		}
		done, err := db.ReadUpTo(k.table, db.Column(k.table, "created_at"))
		if err != nil {
			return err
		}
		selects = append(selects, k.query(db, rank, done))
	}
	var session, created, project string
	var rank int
	var row int64
	var fields []byte
	query := strings.Join(selects, " UNION ALL ") + " ORDER BY 1, 2, 3, 4"
	return db.Each(query, nil, []any{&session, &created, &rank, &row, &project, &fields}, func() bool {
		id := fmt.Sprint(kinds()[rank].name, "-", row)
		record, err := transcript.ParseRecord(fields)
		if err != nil {
			c.Skip(id, err)
			return true
		}
		turn := turnOf(record)
		turn.Host, turn.Session, turn.ID, turn.Time = name, session, id, transcript.Time(gjson.Result{Type: gjson.String, Str: created})
		// Row numbers differ from one copy of the database to another, so they stay out of the key.
		turn.Key = memory.NewKey(name, kinds()[rank].name, created, turn.Text)
		if turn.Text != "" {
			c.Emit(transcript.Entry{Turn: turn, Place: transcript.Place{Project: project}})
		}
		return !c.Stopped()
	})
}

// query selects the rows after done: session, time, rank, row number, project and the other columns as JSON.
func (k kind) query(db *transcript.DB, rank int, done int64) string {
	link := db.Column(k.table, k.link...)
	ofSession := func(names ...string) string {
		return fmt.Sprintf("(SELECT %s FROM %s WHERE %s = %s)", db.Column(sessions, names...), sessions, db.Column(sessions, k.link...), link)
	}
	var fields []string
	for _, name := range k.columns {
		fields = append(fields, fmt.Sprintf("'%s', CAST(%s AS TEXT)", name, db.Column(k.table, name)))
	}
	return fmt.Sprintf("SELECT coalesce(%s, %s, '%s'), coalesce(%s, ''), %d, rowid, coalesce(nullif(%s, ''), %s, %s, ''), json_object(%s) FROM %s WHERE rowid > %d",
		ofSession("content_session_id", "claude_session_id"), link, name, db.Column(k.table, "created_at"), rank,
		db.Column(k.table, "merged_into_project"), db.Column(k.table, "project"), ofSession("project"),
		strings.Join(fields, ", "), k.table, done)
}

// turnOf writes a row out as text, one column or fact a line.
func turnOf(row gjson.Result) memory.Turn {
	if prompt := row.Get("prompt_text"); prompt.Exists() {
		return claude.Prompt("", "", prompt.Str, "")
	}
	var lines []string
	var calls []memory.ToolCall
	row.ForEach(func(name, value gjson.Result) bool {
		text := strings.TrimSpace(value.Str)
		switch column := name.Str; {
		case text == "":
		case strings.HasPrefix(column, "files_"):
			for _, file := range list(text) {
				calls = append(calls, memory.ToolCall{File: file, Wrote: column != "files_read"})
			}
		case column == "facts":
			for _, fact := range list(text) {
				lines = append(lines, "- "+fact)
			}
		case row.Get("request").Exists():
			lines = append(lines, strings.ToUpper(column[:1])+strings.ReplaceAll(column[1:], "_", " ")+": "+text)
		default:
			lines = append(lines, text)
		}
		return true
	})
	return memory.Turn{Role: memory.Assistant, Author: memory.Agent, Text: strings.Join(lines, "\n"), Calls: calls}
}

// list reads a JSON array of strings. Anything else is a list of one.
func list(text string) []string {
	if !strings.HasPrefix(text, "[") {
		return []string{text}
	}
	var items []string
	for _, item := range gjson.Parse(text).Array() {
		items = append(items, item.String())
	}
	return items
}
