package postgres

import (
	"context"
	"errors"

	"github.com/jackc/pgx/v5"
)

// Head is where a project's changes stand.
type Head struct {
	// Version is the latest, and Token names the push that gave it out.
	Version int64
	Token   string
	// Writable says that the role may push.
	Writable bool
}

// Head returns the project's head, which is at version 0 until something is pushed.
func (c *Conn) Head(ctx context.Context) (head Head, err error) {
	err = c.call(ctx, func(ctx context.Context) error {
		return c.conn.QueryRow(ctx, `
			SELECT coalesce(version, 0), coalesce(token, ''), writable
			FROM has_table_privilege('remora.item', 'UPDATE') AS writable
			LEFT JOIN (SELECT version, token FROM remora.push WHERE project = $1 ORDER BY version DESC LIMIT 1) AS latest ON true`,
			c.project).Scan(&head.Version, &head.Token, &head.Writable)
	})
	return head, err
}

// Landed returns the last version that a push gave out, or 0 if the database knows of no such push.
func (c *Conn) Landed(ctx context.Context, token string) (version int64, err error) {
	err = c.call(ctx, func(ctx context.Context) error {
		return c.conn.QueryRow(ctx, "SELECT coalesce((SELECT version FROM remora.push WHERE token = $1), 0)", token).Scan(&version)
	})
	return version, err
}

// Await returns once the pushes that are under way have ended. One may outlive the process that sent it.
func (c *Conn) Await(ctx context.Context) error {
	return c.call(ctx, func(ctx context.Context) error {
		_, err := c.conn.Exec(ctx, "SELECT remora.take_turn($1)", c.project)
		return err
	})
}

// Changes returns, in order, up to limit records whose version is above after and at most until.
// Without turns, it still returns their deletions.
func (c *Conn) Changes(ctx context.Context, after, until int64, turns bool, limit int) (records []Record, err error) {
	err = c.call(ctx, func(ctx context.Context) error {
		rows, _ := c.conn.Query(ctx, `
			SELECT kind, id, version, coalesce(body, '') FROM remora.item
			WHERE project = $1 AND version > $2 AND version <= $3 AND ($4 OR kind = 'note' OR body IS NULL)
			ORDER BY version LIMIT $5`, c.project, after, until, turns, limit)
		records, err = pgx.CollectRows(rows, func(row pgx.CollectableRow) (r Record, err error) {
			return r, row.Scan(&r.Kind, &r.ID, &r.Version, &r.Body)
		})
		return err
	})
	return records, err
}

// ErrStale means that nothing was stored, because one of the records has changed since the version that was seen.
var ErrStale = errors.New("another machine changed the same item meanwhile")

// Push stores all of records or none, and returns the last one's version.
// After any other error than ErrStale, Landed tells by the token whether they were stored.
func (c *Conn) Push(ctx context.Context, token string, seen int64, records []Record) (int64, error) {
	type change struct {
		Kind  string  `json:"kind"`
		ID    string  `json:"id"`
		Body  string  `json:"body,omitempty"`
		Time  *int64  `json:"time"`
		Terms []int64 `json:"terms"`
	}
	changes := make([]change, len(records))
	terms := Terms{Project: c.project}
	for i, r := range records {
		if changes[i] = (change{Kind: r.Kind, ID: r.ID, Body: r.Body}); r.Words != "" {
			changes[i].Time, changes[i].Terms = new(r.Time.Unix()), terms.Of(r.Words)
		}
	}
	text, err := literal(changes)
	if err != nil {
		return 0, err
	}
	var version *int64
	err = c.write(ctx, func(batch *pgx.Batch) {
		batch.Queue("SELECT remora.apply($1, $2, $3, $4::text::jsonb)", c.project, token, seen, text).
			QueryRow(func(row pgx.Row) error { return row.Scan(&version) })
	})
	switch {
	case err != nil:
		return 0, err
	case version == nil:
		return 0, ErrStale
	}
	return *version, nil
}
