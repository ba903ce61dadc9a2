// Package ahead starts work on another core before its result is needed.
package ahead

import (
	"runtime/debug"
	"sync"
)

// Start runs work on another goroutine, and returns the way to wait for its result.
// A panic, or a fault in a mapped file, is raised in whoever waits.
func Start[T any](work func() T) (wait func() T) {
	wait = sync.OnceValue(work)
	go func() {
		defer func() { _ = recover() }() // wait raises it again
		Prepare()
		wait()
	}()
	return wait
}

// Prepare readies a new goroutine. A mapped file that was cut short then panics and does not kill
// the process, and the stack is copied once while it is shallow, not at each of SQLite's deep calls.
func Prepare() {
	debug.SetPanicOnFault(true)
	growStack(0)
}

//go:noinline
func growStack(at int) byte {
	if at == 0 {
		return 0
	}
	var frame [24 << 10]byte
	return frame[at]
}
