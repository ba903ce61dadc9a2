package main

import (
	"context"
	"fmt"
	"math/rand"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/remora/remora/bench/internal/rig"
	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/share/postgres"
	"github.com/remora/remora/internal/share/postgres/postgrestest"
	"github.com/remora/remora/internal/share/remote"
	"github.com/remora/remora/internal/system/config"
)

const (
	dims       = 384
	vocabulary = 100_000
	queries    = 20
)

// projectOf puts one row in a hundred in a small project, whose search must pass over the large one's.
func projectOf(row int) string {
	if row%100 == 7 {
		return "small"
	}
	return "large"
}

// textOf is twenty words by Zipf's law, the same each time.
func textOf(row int) []string {
	zipf := rand.NewZipf(rand.New(&splitMix{uint64(row)}), 1.1, 5, vocabulary)
	words := make([]string, 20)
	for i := range words {
		rank := zipf.Uint64()
		words[i] = "w" + string([]byte{'a' + byte(rank%26), 'a' + byte(rank/26%26), 'a' + byte(rank/676%26), 'a' + byte(rank/17576)}) + "x"
	}
	return words
}

// splitMix is a source that costs nothing to seed.
type splitMix struct{ state uint64 }

func (s *splitMix) Seed(int64) {}

func (s *splitMix) Int63() int64 {
	s.state += 0x9e3779b97f4a7c15
	z := (s.state ^ s.state>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return int64((z ^ z>>31) >> 1)
}

// search fills a table without its indexes and builds them afterwards, which is far quicker than pushing.
func (b *bench) search(ctx context.Context, rows int) {
	url := b.database(ctx, "search", b.cluster.Address)
	server := rig.Must(postgres.New(config.Remote{URL: config.Address(url), KeyFile: b.keyFile}))
	rig.Must(server.Connect(ctx, "large", true)).Close()
	admin := rig.Must(b.cluster.Connect(ctx, "search"))
	defer admin.Close(ctx)
	fmt.Printf("%d rows, filled and indexed in %v\n", rows, rig.Elapsed(func() { fill(ctx, admin, rows) }).Round(time.Second))
	for _, project := range []string{"large", "small"} {
		var targets []int
		for row := rows / 2; len(targets) < queries && row < rows; row += 37 {
			if projectOf(row) == project {
				targets = append(targets, row)
			}
		}
		for _, way := range []way{byWords, byMeaning} {
			measureSearch(ctx, server, admin, project, targets, way)
		}
	}
}

func fill(ctx context.Context, admin *pgx.Conn, rows int) {
	exec := func(sql string) { rig.Must(admin.Exec(ctx, sql)) }
	var indexes string
	rig.Check(admin.QueryRow(ctx, "SELECT string_agg(indexdef, ';') FROM pg_indexes WHERE indexname IN ('item_words', 'item_meaning')").Scan(&indexes))
	exec(`DROP INDEX remora.item_words, remora.item_meaning; SET maintenance_work_mem = '2GB'; SET max_parallel_maintenance_workers = 0;
		CREATE TEMP TABLE said (n int, project text, body text, terms bigint[])`)
	terms := map[string]*postgres.Terms{"large": {Project: "large"}, "small": {Project: "small"}}
	rig.Must(admin.CopyFrom(ctx, pgx.Identifier{"said"}, []string{"n", "project", "body", "terms"}, pgx.CopyFromSlice(rows, func(row int) ([]any, error) {
		record, err := postgres.TurnRecord(remote.Turn{Turn: memory.Turn{Role: memory.User, Text: strings.Join(textOf(row), " ")}})
		return []any{row, projectOf(row), record.Body, terms[projectOf(row)].Of(record.Words)}, err
	})))
	// A vector is the sum of three from a pool: a subject that many rows share, and two details.
	exec(`SELECT setseed(0); CREATE TEMP TABLE pool AS
		SELECT n, array_agg(random_normal())::halfvec AS v FROM generate_series(0, 6000) n, generate_series(1, ` + strconv.Itoa(dims) + `) GROUP BY n`)
	exec(`INSERT INTO remora.item SELECT project, 'turn', said.n, said.n + 1, body, now(), terms, 'generated', a.v + b.v + c.v FROM said
		JOIN pool a ON a.n = said.n % 997 JOIN pool b ON b.n = 1000 + said.n % 1999 JOIN pool c ON c.n = 3000 + said.n % 2999`)
	exec("DROP TABLE said; " + indexes)
	exec("VACUUM ANALYZE remora.item")
}

// way makes a query that should find a row, and the statement that would answer it without an index.
type way struct {
	name  string
	query func(ctx context.Context, admin *pgx.Conn, row int) (q remote.Query, scan string, arg any)
}

var byWords = way{"words", func(_ context.Context, _ *pgx.Conn, row int) (remote.Query, string, any) {
	text, terms := strings.Join(textOf(row)[:5], " "), postgres.Terms{Project: projectOf(row)}
	return remote.Query{Text: text}, `SELECT id FROM remora.item WHERE project = $1 AND terms && $2
		ORDER BY (SELECT count(*) FROM unnest($2::bigint[]) t WHERE t = ANY(terms)) DESC LIMIT 10`, terms.Of(text)
}}

var byMeaning = way{"vector", func(ctx context.Context, admin *pgx.Conn, row int) (remote.Query, string, any) {
	q := remote.Query{Model: "generated"}
	rig.Check(admin.QueryRow(ctx, "SELECT embedding::real[] FROM remora.item WHERE project = $1 AND kind = 'turn' AND id = $2", projectOf(row), strconv.Itoa(row)).Scan(&q.Vector))
	// As much noise as signal leaves a cosine of 0.7.
	noise := rand.New(&splitMix{uint64(row)})
	for i := range q.Vector {
		q.Vector[i] += float32(noise.NormFloat64() * 1.73)
	}
	return q, "SELECT id FROM remora.item WHERE project = $1 ORDER BY embedding <=> $2::real[]::halfvec LIMIT 10", q.Vector
}}

func measureSearch(ctx context.Context, server *postgres.Server, admin *pgx.Conn, project string, targets []int, way way) {
	var asked []remote.Query
	var scans, times []time.Duration
	for i, row := range targets {
		q, scan, arg := way.query(ctx, admin, row)
		q.Limit, q.Kinds = 10, []string{remote.TurnKind}
		if asked = append(asked, q); i < 3 {
			rig.Must(admin.Exec(ctx, "SET enable_indexscan = off; SET enable_bitmapscan = off"))
			scans = append(scans, rig.Elapsed(func() { rig.Must(admin.Exec(ctx, scan, project, arg)) }))
			rig.Must(admin.Exec(ctx, "RESET ALL"))
		}
	}
	before, found := usage(ctx, admin), 0
	for i, q := range asked {
		conn := rig.Must(server.Connect(ctx, project, false))
		var facts []remote.Fact
		times = append(times, rig.Elapsed(func() { facts = rig.Must(conn.Search(ctx, q)) }))
		if conn.Close(); slices.ContainsFunc(facts, func(f remote.Fact) bool { return f.ID == strconv.Itoa(targets[i]) }) {
			found++
		}
	}
	after := usage(ctx, admin)
	fmt.Printf("%s project, by %-6s  %v, %.3f× a table scan; target in the top ten %d of %d; table scans %d, word index %d, vector index %d; %d rows read a query\n",
		project, way.name, rig.Median(times).Round(time.Millisecond), float64(rig.Median(times))/float64(rig.Median(scans)), found, len(asked),
		after[0]-before[0], after[1]-before[1], after[2]-before[2], (after[3]-before[3])/int64(len(asked)))
}

// usage reads the server's own counters, once every other session has ended and so reported its part.
func usage(ctx context.Context, admin *pgx.Conn) (counts [4]int64) {
	rig.Must(admin.Exec(ctx, "SELECT pg_stat_force_next_flush()"))
	for others := true; others; time.Sleep(100 * time.Millisecond) {
		rig.Check(admin.QueryRow(ctx, "SELECT count(*) > 0 FROM pg_stat_activity WHERE usename = $1 AND datname = current_database() AND pid <> pg_backend_pid()", postgrestest.User).Scan(&others))
	}
	rig.Check(admin.QueryRow(ctx, `SELECT seq_scan, pg_stat_get_numscans('remora.item_words'::regclass), pg_stat_get_numscans('remora.item_meaning'::regclass),
		seq_tup_read + idx_tup_fetch FROM pg_stat_user_tables WHERE relid = 'remora.item'::regclass`).Scan(&counts[0], &counts[1], &counts[2], &counts[3]))
	return counts
}
