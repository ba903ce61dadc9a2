package postgres

import (
	"context"
	"encoding/json"

	"github.com/jackc/pgx/v5"
)

// Unembedded returns, without their bodies, the records of the given kinds that wait for a vector.
func (c *Conn) Unembedded(ctx context.Context, kinds []string) (records []Record, err error) {
	err = c.call(ctx, func(ctx context.Context) error {
		rows, _ := c.conn.Query(ctx, `
			SELECT kind, id, version FROM remora.item
			WHERE project = $1 AND kind = ANY($2) AND model IS NULL AND terms IS NOT NULL`, c.project, kinds)
		records, err = pgx.CollectRows(rows, func(row pgx.CollectableRow) (r Record, err error) {
			return r, row.Scan(&r.Kind, &r.ID, &r.Version)
		})
		return err
	})
	return records, err
}

// Embedding is the vector of one version of a record. Only its direction counts, and nil says that it needs none.
type Embedding struct {
	Kind    string `json:"kind"`
	ID      string `json:"id"`
	Version int64  `json:"version"`
	Vector  []int8 `json:"vector"`
}

// Embed stores vectors. It passes over a record that has changed since or is changing now, and so waits for no push.
func (c *Conn) Embed(ctx context.Context, model string, embeddings []Embedding) error {
	text, err := literal(embeddings)
	if err != nil {
		return err
	}
	return c.write(ctx, func(batch *pgx.Batch) {
		batch.Queue(`
			UPDATE remora.item SET model = $2, embedding = given.vector
			FROM jsonb_to_recordset($3::text::jsonb) AS given (kind text, id text, version bigint, vector halfvec),
			LATERAL (
				SELECT ctid FROM remora.item
				WHERE project = $1 AND kind = given.kind AND id = given.id AND version = given.version
				FOR UPDATE SKIP LOCKED) AS held
			WHERE item.ctid = held.ctid`, c.project, model, text)
	})
}

// literal spells a value as JSON, which is also how pgvector reads a vector. Text can be sent in any of pgx's modes.
func literal(value any) (string, error) {
	text, err := json.Marshal(value)
	return string(text), err
}
