//go:build unix

package main

import (
	"fmt"
	"io/fs"
	"math/rand"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"
)

func (u *user) prompt(session, text string) *exec.Cmd {
	cmd := u.command("hook", "claude")
	cmd.Stdin = strings.NewReader(fmt.Sprintf(`{"hook_event_name":"UserPromptSubmit","session_id":%q,"prompt_id":%[1]q,"prompt":%q}`, session, text))
	return cmd
}

// under has a command started by another program.
func (u *user) under(cmd *exec.Cmd, wrapper ...string) (string, error) {
	wrapped := exec.Command(wrapper[0], append(append(wrapper[1:], cmd.Path), cmd.Args[1:]...)...)
	wrapped.Dir, wrapped.Env, wrapped.Stdin = cmd.Dir, cmd.Env, cmd.Stdin
	output, err := wrapped.CombinedOutput()
	return string(output), err
}

func TestTwoHundredWriters(t *testing.T) {
	u := newUser(t)
	const writers = 200
	var group sync.WaitGroup
	var acknowledged sync.Map
	for i := range writers {
		group.Go(func() {
			text := fmt.Sprintf("walrus w%d", i)
			cmd := u.command("add", text)
			if i%4 == 0 {
				cmd = u.prompt(text, "Remember: "+text)
			}
			output, err := cmd.CombinedOutput()
			if err != nil {
				t.Errorf("%q: %v: %s", cmd.Args, err, output)
			}
			if strings.Contains(strings.ToLower(string(output)), "kept") {
				acknowledged.Store(text, true)
			}
		})
	}
	group.Wait()
	u.run("index")
	found, want := u.json("hits.#.text", "search", "walrus", "--in", "notes", "--limit", "999").Raw, map[string]int{}
	for text := range acknowledged.Range {
		want[`(?i)"`+text.(string)+`"`] = 1
	}
	if u.counts(found, want); len(want) < writers*3/4 {
		t.Errorf("only %d were acknowledged", len(want))
	}
}

// Whatever a killed command had done, what was acknowledged holds, and the index agrees with the files.
func TestEveryKindOfWriterIsKilled(t *testing.T) {
	u, random := newUser(t), rand.New(rand.NewSource(1))
	want := map[string]int{}
	writers := []func(word string) (cmd *exec.Cmd, afterwards int){
		func(word string) (*exec.Cmd, int) { return u.command("add", "walrus "+word), 1 },
		func(word string) (*exec.Cmd, int) { return u.prompt(word, "Remember: walrus "+word), 1 },
		func(word string) (*exec.Cmd, int) { return u.command("delete", u.add("walrus "+word)), 0 },
		func(word string) (*exec.Cmd, int) {
			return u.command("edit", u.add("walrus draft"+word[1:]), "--content", "walrus "+word), 1
		},
		func(word string) (*exec.Cmd, int) {
			return u.command("add", "walrus next"+word[1:], "--supersedes", u.add("walrus "+word)), 0
		},
		func(word string) (*exec.Cmd, int) {
			u.write("vault/"+word+".md", "walrus "+word)
			return u.command("ingest", "--dir", "vault"), 1
		},
		func(word string) (*exec.Cmd, int) { u.add("walrus " + word); return u.command("index", "--rebuild"), 1 },
		func(word string) (*exec.Cmd, int) {
			u.add("walrus " + word)
			return u.command("config", "set", "recall.max_items", "4"), 1
		},
	}
	usual, killed := make([]time.Duration, len(writers)), 0
	for round := range 12 * len(writers) {
		kind, word := round%len(writers), fmt.Sprintf("w%03d", round)
		cmd, afterwards := writers[kind](word)
		var output strings.Builder
		cmd.Stdout = &output
		started := time.Now()
		u.check(cmd.Start())
		if usual[kind] > 0 {
			time.Sleep(time.Duration(random.Float64() * 1.2 * float64(usual[kind])))
			_ = cmd.Process.Kill() // it may have ended
		}
		if err := cmd.Wait(); !cmd.ProcessState.Exited() {
			killed++
		} else if u.check(err); cmd.Stdin == nil || strings.Contains(output.String(), "kept") {
			want[word] = afterwards
		}
		if usual[kind] == 0 {
			usual[kind] = time.Since(started)
		}
	}
	u.run("index")
	u.counts(u.json("hits.#.text", "search", "walrus", "--in", "notes,documents", "--limit", "999").Raw, want)
	if listed, found := u.count("notes", "view"), u.count("hits", "search", "walrus", "--in", "notes", "--limit", "999"); listed != found || killed == 0 {
		t.Errorf("%d notes, of which %d are found, after %d kills", listed, found, killed)
	}
}

// survives checks a store that cannot be written to, and that it is whole once it can.
func (u *user) survives(cause string, mend func(), wrapper ...string) {
	for _, args := range [][]string{{"add", "The heron is new"}, {"config", "set", "capture.auto", "false"}} {
		if output, err := u.under(u.command(args...), wrapper...); err == nil || !regexp.MustCompile(cause).MatchString(output) {
			u.Errorf("%q: %v: %s", args, err, output)
		}
	}
	if output, err := u.under(u.prompt("s1", "Remember: the marmot is new"), wrapper...); err != nil || strings.Contains(output, "kept") {
		u.Errorf("the hook: %v: %s", err, output)
	}
	if output, err := u.under(u.command("view"), wrapper...); err != nil || !strings.Contains(output, "walrus") {
		u.Errorf("view: %v: %s", err, output)
	}
	mend()
	u.counts(u.run("search", "walrus", "heron", "marmot", "--in", "notes"), map[string]int{"walrus": 1, "heron|marmot": 0})
	u.counts(u.run("config", "get", "capture.auto"), map[string]int{"true": 1})
}

func TestNoRoomToWrite(t *testing.T) {
	u := newUser(t)
	u.run("init", "--no-hosts", "--no-model")
	u.add("The walrus is old")
	u.survives("file too large|has room", func() {}, "sh", "-c", `trap '' XFSZ; ulimit -f 0; exec "$@"`, "sh")
}

func TestReadOnlyStore(t *testing.T) {
	u := newUser(t)
	u.run("init", "--no-hosts", "--no-model")
	u.add("The walrus is old")
	permit := func(bits fs.FileMode) {
		u.check(filepath.Walk(u.path(".remora"), func(path string, info fs.FileInfo, err error) error {
			u.check(err)
			return os.Chmod(path, info.Mode().Perm()&0o500|bits)
		}))
	}
	permit(0)
	wrapper := []string{"env"}
	if os.Geteuid() == 0 {
		wrapper = []string{"setpriv", "--bounding-set=-dac_override"} // or root could write all the same
	}
	u.survives("permission denied|make the store writable", func() { permit(0o200) }, wrapper...)
}
