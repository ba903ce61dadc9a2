package heap

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// askForHugePages spares a hook some hundreds of page faults. The runtime maps its heap a chunk at a time and fills it in
// order, so this takes up the rest of the current chunk, untouched, and advises the next. If either assumption fails,
// or the system has no such pages, nothing is gained and nothing is harmed.
func askForHugePages() {
	const chunk, large = 4 << 20, 40 << 10
	taken[0] = make([]byte, large)
	next := uintptr(unsafe.Pointer(unsafe.SliceData(taken[0]))) + large //nolint:gosec // The address is only a number here.
	rest := -next % chunk
	taken[1] = make([]byte, rest+large)
	_, _, _ = unix.RawSyscall(unix.SYS_MADVISE, next+rest, chunk, unix.MADV_HUGEPAGE)
}

// taken keeps those allocations on the heap.
var taken [2][]byte
