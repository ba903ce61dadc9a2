package rig

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"
)

// HeldMB returns the most memory that a running process has held so far, or zero where there is no /proc.
// The figure that wait4 gives would include the benchmark's own.
func HeldMB(pid int) int {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	_, rest, _ := strings.Cut(string(status), "VmHWM:")
	var kilobytes int
	_, _ = fmt.Sscan(rest, &kilobytes) // it stays zero
	return kilobytes >> 10
}

// PeakMB runs a command that must succeed, and watches its memory.
func PeakMB(cmd *exec.Cmd) (peak int) {
	Check(cmd.Start())
	ended := make(chan error)
	go func() { ended <- cmd.Wait() }()
	for {
		select {
		case err := <-ended:
			Check(err)
			return peak
		case <-time.After(10 * time.Millisecond):
			peak = max(peak, HeldMB(cmd.Process.Pid))
		}
	}
}
