package main

import (
	"fmt"
	"math/rand"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tidwall/gjson"
)

// user runs the program, which TestMain has put on PATH, in a scratch home.
type user struct {
	*testing.T
	home string
	env  []string
}

func newUser(t *testing.T) user {
	home := t.TempDir()
	return user{t, home, []string{"HOME=" + home, "USERPROFILE=" + home, "GORACE=atexit_sleep_ms=0"}}
}

func (u user) command(args ...string) *exec.Cmd {
	cmd := exec.Command("remora", args...)
	cmd.Dir, cmd.Env = u.home, u.env
	return cmd
}

func (u user) run(args ...string) string {
	u.Helper()
	out, err := u.command(args...).CombinedOutput()
	if err != nil {
		u.Errorf("%q: %v: %s", args, err, out)
	}
	return string(out)
}

func (u user) count(path string, args ...string) int {
	u.Helper()
	return len(gjson.Get(u.run(append(args, "--json")...), path).Array())
}

func TestManyFirstWriters(t *testing.T) {
	u := newUser(t)
	const writers, texts = 24, 12
	var group sync.WaitGroup
	for i := range writers {
		group.Go(func() { u.run("add", fmt.Sprint("walrus number ", i%texts)) })
	}
	group.Wait()
	if listed, found := u.count("notes", "view"), u.count("hits", "search", "walrus", "--limit", "99"); listed != texts || found != texts {
		t.Errorf("%d texts gave %d notes, of which %d are found", texts, listed, found)
	}
}

func TestKilledImportsLoseAndDoubleNothing(t *testing.T) {
	u, random := newUser(t), rand.New(rand.NewSource(1))
	const rounds, each = 12, 50
	var transcript strings.Builder
	var usual time.Duration
	for round := range rounds {
		for i := range each {
			fmt.Fprintf(&transcript, `{"session":"s%d","id":"%d","role":"user","text":"walrus %d"}`+"\n", round, i, i)
		}
		if err := os.WriteFile(u.home+"/talk.jsonl", []byte(transcript.String()), 0o600); err != nil {
			t.Fatal(err)
		}
		cmd, started := u.command("import", "talk.jsonl"), time.Now()
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		if round > 0 {
			time.Sleep(time.Duration(random.Float64() * float64(usual)))
			_ = cmd.Process.Kill()
		}
		if _ = cmd.Wait(); round == 0 {
			usual = time.Since(started)
		}
	}
	u.run("import", "talk.jsonl")
	if found := u.count("hits", "search", "walrus", "--limit", "9999"); found != rounds*each {
		t.Errorf("found %d turns, want %d", found, rounds*each)
	}
}

func TestHookGivesUpOnSilentPipe(t *testing.T) {
	u := newUser(t)
	cmd := u.command("hook", "claude")
	stdin, err := cmd.StdinPipe()
	if err != nil {
		t.Fatal(err)
	}
	defer stdin.Close()
	if out, err := cmd.Output(); err != nil || len(out) > 0 {
		t.Fatalf("got %q, %v", out, err)
	}
	if log := u.run("log"); !strings.Contains(log, "gave up") {
		t.Errorf("the log does not say why: %s", log)
	}
}
