package rig

import (
	"bufio"
	"os"
	"os/exec"
	"strings"
)

// Server is one of Remora's servers, running.
type Server struct {
	URL string
	cmd *exec.Cmd
}

// Listen starts a command whose first line of output is its URL.
func (r *Rig) Listen(args ...string) Server {
	cmd := r.Command(r.Program, args...)
	cmd.Stderr = os.Stderr
	out := Must(cmd.StdoutPipe())
	Check(cmd.Start())
	return Server{strings.TrimSpace(Must(bufio.NewReader(out).ReadString('\n'))), cmd}
}

// HeldMB returns the most memory that it has held so far.
func (s Server) HeldMB() int { return HeldMB(s.cmd.Process.Pid) }

// Stop ends it.
func (s Server) Stop() {
	Check(s.cmd.Process.Kill())
	_ = s.cmd.Wait() // it was killed
}
