package codex

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/system/disk"
	"github.com/remora/remora/internal/transcript"
)

// skipInherited mutes the exchanges that a fork has copied from its parent. Where turns have ids, their keys do that.
func skipInherited(c *transcript.Conversation, prompt string) {
	parent := strings.TrimPrefix(c.Memo, sessionNamed)
	if parent == "" || c.Subagent {
		return
	}
	r := reading(c)
	if r.inherited == nil {
		r.inherited = promptsOf(findRollout(c.Path, parent))
	}
	c.Muted = c.Count < len(r.inherited) && r.inherited[c.Count] == prompt
	c.Count++
	if !c.Muted {
		c.Memo = sessionNamed
	}
}

// findRollout looks for a session beside another's file, and in Codex's folders above it.
func findRollout(beside, session string) string {
	dir := transcript.Folder(beside)
	home := filepath.Dir(strings.TrimSuffix(dir, string(filepath.Separator)+"archived_sessions") + string(filepath.Separator))
	if before, _, found := strings.Cut(dir, string(filepath.Separator)+"sessions"+string(filepath.Separator)); found {
		home = before
	}
	for _, place := range [][2]string{{dir, "*"}, {home, "sessions/*/*/*/*"}, {home, "archived_sessions/*"}} {
		names, _ := fs.Glob(os.DirFS(place[0]), place[1]) // the pattern is sound
		if at := slices.IndexFunc(names, func(name string) bool { return strings.Contains(name, session+".jsonl") }); at >= 0 {
			return filepath.Join(place[0], names[at])
		}
	}
	return ""
}

func promptsOf(rollout string) []string {
	prompts := []string{}
	format := transcript.Lines{Name: name, Recognise: isRolloutLine, Parse: func(_ *transcript.Conversation, line gjson.Result) error {
		if text, via := readPrompt(line.Get("payload.message").Str); line.Get("payload.type").Str == "user_message" && text != "" && via != memory.Retry {
			prompts = append(prompts, strings.Clone(text))
		}
		return nil
	}}
	_, _ = transcript.Read(rollout, []transcript.Format{format}, transcript.Cursor{}, nil, nil) // with no parent, nothing is repeated
	return prompts
}

// runIn reads how a session came about from the first line of its rollout, since no hook is told.
func runIn(rollout string) memory.Via {
	file, err := disk.Open(rollout)
	if err != nil {
		return ""
	}
	defer file.Close()
	head := make([]byte, 4<<10) // the long instructions come after all that is wanted
	n, _ := file.Read(head)
	return runOf(gjson.GetBytes(head[:n], "payload"))
}
