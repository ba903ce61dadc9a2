// Sync measures `remora sync` and remote search on a throwaway PostgreSQL. A size of 0 leaves a part out.
//
//	REMORA_TEST_POSTGRES=/path/to/bin go run ./bench/sync -remora /path/to/remora
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"time"

	"github.com/remora/remora/internal/remote/postgres/postgrestest"
)

type bench struct {
	program, dir, keyFile string
	cluster               *postgrestest.Cluster
}

func main() {
	b := &bench{}
	flag.StringVar(&b.program, "remora", "remora", "the program to measure")
	clients := flag.Int("clients", 20, "clients that sync at once")
	notes := flag.Int("notes", 100_000, "notes in the store that has nothing to sync")
	rows := flag.Int("rows", 1_000_000, "rows to search")
	flag.Parse()
	if err := b.run(*clients, *notes, *rows); err != nil {
		log.Fatal(err)
	}
}

func (b *bench) run(clients, notes, rows int) (err error) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	bin := os.Getenv(postgrestest.Variable)
	if bin == "" {
		return fmt.Errorf("set %s to the folder of PostgreSQL's programs", postgrestest.Variable)
	}
	if b.dir, err = os.MkdirTemp("", "remora-bench-"); err != nil {
		return err
	}
	defer os.RemoveAll(b.dir)
	if b.cluster, err = postgrestest.Start(bin, "shared_buffers=1GB", "max_wal_size=4GB"); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, b.cluster.Close()) }()
	b.keyFile = filepath.Join(b.dir, "password")
	check(os.WriteFile(b.keyFile, []byte(postgrestest.Password), 0o600))
	if clients > 0 {
		b.crowd(ctx, clients)
	}
	if notes > 0 {
		b.idle(ctx, notes)
	}
	if rows > 0 {
		b.search(ctx, rows)
	}
	return nil
}

// database creates one, and returns its URL.
func (b *bench) database(ctx context.Context, name string) string {
	check(b.cluster.Exec(ctx, "postgres", "CREATE DATABASE "+name))
	return postgrestest.URL(postgrestest.User, b.cluster.Address, name)
}

// check panics rather than exits, so that the server is still stopped.
func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func elapsed(work func()) time.Duration {
	start := time.Now()
	work()
	return time.Since(start)
}

func median(times []time.Duration) time.Duration {
	return slices.Sorted(slices.Values(times))[len(times)/2]
}
