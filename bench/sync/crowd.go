package main

import (
	"context"
	"fmt"
	"math/rand"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tidwall/gjson"

	"github.com/remora/remora/bench/internal/rig"
)

// crowd has clients write and sync at once. A third of the syncs are killed, and the server crashes halfway.
func (b *bench) crowd(ctx context.Context, size int) {
	const rounds, each = 10, 10
	url := b.database(ctx, "crowd", b.cluster.Address)
	var clients []client
	var group sync.WaitGroup
	var killed, failed atomic.Int64
	for n := range size {
		c, random := b.client(fmt.Sprint("client", n), url), rand.New(rand.NewSource(int64(n)))
		clients = append(clients, c)
		group.Go(func() {
			for round := range rounds {
				for i := range each {
					c.write(fmt.Sprintf("c%dr%dn%d", n, round, i))
				}
				cmd := c.command("sync")
				rig.Check(cmd.Start())
				if n == 0 && round == rounds/2 {
					rig.Check(b.cluster.Crash())
					rig.Check(b.cluster.Resume())
				} else if random.Intn(3) == 0 {
					time.AfterFunc(time.Duration(random.Intn(1000))*time.Millisecond, func() { _ = cmd.Process.Kill() }) // it may have ended
				}
				if err := cmd.Wait(); !cmd.ProcessState.Exited() {
					killed.Add(1)
				} else if err != nil {
					failed.Add(1)
				}
			}
		})
	}
	group.Wait()
	for _, c := range append(clients, clients...) {
		rig.Output(c.command("sync"))
	}
	lost, doubled := 0, 0
	for _, c := range clients {
		texts, distinct := gjson.Get(rig.Output(c.command("view", "--all", "--json")), "notes.#.text").Array(), map[string]bool{}
		for _, text := range texts {
			distinct[text.Str] = true
		}
		lost, doubled = lost+size*rounds*each-len(distinct), doubled+len(texts)-len(distinct)
	}
	fmt.Printf("%d clients, %d notes, %d syncs, of which %d were killed and %d failed with the server: %d lost, %d doubled\n",
		size, size*rounds*each, size*rounds, killed.Load(), failed.Load(), lost, doubled)
}
