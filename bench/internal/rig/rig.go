// Package rig runs the program for benchmarks, in a scratch home with an empty environment.
package rig

import (
	"cmp"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/remora/remora/internal/model/embed"
)

// Rig is one user's machine.
type Rig struct {
	Program, Home string
	Env           []string
}

type failure struct{ error }

// Check ends the benchmark if there is an error.
func Check(err error) {
	if err != nil {
		panic(failure{err})
	}
}

// Must is Check for a call that returns a value too.
func Must[T any](value T, err error) T {
	Check(err)
	return value
}

// Main parses the flags, builds the program unless -remora names one, runs a benchmark and cleans up.
func Main(benchmark func(*Rig)) {
	program := flag.String("remora", "", "the `program` to time, in place of a fresh build")
	flag.Parse()
	if err := run(*program, benchmark); err != nil {
		log.Fatal(err)
	}
}

func run(program string, benchmark func(*Rig)) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			failed, expected := cause.(failure)
			if !expected {
				panic(cause)
			}
			err = failed.error
		}
	}()
	home, err := os.MkdirTemp("", "remora-bench-")
	Check(err)
	defer os.RemoveAll(home)
	r := &Rig{Home: home, Env: environment(home)}
	r.Program, err = filepath.Abs(cmp.Or(program, filepath.Join(home, "remora")))
	Check(err)
	if program == "" {
		build := exec.Command("go", "build", "-o", r.Program, "github.com/remora/remora/cmd/remora")
		build.Env = append(os.Environ(), "CGO_ENABLED=0")
		Output(build)
	}
	benchmark(r)
	r.Run("index") // waits for any worker
	return nil
}

func environment(home string) []string {
	return []string{"HOME=" + home, "USERPROFILE=" + home, "PATH=" + os.Getenv("PATH"), "REMORA_MODELS=" + Must(embed.Dir())}
}

// Another returns a second user's machine, which is cleaned up with this one.
func (r *Rig) Another() *Rig {
	home := Must(os.MkdirTemp(r.Home, "another-"))
	return &Rig{Program: r.Program, Home: home, Env: environment(home)}
}

// Command prepares any program to run in the scratch home.
func (r *Rig) Command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env = r.Home, r.Env
	return cmd
}

// Output runs a command that must succeed.
func Output(cmd *exec.Cmd) string {
	var stderr strings.Builder
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		Check(fmt.Errorf("%q: %w: %s", cmd.Args, err, &stderr))
	}
	return string(out)
}

// Run runs Remora.
func (r *Rig) Run(args ...string) string { return r.Pipe("", args...) }

// Pipe runs Remora with something on its standard input.
func (r *Rig) Pipe(input string, args ...string) string {
	cmd := r.Command(r.Program, args...)
	cmd.Stdin = strings.NewReader(input)
	return Output(cmd)
}

// Node is the floor of any hook that is written for Node.
func (r *Rig) Node() Case {
	return Case{Name: "node -e ''", Work: func(int) { Output(r.Command("node", "-e", "")) }}
}
