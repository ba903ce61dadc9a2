package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/remora/remora/internal/disk"
	"github.com/remora/remora/internal/ident"
)

// cron runs the program as a cron line does: in a scratch home, with next to no environment.
type cron struct {
	*testing.T
	home string
	env  []string
}

func newCron(t *testing.T, env ...string) *cron {
	home := disk.RealPath(t.TempDir())
	return &cron{t, home, append(env, "HOME="+home, "USERPROFILE="+home, "TZ=UTC", "GORACE=atexit_sleep_ms=0")}
}

func (c *cron) try(args ...string) (output string, err error) {
	cmd := exec.Command("remora", args...)
	cmd.Dir, cmd.Env = c.home, c.env
	data, err := cmd.CombinedOutput()
	return string(data), err
}

func (c *cron) run(args ...string) string {
	c.Helper()
	output, err := c.try(args...)
	if err != nil {
		c.Fatalf("%q: %v\n%s", args, err, output)
	}
	return output
}

func (c *cron) fails(cause string, args ...string) string {
	c.Helper()
	output, err := c.try(args...)
	if err == nil || !strings.Contains(output, cause) {
		c.Fatalf("%q should fail with %q: %v\n%s", args, cause, err, output)
	}
	return output
}

// counts checks how often each pattern matches.
func (c *cron) counts(text string, want map[string]int) {
	c.Helper()
	for pattern, count := range want {
		if got := len(regexp.MustCompile(pattern).FindAllString(text, -1)); got != count {
			c.Fatalf("%q matches %d times, not %d, in:\n%s", pattern, got, count, text)
		}
	}
}

func (c *cron) check(err error) {
	c.Helper()
	if err != nil {
		c.Fatal(err)
	}
}

func (c *cron) path(name string) string { return filepath.Join(c.home, name) }

func (c *cron) write(name, text string) { c.check(disk.Write(c.path(name), []byte(text))) }

func (c *cron) daily() (text string) {
	paths, _ := filepath.Glob(c.path("memory/*.md"))
	for _, path := range paths {
		data, err := os.ReadFile(path)
		c.check(err)
		text += string(data)
	}
	return text
}

// openClawEvents returns a prompt and an answer in turn, a line each.
func openClawEvents(age time.Duration, texts ...string) (lines string) {
	for i, text := range texts {
		line, _ := json.Marshal(map[string]any{"type": "message", "id": ident.Random(8), "timestamp": time.Now().Add(-age),
			"message": map[string]any{"role": []string{"user", "assistant"}[i%2], "content": text}})
		lines += string(line) + "\n"
	}
	return lines
}

const sessionsDir = "agents/ada/sessions"

// say appends to one of the agent's sessions.
func (c *cron) say(session string, age time.Duration, texts ...string) {
	c.check(disk.Jot(c.path(sessionsDir+"/"+session+".jsonl"), []byte(openClawEvents(age, texts...))))
}

// index writes sessions.json from keys and ids in turn, the last of them the latest.
func (c *cron) index(age time.Duration, pairs ...string) {
	var entries []string
	for i := 0; i < len(pairs); i += 2 {
		entries = append(entries, fmt.Sprintf(`%q:{"sessionId":%q,"updatedAt":%d}`, "agent:ada:"+pairs[i], pairs[i+1], time.Now().Add(-age).UnixMilli()+int64(i)))
	}
	c.write(sessionsDir+"/sessions.json", "{"+strings.Join(entries, ",")+"}")
}

func scribeAll(more ...string) []string {
	return append([]string{"scribe", "--agents-dir", "agents", "--all-sessions", "--memory-dir", "memory"}, more...)
}

// about is an exchange whose answer alone holds a word.
func about(word string) []string {
	return []string{"Where did we leave the next parcel?", "It is behind the " + word + " in the north shed."}
}
