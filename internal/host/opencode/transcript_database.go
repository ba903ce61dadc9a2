package opencode

import (
	"cmp"
	"database/sql"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/remora/remora/internal/host"
	"github.com/remora/remora/internal/transcript"
)

// transcripts is the format of OpenCode's database. Its other tables hold credentials, and are not read.
func transcripts() transcript.Format {
	return transcript.Database{Name: name, Tables: []string{"session", "message", "part"}, Read: readDatabase}
}

// transcriptPaths returns OpenCode's databases. A build that is no release has one of its own.
func transcriptPaths(env host.Env) []string {
	paths := transcript.Existing(database(env))
	files, _ := os.ReadDir(dataDir(env)) // it may never have run
	for _, file := range files {
		path := filepath.Join(dataDir(env), file.Name())
		if strings.HasPrefix(file.Name(), name) && filepath.Ext(path) == ".db" && !slices.Contains(paths, path) {
			paths = append(paths, path)
		}
	}
	return paths
}

func dataDir(env host.Env) string {
	return filepath.Join(cmp.Or(env.Getenv("XDG_DATA_HOME"), filepath.Join(env.Home, ".local", "share")), name)
}

// database is the one that the running OpenCode writes to.
func database(env host.Env) string {
	path := env.Getenv("OPENCODE_DB")
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dataDir(env), cmp.Or(path, "opencode.db"))
}

// A grownSession has parts that no earlier read saw, in messages from the time firstNew on.
type grownSession struct {
	id       string
	firstNew int64
}

// readDatabase finds what is new by added parts alone. Others change in place, but each step of the model ends by adding one.
func readDatabase(c *transcript.Conversation, db *transcript.DB) error {
	done, err := db.ReadUpTo("part", "id")
	if err != nil {
		return err
	}
	var grown []grownSession
	var next grownSession
	err = db.Each(`SELECT m.session_id, min(m.time_created) FROM part p JOIN message m ON m.id = p.message_id WHERE p.rowid > ? GROUP BY 1 ORDER BY 2`,
		[]any{done}, []any{&next.id, &next.firstNew}, func() bool {
			grown = append(grown, next)
			return true
		})
	for _, session := range grown {
		if err != nil || c.Stopped() {
			break
		}
		err = readSession(c, db, session)
	}
	return err
}

// readSession begins at the prompt that the first new message belongs to.
func readSession(c *transcript.Conversation, db *transcript.DB, session grownSession) error {
	c.Flush()
	c.Restart()
	if err := errors.Join(locate(c, db, session.id), rewindRemoved(c, db, session.id)); err != nil {
		return err
	}
	var from int64
	err := eachMessage(db, "m.time_created <= ? ORDER BY m.time_created DESC", session.id, session.firstNew, func(m message, created int64, _ error) bool {
		from = created
		return c.Subagent || !m.isPrompt()
	})
	if err != nil {
		return err
	}
	return eachMessage(db, "m.time_created >= ? ORDER BY m.time_created", session.id, from, func(m message, created int64, err error) bool {
		if err != nil && created >= session.firstNew {
			c.Skip("message "+m.id, err)
		}
		parseMessage(c, m)
		return !c.Stopped()
	})
}

// locate gives a subagent's turns to the session that it descends from.
func locate(c *transcript.Conversation, db *transcript.DB, id string) error {
	const deepest = 20
	query := "SELECT parent_id, directory, " + db.Column("session", "permission") + " FROM session WHERE id = ?"
	for depth := 0; id != "" && depth < deepest; depth++ {
		var parent, dir, permissions sql.NullString
		if err := db.Each(query, []any{id}, []any{&parent, &dir, &permissions}, func() bool { return false }); err != nil {
			return err
		}
		c.Session, c.Dir, c.Subagent, c.Run = id, cmp.Or(dir.String, c.Dir), depth > 0, runOf(gjson.Parse(permissions.String))
		id = parent.String
	}
	return nil
}

// eachMessage also gives the time at which it was created, and the first fault in its rows.
func eachMessage(db *transcript.DB, condition, session string, bound int64, visit func(m message, created int64, fault error) bool) error {
	var id string
	var created int64
	var info []byte
	var failure error
	err := db.Each("SELECT m.id, m.time_created, m.data FROM message m WHERE m.session_id = ? AND "+condition+", m.rowid", []any{session, bound}, []any{&id, &created, &info}, func() bool {
		parsed, fault := transcript.ParseRecord(info)
		m := message{id: id, info: parsed}
		var data []byte
		failure = db.Each("SELECT data FROM part WHERE message_id = ? ORDER BY id", []any{id}, []any{&data}, func() bool {
			part, err := transcript.ParseRecord(data)
			m.parts, fault = append(m.parts, part), cmp.Or(fault, err)
			return true
		})
		return failure == nil && visit(m, created, fault)
	})
	return errors.Join(err, failure)
}
