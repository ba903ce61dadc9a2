// Package baseline is what most memory tools use: SQLite's FTS5, ranked by its bm25().
package baseline

import (
	"database/sql"
	"iter"
	"strings"
	"unicode"

	_ "modernc.org/sqlite" // the driver

	"github.com/remora/remora/bench/internal/corpus"
)

// FTS5 is a full-text table of turns.
type FTS5 struct {
	*sql.DB
}

// Build indexes turns in a new database at path.
func Build(path string, turns iter.Seq[corpus.Turn]) (FTS5, error) {
	db, err := sql.Open("sqlite", path)
	if err != nil {
		return FTS5{}, err
	}
	db.SetMaxOpenConns(1)
	if _, err := db.Exec("CREATE VIRTUAL TABLE turn USING fts5(text, tokenize = 'porter unicode61'); BEGIN"); err != nil {
		return FTS5{}, err
	}
	for turn := range turns {
		if _, err := db.Exec("INSERT INTO turn VALUES (?)", turn.Text); err != nil {
			return FTS5{}, err
		}
	}
	_, err = db.Exec("COMMIT")
	return FTS5{db}, err
}

// Search returns the positions of the best turns that hold any word of the query.
func (f FTS5) Search(query string, limit int) (found []int, err error) {
	words := strings.FieldsFunc(query, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	rows, err := f.Query("SELECT rowid - 1 FROM turn WHERE turn MATCH ? ORDER BY rank LIMIT ?", `"`+strings.Join(words, `" OR "`)+`"`, limit)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for rows.Next() {
		var position int
		if err := rows.Scan(&position); err != nil {
			return nil, err
		}
		found = append(found, position)
	}
	return found, rows.Err()
}
