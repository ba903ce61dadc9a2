// Package heap suits Go's memory to a process that is over in a moment.
package heap

import "runtime/debug"

// ForShortRun puts off the first collection, which could not pay, and makes fresh memory cheaper to touch.
func ForShortRun() {
	const percent = 800 // of Go's 4 MB
	debug.SetGCPercent(percent)
	askForHugePages()
}
