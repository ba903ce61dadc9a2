package postgres

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"
	"github.com/jackc/pgx/v5"

	"github.com/remora/remora/internal/share/remote"
	"github.com/remora/remora/internal/text/analyze"
)

// Terms turns texts into the keys of the index of words. They are the local index's terms, since PostgreSQL's own
// parser finds no Chinese words. Hashing the project's name in keeps each project's lists apart.
type Terms struct {
	Project  string
	analyzer analyze.Analyzer
}

func (t *Terms) hash(term string) int64 { return int64(xxhash.Sum64String(t.Project + "\x00" + term)) }

// Of returns the keys that a text is found by.
func (t *Terms) Of(text string) []int64 {
	keys := []int64{}
	t.analyzer.Each(text, func(token analyze.Token) { keys = append(keys, t.hash(token.Term)) })
	slices.Sort(keys)
	return slices.Compact(keys)
}

// sought returns the keys of a query. A Chinese character counts by itself only where it is in no pair.
func (t *Terms) sought(query string) (keys []int64) {
	const most = 32
	terms := analyze.Terms(query)
	paired := strings.Join(terms, " ")
	for _, token := range analyze.Tokens(query) {
		if token.Kind == analyze.Char && !strings.Contains(paired, token.Term) && (!token.Filler || paired == "") {
			terms = append(terms, token.Term)
		}
	}
	for _, term := range terms {
		if key := t.hash(term); len(keys) < most && !slices.Contains(keys, key) {
			keys = append(keys, key)
		}
	}
	return keys
}

// sample is how many of a term's items are read. That bounds a search, however large the table.
const sample = 1000

// byWords scores an item by the share of the query that it holds, rare terms counting most and long items a little less.
// The candidates are a sample of each term's items, and of those that hold every term that had more.
const byWords = `
	WITH posting AS MATERIALIZED (
		SELECT term, found.* FROM unnest($5::bigint[]) AS term, LATERAL (
			SELECT kind, id, terms FROM remora.item
			WHERE terms @> ARRAY[term] AND kind = ANY($2) AND time >= $3 LIMIT $6) AS found
	), weight AS MATERIALIZED (
		SELECT term, ln(1 + 4.0 * $6 / greatest(count(id), 1))::float8 AS weight, count(id) = $6 AS common
		FROM unnest($5::bigint[]) AS term LEFT JOIN posting USING (term) GROUP BY term
	), candidate AS (
		SELECT DISTINCT ON (kind, id) kind, id, terms FROM (
			SELECT kind, id, terms FROM posting
			UNION ALL (
				SELECT kind, id, terms FROM remora.item
				WHERE (SELECT count(*) > 1 FROM weight WHERE common)
					AND terms @> ARRAY(SELECT term FROM weight WHERE common) AND kind = ANY($2) AND time >= $3 LIMIT $6)) AS either
	), best AS (
		SELECT kind, id, (SELECT sum(weight) FILTER (WHERE term = ANY(terms)) / sum(weight) FROM weight)
			* (0.6 + 0.4 / (1 + cardinality(terms) / 100.0))::float8 AS score
		FROM candidate ORDER BY score DESC, kind, id LIMIT $4
	)
	SELECT kind, id, version, body, score FROM best, LATERAL (
		SELECT version, body FROM remora.item WHERE project = $1 AND kind = best.kind AND id = best.id LIMIT 1) AS found`

// byMeaning has the index find the vectors whose signs are most alike, and measures those properly.
const byMeaning = `
	SELECT kind, id, version, body, 1 - (embedding <=> $5::text::halfvec) AS cosine FROM (
		SELECT * FROM remora.item WHERE project = $1 AND kind = ANY($2) AND time >= $3 AND model = $6 AND embedding IS NOT NULL
		ORDER BY binary_quantize(embedding)::bit(512) <~> binary_quantize($5::text::halfvec)::bit(512) LIMIT 200 + $4) AS near
	ORDER BY cosine DESC LIMIT $4`

// For a small LIMIT the planner would bet on a table scan, which is lost on any rare term. The
// iterative scan goes on past other projects' vectors.
const searchSettings = `SELECT set_config('enable_seqscan', 'off', true), set_config('jit', 'off', true),
	set_config('hnsw.iterative_scan', 'relaxed_order', true), set_config('hnsw.ef_search', '200', true)`

// Between these cosines, likeness of meaning goes from chance to certain.
const unrelated, alike = 0.2, 0.7

// Search finds the project's active notes and its turns, by words and by meaning, best first.
func (c *Conn) Search(ctx context.Context, q remote.Query) ([]remote.Fact, error) {
	const queryChars, spare = 2000, 20
	var records []Record
	// Words and meaning are two chances of being right, so an item's doubts multiply.
	doubt := map[string]float64{}
	var batch pgx.Batch
	batch.Queue(searchSettings)
	queue := func(query string, sought, by any, sureness func(float64) float64) {
		batch.Queue(query, c.project, q.Kinds, q.Since, q.Limit+spare, sought, by).Query(func(rows pgx.Rows) error {
			var r Record
			var score float64
			_, err := pgx.ForEachRow(rows, []any{&r.Kind, &r.ID, &r.Version, &r.Body, &score}, func() error {
				if _, met := doubt[r.Key()]; !met {
					records, doubt[r.Key()] = append(records, r), 1
				}
				doubt[r.Key()] *= 1 - sureness(score)
				return nil
			})
			return err
		})
	}
	terms := Terms{Project: c.project}
	if keys := terms.sought(analyze.Clip(q.Text, queryChars)); len(keys) > 0 {
		queue(byWords, keys, sample, func(share float64) float64 { return share })
	}
	if q.Vector != nil {
		vector, err := literal(q.Vector)
		if err != nil {
			return nil, err
		}
		queue(byMeaning, vector, q.Model, func(cosine float64) float64 { return min(max((cosine-unrelated)/(alike-unrelated), 0), 0.95) })
	}
	if err := c.call(ctx, func(ctx context.Context) error { return c.conn.SendBatch(ctx, &batch).Close() }); err != nil {
		return nil, err
	}
	var facts []remote.Fact
	for _, r := range records {
		if item, err := r.Item(); err == nil && doubt[r.Key()] < 1 {
			facts = append(facts, remote.Fact{Item: item, Score: 1 - doubt[r.Key()]})
		}
	}
	slices.SortStableFunc(facts, func(a, b remote.Fact) int { return cmp.Compare(b.Score, a.Score) })
	return facts[:min(len(facts), q.Limit)], nil
}
