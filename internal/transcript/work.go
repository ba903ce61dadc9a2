package transcript

import (
	"slices"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"
)

// What one turn keeps of its work.
const (
	maxCommands    = 20
	maxFiles       = 50
	maxActionBytes = 500
)

// Work is the commands that an assistant ran and the files that it touched.
type Work struct {
	Commands []string
	Files    []string
}

// AddCall notes a tool call. Hosts name their tools differently, but their arguments alike.
// Leave out the calls of MCP tools, whose arguments may mean anything.
func (w *Work) AddCall(tool string, arguments gjson.Result) {
	if arguments.Type == gjson.String {
		w.AddPatch(arguments.Str)
		return
	}
	arguments.ForEach(func(name, value gjson.Result) bool {
		switch name.Str {
		case "command", "cmd":
			w.AddCommand(value)
		case "input", "patch":
			w.AddPatch(value.Str)
		case "path":
			if !takesFolder(tool) {
				w.Files = append(w.Files, value.Str)
			}
		case "file_path", "notebook_path", "absolute_path", "target_file":
			w.Files = append(w.Files, value.Str)
		}
		return true
	})
}

func takesFolder(tool string) bool {
	tool = strings.ToLower(tool)
	return tool == "ls" || tool == "rg" ||
		slices.ContainsFunc([]string{"grep", "glob", "find", "search", "list"}, func(verb string) bool { return strings.Contains(tool, verb) })
}

// AddCommand notes a command given as a string or as a list of arguments.
func (w *Work) AddCommand(command gjson.Result) {
	var words []string
	for _, word := range command.Array() {
		words = append(words, word.Str)
	}
	if n := len(words); n >= 3 && slices.Contains([]string{"-c", "-lc", "-Command"}, words[n-2]) && isShell(words[0]) {
		words = words[n-1:]
	}
	line := strings.Join(words, " ")
	if strings.HasPrefix(line, "apply_patch") {
		w.AddPatch(line)
		return
	}
	w.Commands = append(w.Commands, line)
}

func isShell(program string) bool {
	program = strings.TrimSuffix(program, ".exe")
	return strings.HasSuffix(program, "sh") || strings.HasSuffix(program, "powershell")
}

// AddPatch notes the files of a patch in the form that the apply_patch tool takes.
func (w *Work) AddPatch(patch string) {
	for line := range strings.Lines(patch) {
		for _, header := range []string{"*** Add File: ", "*** Update File: ", "*** Delete File: ", "*** Move to: "} {
			if path, ok := strings.CutPrefix(line, header); ok {
				w.Files = append(w.Files, path)
			}
		}
	}
}

// Bounded returns as much of the work as one turn keeps.
func (w *Work) Bounded() Work {
	var kept Work
	kept.add(*w, "")
	return kept
}

func (w *Work) isEmpty() bool {
	return len(w.Commands) == 0 && len(w.Files) == 0
}

// add takes in more work, without repeats and within the bounds.
func (w *Work) add(more Work, dir string) {
	for _, command := range more.Commands {
		w.Commands = addBounded(w.Commands, command, maxCommands)
	}
	for _, path := range more.Files {
		w.Files = addBounded(w.Files, relative(path, dir), maxFiles)
	}
}

func addBounded(list []string, item string, limit int) []string {
	item = shorten(strings.TrimSpace(item))
	if item == "" || len(list) >= limit || slices.Contains(list, item) {
		return list
	}
	return append(list, strings.Clone(item))
}

// shorten cuts between words, because half a secret is no longer recognised as one.
func shorten(s string) string {
	if len(s) <= maxActionBytes {
		return s
	}
	end := strings.LastIndexFunc(s[:maxActionBytes], unicode.IsSpace)
	if end < 0 {
		return ""
	}
	return s[:end] + " …"
}

// relative works on text alone, because the transcript may come from another system.
func relative(path, dir string) string {
	rest, inside := strings.CutPrefix(path, strings.TrimRight(dir, `/\`))
	switch {
	case dir == "" || !inside || len(rest) < 2:
		return strings.TrimPrefix(path, "./")
	case rest[0] == '/':
		return rest[1:]
	case rest[0] == '\\':
		return strings.ReplaceAll(rest[1:], `\`, "/")
	}
	return path
}
