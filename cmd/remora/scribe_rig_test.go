package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/remora/remora/internal/system/disk"
	"github.com/remora/remora/internal/system/ident"
)

func (u *user) daily() (text string) {
	paths, _ := filepath.Glob(u.path("memory/*.md"))
	for _, path := range paths {
		data, err := os.ReadFile(path)
		u.check(err)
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
func (u *user) say(session string, age time.Duration, texts ...string) {
	u.check(disk.AppendUnsynced(u.path(sessionsDir+"/"+session+".jsonl"), []byte(openClawEvents(age, texts...))))
}

// index writes sessions.json from keys and ids in turn, the last of them the latest.
func (u *user) index(pairs ...string) {
	var entries []string
	for i := 0; i < len(pairs); i += 2 {
		entries = append(entries, fmt.Sprintf(`%q:{"sessionId":%q,"updatedAt":%d}`, "agent:ada:"+pairs[i], pairs[i+1], time.Now().UnixMilli()+int64(i)))
	}
	u.write(sessionsDir+"/sessions.json", "{"+strings.Join(entries, ",")+"}")
}

func scribeAll(more ...string) []string {
	return append([]string{"scribe", "--agents-dir", "agents", "--all-sessions", "--memory-dir", "memory"}, more...)
}

// about is an exchange whose answer alone holds a word.
func about(word string) []string {
	return []string{"Where did we leave the next parcel?", "It is behind the " + word + " in the north shed."}
}
