package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/remora/remora/bench/internal/rig"
	"github.com/remora/remora/internal/system/disk"
)

// oneEdit has a note edited by hand on one machine of two, in a small store and in a large one. It compares the CPU time
// of the sync that sends it, the one that receives it and the next, with that of looking at every file's size.
func (b *bench) oneEdit(ctx context.Context, notes int) {
	const rounds = 5
	relay := rig.Must(b.cluster.Relay())
	defer relay.Close()
	url := b.database(ctx, "edit", relay.Addr().String())
	sender, receiver := b.client("sender", url), b.client("receiver", url)
	written := 0
	for _, size := range []int{max(1, notes/1000), notes} {
		for ; written < size; written++ {
			sender.write(fmt.Sprint("n", written))
			receiver.write(fmt.Sprint("n", written)) // which is quicker than to receive them
		}
		rig.Output(sender.command("sync"))
		rig.Output(receiver.command("sync"))
		var listing, sending, receiving, idle []time.Duration
		var trips int
		for round := range rounds {
			rig.Check(os.WriteFile(filepath.Join(sender.notesDir(), "n0.md"), fmt.Appendf(nil, "---\nid: n0\n---\nCrate %d of %d is empty.\n", round, size), 0o600))
			time.Sleep(2 * disk.Tick) // a file that has only just changed is read again
			listing = append(listing, rig.CPU(b.Command("du", "-s", sender.notesDir())))
			sending = append(sending, rig.CPU(sender.command("sync")))
			receiving = append(receiving, rig.CPU(receiver.command("sync")))
			relay.Trips()
			idle, trips = append(idle, rig.CPU(receiver.command("sync"))), relay.Trips()
		}
		du := rig.Median(listing)
		cost := func(times []time.Duration) string {
			return fmt.Sprintf("%v (%.1f×)", rig.Median(times), float64(rig.Median(times))/float64(du))
		}
		fmt.Printf("%d notes: du takes %v of CPU, sending one edit %s, receiving it %s, and a sync with nothing to do %s and %d round trips\n",
			size, du, cost(sending), cost(receiving), cost(idle), trips)
	}
}
