// Package index is an inverted index in SQLite. It holds no text, only hashed terms and the places of
// items in their files, and it can always be rebuilt from those files.
//
// A file holds groups and a group holds items: a conversation and its turns, a document and its sections.
// Posting lists are blobs that are scored in Go, which is many times faster than FTS5's bm25().
package index

import (
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"github.com/remora/remora/internal/system/disk"
	"github.com/remora/remora/internal/text/analyze"
)

// version stands in for migrations: an index of any other version is rebuilt.
const version = 4<<8 | analyze.Version

const schema = `
CREATE TABLE folder (path TEXT PRIMARY KEY, stamp INT, listing INT) WITHOUT ROWID;
CREATE TABLE file (id INTEGER PRIMARY KEY, folder TEXT, path TEXT, stamp INT, indexed INT, sum INT, UNIQUE (folder, path));
CREATE TABLE grp (id INTEGER PRIMARY KEY AUTOINCREMENT, file INT, shelf INT, name TEXT, first INT, last INT, items INT, words INT, embedded INT);
CREATE INDEX grp_by_file ON grp (file, name);
CREATE INDEX grp_by_time ON grp (shelf, last, first);
CREATE INDEX grp_by_name ON grp (shelf, name);
CREATE TABLE item (doc INTEGER PRIMARY KEY, id TEXT, offset INT, size INT, time INT, digest INT, lead INT, shelf INT, file INT);
CREATE INDEX item_by_id ON item (id);
CREATE TABLE shelf (id INTEGER PRIMARY KEY, groups INT, items INT, words INT);
CREATE TABLE segment (id INTEGER PRIMARY KEY, shelf INT, bytes INT);
CREATE TABLE posting (key INTEGER PRIMARY KEY, list BLOB);
CREATE TABLE dead (grp INTEGER PRIMARY KEY, shelf INT);
CREATE TABLE model (id TEXT, space BLOB);
CREATE TABLE vector (doc INTEGER PRIMARY KEY, data BLOB);
CREATE TABLE sketch (id INTEGER PRIMARY KEY, data BLOB);
`

// ErrUnusable means that the index is missing, damaged or of another version. Create mends all three.
var ErrUnusable = errors.New("the index must be rebuilt")

// Index is an open index. Any number of processes may read while one writes; writers exclude each
// other with a lock of their own. It is not safe for concurrent use.
type Index struct {
	Reader
	path string
	// analyzer outlives a transaction for the sake of its cache.
	analyzer analyze.Analyzer
}

// Reader is the part of an Index that changes nothing.
type Reader struct {
	db *sql.DB
	// Horizon, if set, is the Unix time past which a date is wrong. What has such a date counts as the oldest.
	Horizon int64
}

// Open opens an existing index.
func Open(path string) (*Index, error) {
	if _, err := os.Stat(path); err != nil {
		return nil, fmt.Errorf("%w: %w", ErrUnusable, err)
	}
	ix, err := connect(path)
	if err != nil {
		return nil, err
	}
	var found int
	if err = ix.db.QueryRow("PRAGMA user_version").Scan(&found); err == nil && found != version {
		err = ErrUnusable
	}
	if err != nil {
		return nil, errors.Join(ix.explain(err), ix.Close())
	}
	return ix, nil
}

// Create replaces whatever is at path with an empty index. It is built under another name,
// since two processes that both switch a new database to WAL can fail despite any timeout.
func Create(path string) (*Index, error) {
	draft := path + ".new"
	if err := errors.Join(disk.MakeDir(filepath.Dir(path)), Remove(draft)); err != nil {
		return nil, err
	}
	if err := os.WriteFile(draft, nil, disk.FileMode); err != nil {
		return nil, err
	}
	ix, err := connect(draft)
	if err != nil {
		return nil, err
	}
	_, err = ix.db.Exec(fmt.Sprintf("PRAGMA synchronous = OFF; BEGIN; %s PRAGMA user_version = %d; COMMIT; PRAGMA journal_mode = WAL", schema, version))
	if err := errors.Join(err, ix.Close(), Remove(path)); err != nil {
		return nil, fmt.Errorf("create the index %s: %w", path, err)
	}
	if err := os.Rename(draft, path); err != nil {
		return nil, err
	}
	return Open(path)
}

// Remove deletes an index's files.
func Remove(path string) error {
	for _, suffix := range []string{"", "-wal", "-shm", "-journal"} {
		if err := os.RemoveAll(path + suffix); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

// connect keeps few pages: a reader seldom needs one twice, and fresh memory costs more than reading it again.
func connect(path string) (*Index, error) {
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"),
		RawQuery: "mode=rw&_txlock=immediate&_pragma=busy_timeout(5000)&_pragma=cache_size(12)"}
	db, err := sql.Open("sqlite", address.String())
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(1)
	return &Index{Reader: Reader{db: db}, path: path}, nil
}

// Close releases the index.
func (ix *Index) Close() error {
	return ix.db.Close()
}

// Check reads the whole index, to find damage that no query has met yet.
func (ix *Reader) Check() error {
	var verdict string
	if err := ix.db.QueryRow("PRAGMA quick_check(1)").Scan(&verdict); err != nil {
		return err
	}
	if verdict != "ok" {
		return fmt.Errorf("%w: %s", ErrUnusable, verdict)
	}
	return nil
}

// Unusable reports whether err is one that rebuilding the index would mend. ix is nil if it would not open.
func Unusable(ix *Index, err error) bool {
	if failure, ok := errors.AsType[*sqlite.Error](err); ok {
		switch failure.Code() & 0xff {
		case sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_CANTOPEN:
			return true
		case sqlite3.SQLITE_CONSTRAINT:
			return true // a changed byte can make two rows collide, and no check would find it
		case sqlite3.SQLITE_ERROR:
			return ix == nil || !ix.hasSchema() // or else the statement is at fault
		}
	}
	return errors.Is(err, ErrUnusable)
}

func (ix *Index) hasSchema() bool {
	found, err := collect(ix.db, single[string], "SELECT sql FROM sqlite_schema WHERE name NOT LIKE 'sqlite%' ORDER BY rowid")
	return err == nil && "\n"+strings.Join(found, ";\n")+";\n" == schema
}

// keepLocal is advised because a write-ahead log needs memory that all of its users share.
const keepLocal = "move the store off any network drive with REMORA_HOME"

// explain names the file, and the next step where SQLite's words do not tell it.
func (ix *Index) explain(err error) error {
	if failure, ok := errors.AsType[*sqlite.Error](err); ok {
		switch failure.Code() & 0xff {
		case sqlite3.SQLITE_READONLY:
			return fmt.Errorf("%s: %w; make the store writable", ix.path, err)
		case sqlite3.SQLITE_FULL:
			return fmt.Errorf("%s: %w; check that its disk has room", ix.path, err)
		case sqlite3.SQLITE_IOERR:
			return fmt.Errorf("%s: %w; check that its disk has room, and %s", ix.path, err, keepLocal)
		case sqlite3.SQLITE_BUSY, sqlite3.SQLITE_PROTOCOL:
			return fmt.Errorf("%s: %w; try again, and if this goes on, %s", ix.path, err, keepLocal)
		}
	}
	return err
}

// querier is a database or a transaction.
type querier interface {
	Query(query string, args ...any) (*sql.Rows, error)
}

// collect runs a query and reads each row into the fields that targets names.
func collect[T any](db querier, targets func(*T) []any, query string, args ...any) ([]T, error) {
	rows, err := db.Query(query, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var all []T
	for rows.Next() {
		var row T
		if err := rows.Scan(targets(&row)...); err != nil {
			return nil, fmt.Errorf("%w: %w", ErrUnusable, err)
		}
		all = append(all, row)
	}
	return all, rows.Err()
}

func single[T any](value *T) []any { return []any{value} }

// numbers spells a list for an IN clause.
func numbers[T ~int64](values []T) string {
	var list []byte
	for _, value := range values {
		list = strconv.AppendInt(append(list, ','), int64(value), 10)
	}
	return strings.TrimPrefix(string(list), ",")
}
