// Sync measures `remora sync` and remote search on a throwaway PostgreSQL. A size of 0 leaves a part out.
//
//	REMORA_TEST_POSTGRES=/path/to/bin go run ./bench/sync
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"path/filepath"

	"github.com/remora/remora/bench/internal/rig"
	"github.com/remora/remora/internal/share/postgres/postgrestest"
)

type bench struct {
	*rig.Rig
	keyFile string
	cluster *postgrestest.Cluster
}

func main() {
	clients := flag.Int("clients", 20, "clients that sync at once")
	notes := flag.Int("notes", 100_000, "notes in the store where one is edited")
	rows := flag.Int("rows", 1_000_000, "rows to search")
	rig.Main(func(r *rig.Rig) {
		bin := os.Getenv(postgrestest.Variable)
		if bin == "" {
			rig.Check(fmt.Errorf("set %s to the folder of PostgreSQL's programs", postgrestest.Variable))
		}
		b := &bench{r, filepath.Join(r.Home, "password"), rig.Must(postgrestest.Start(bin, "shared_buffers=1GB", "max_wal_size=4GB"))}
		defer b.cluster.Close()
		rig.Check(os.WriteFile(b.keyFile, []byte(postgrestest.Password), 0o600))
		ctx := context.Background()
		if *clients > 0 {
			b.crowd(ctx, *clients)
		}
		if *notes > 0 {
			b.oneEdit(ctx, *notes)
		}
		if *rows > 0 {
			b.search(ctx, *rows)
		}
	})
}

// database creates one, and returns its URL behind an address.
func (b *bench) database(ctx context.Context, name, address string) string {
	rig.Check(b.cluster.Exec(ctx, "postgres", "CREATE DATABASE "+name))
	return postgrestest.URL(postgrestest.User, address, name)
}
