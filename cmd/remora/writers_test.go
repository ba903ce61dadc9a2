package main

import (
	"fmt"
	"math/rand"
	"os"
	"strings"
	"sync"
	"testing"
	"time"
)

func TestManyFirstWriters(t *testing.T) {
	u := newUser(t)
	const writers, texts = 24, 12
	var group sync.WaitGroup
	for i := range writers {
		group.Go(func() {
			if output, err := u.try("add", fmt.Sprint("walrus number ", i%texts)); err != nil {
				t.Errorf("%v: %s", err, output)
			}
		})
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
