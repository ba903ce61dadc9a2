package codex

import (
	"path/filepath"
	"strings"

	"github.com/remora/remora/internal/host"
	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/text/lazy"
	"github.com/remora/remora/internal/transcript"
)

// instructions has, of each folder, the override or else the file itself, and no more than Codex reads by default.
func instructions(env host.Env, checkout string) (text string) {
	const mostBytes = 32 << 10
	for _, folder := range []string{dir(env), checkout} {
		found := transcript.Existing(filepath.Join(folder, "AGENTS.override.md"), filepath.Join(folder, "AGENTS.md"))
		file := host.Instructions(false, found[:min(len(found), 1)]...)
		text += file[:min(len(file), mostBytes)] + "\n"
	}
	return text
}

var taskMarks = lazy.Regexp(`\s*\[Task \d+\]`)

// memos reads the one memory that Codex keeps for all projects. MEMORY.md has groups that name their folder,
// and memory_summary.md has what holds everywhere, and then an index.
func memos(env host.Env, checkout string) (all []memory.Memo) {
	for _, name := range []string{"MEMORY.md", "memory_summary.md"} {
		text, changed := host.ReadMarkdown(filepath.Join(dir(env), "memories", name))
		group, applies := "", false
		for i, item := range host.Items(text) {
			if i == 0 || item.Headings[0] != group {
				group, applies = item.Headings[0], checkout == "" && !strings.HasPrefix(item.Headings[0], "Task Group")
			}
			if _, scope, found := strings.Cut(item.Text, "applies_to:"); found && !item.Listed {
				scope, _, _ = strings.Cut(scope, "reuse_rule")
				applies = checkout != "" && namesFolder(scope, checkout)
			}
			section := item.Headings[1]
			if !applies || !item.Listed || strings.HasPrefix(section, "Task ") || strings.HasPrefix(section, "What's in Memory") {
				continue
			}
			memo := memory.Memo{Name: name, Text: taskMarks().ReplaceAllString(item.Text, ""), Time: changed}
			if section == "User preferences" {
				memo.Kind = memory.Preference
			}
			all = append(all, memo)
		}
	}
	return all
}

// namesFolder reports whether a text has the path of a folder, or of one below it.
func namesFolder(text, folder string) bool {
	for _, rest := range strings.Split(text, folder)[1:] {
		if rest == "" || strings.ContainsAny(rest[:1], "/\\;, \n`\")") {
			return true
		}
	}
	return false
}
