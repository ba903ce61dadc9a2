package openclaw

import (
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/remora/remora/internal/intake/scribe"
	"github.com/remora/remora/internal/system/disk"
	"github.com/remora/remora/internal/transcript"
)

// newestSchema is the last user_version of the agent's database that Remora was tested with.
const newestSchema = 23

// Finder locates agents' sessions.
type Finder struct {
	// AnySchema reads a database that is newer than newestSchema.
	AnySchema bool
}

// Agents returns every agent in OpenClaw's agents folder.
func (f Finder) Agents(dir string) (agents []scribe.Agent, err error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, fmt.Errorf("read the agents folder: %w", err)
	}
	for _, entry := range entries {
		if sessions := filepath.Join(dir, entry.Name(), "sessions"); disk.Exists(sessions) || disk.Exists(databaseBeside(sessions)) {
			agents = append(agents, f.agent(entry.Name(), sessions))
		}
	}
	if len(agents) == 0 && len(entries) > 0 {
		return nil, fmt.Errorf("%s holds no agent; expected folders such as main/sessions or main/agent in it", dir)
	}
	return agents, nil
}

// Agent returns the agent with the given sessions folder, which newer versions do not create.
// It is given name unless its place on disk has one.
func (f Finder) Agent(sessions, name string) (scribe.Agent, error) {
	info, err := os.Stat(sessions)
	if sessions = disk.RealPath(sessions); err == nil && !info.IsDir() {
		sessions = filepath.Dir(sessions)
	}
	if err != nil && !disk.Exists(databaseBeside(sessions)) {
		return scribe.Agent{}, fmt.Errorf("read the sessions folder: %w", err)
	}
	if own := agentOf(filepath.Join(sessions, "sessions.json")); own != "" {
		name = own
	}
	return f.agent(name, sessions), nil
}

func databaseBeside(sessions string) string {
	return filepath.Join(filepath.Dir(sessions), "agent", "openclaw-agent.sqlite")
}

func (f Finder) agent(name, sessions string) scribe.Agent {
	agent := scribe.Agent{Name: name, Format: transcripts(), Sessions: map[string]scribe.Session{}}
	for _, dir := range []string{filepath.Join(sessions, "cold"), sessions} {
		entries, err := os.ReadDir(dir)
		if !errors.Is(err, fs.ErrNotExist) {
			agent.Err = errors.Join(agent.Err, err)
		}
		for _, entry := range entries {
			id, suffix, isSession := strings.Cut(entry.Name(), ".jsonl")
			if isSession {
				agent.Files = append(agent.Files, filepath.Join(dir, entry.Name()))
			}
			if transcript.HasPrefix(suffix, ".reset.", ".deleted.") {
				id, _, _ = strings.Cut(id, "-topic-")
				agent.Sessions[id] = scribe.Session{Ended: true}
			}
		}
	}
	agent.Err = errors.Join(agent.Err, readIndex(filepath.Join(sessions, "sessions.json"), agent.Sessions))
	if path := databaseBeside(sessions); disk.Exists(path) {
		agent.Files, agent.Err = append(agent.Files, path), errors.Join(agent.Err, f.readWindows(path, agent.Sessions))
	}
	return agent
}

func session(key string, updated int64) scribe.Session {
	parts := strings.Split(key, ":")
	if parts[0] == "agent" {
		parts = parts[min(2, len(parts)):]
	}
	s := scribe.Session{Key: key, Routine: slices.Contains(parts, "cron") || slices.Contains(parts, "slash") || slices.Contains(parts, "subagent")}
	if updated > 0 {
		s.Updated = time.UnixMilli(updated)
	}
	return s
}

func readIndex(path string, sessions map[string]scribe.Session) error {
	const maxBytes = 256 << 20
	text, err := disk.ReadText(path, maxBytes)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err == nil && !gjson.Valid(text) {
		return fmt.Errorf("%s is not whole JSON; if OpenClaw was writing it, the next run will do", path)
	}
	gjson.Parse(text).ForEach(func(key, entry gjson.Result) bool {
		sessions[entry.Get("sessionId").Str] = session(key.Str, entry.Get("updatedAt").Int())
		return true
	})
	return err
}

// readWindows indexes the database's sessions. A chat's session ends when its next one begins.
func (f Finder) readWindows(path string, sessions map[string]scribe.Session) error {
	read := func(_ *transcript.Conversation, db *transcript.DB) error {
		var schema int
		if err := db.QueryRow("PRAGMA user_version").Scan(&schema); err != nil {
			return err
		}
		if db.Column(events, "event_json") == "NULL" || db.Column(windows, "session_id") == "NULL" {
			return fmt.Errorf("its schema, version %d, lacks the tables that Remora reads (it knows up to %d); upgrade Remora", schema, newestSchema)
		}
		if schema > newestSchema && !f.AnySchema {
			return fmt.Errorf("its schema, version %d, is newer than the %d that Remora knows; upgrade Remora, or try --any-schema", schema, newestSchema)
		}
		var id, key sql.NullString
		var updated sql.NullInt64
		current := map[string]string{}
		query := fmt.Sprintf("SELECT session_id, %s, %s FROM %s ORDER BY rowid", db.Column(windows, "session_key"), db.Column(windows, "updated_at"), windows)
		return db.Each(query, nil, []any{&id, &key, &updated}, func() bool {
			if former, ok := current[key.String]; ok && key.Valid {
				ended := sessions[former]
				ended.Ended = true
				sessions[former] = ended
			}
			current[key.String], sessions[id.String] = id.String, session(key.String, updated.Int64)
			return true
		})
	}
	_, err := transcript.Read(path, []transcript.Format{transcript.Database{Name: name, Read: read}}, transcript.Cursor{}, nil, nil)
	if errors.Is(err, transcript.ErrUnknown) {
		return fmt.Errorf("%s is not an SQLite database", path)
	}
	return err
}
