package note

import (
	"cmp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/system/disk"
)

// Revise returns the content of a note's file, which reads as before, changed so that it reads as after. Only the keys
// and the lines that differ are written anew. Comments, other keys, line ends and the encoding stay as they are.
func Revise(content []byte, before, after memory.Note) ([]byte, error) {
	was, err := Markdown(before)
	if err != nil {
		return nil, err
	}
	wanted, err := Markdown(after)
	if err != nil {
		return nil, err
	}
	text, encode := disk.DecodeForEdit(content)
	f := splitFile(text)
	old, now := splitFile(was), splitFile(wanted)
	for _, e := range old.entries {
		if now.entry(e.key) == nil {
			f.remove(e.key)
		}
	}
	for _, e := range now.entries {
		// A file without these two goes by its path and its time, and this write changes the time.
		implied := (e.key == "id" || e.key == "created") && f.entry(e.key) == nil
		if former := old.entry(e.key); implied || former == nil || !slices.Equal(former.lines, e.lines) {
			f.set(e)
		}
	}
	if before.Text != after.Text {
		f.setText(after.Text)
	}
	revised := encode(f.String())
	if !readsAs(revised, after) {
		return encode(strings.ReplaceAll(wanted, "\n", f.lineEnd)), nil // as when the keys are in braces, or refer to each other
	}
	return revised, nil
}

func readsAs(content []byte, want memory.Note) bool {
	got := Decode(content)
	if got.Unmerged() {
		got.Status = want.Status
	}
	same := func(a, b memory.Note) bool {
		return a.ID == b.ID && a.Revision() == b.Revision() && a.Source == b.Source && a.By == b.By && a.Quote == b.Quote
	}
	canonical, _ := Markdown(want) // Revise has made it once
	return same(got, want) || same(got, Parse(canonical))
}

// file is a note's file in parts. Every line has its own line end.
type file struct {
	// opening runs up to the first key, and closing is the second fence.
	opening []string
	entries []entry
	closing string
	body    []string
	lineEnd string
	indent  string
}

// entry is one key of the front matter with its value. The blank lines and comments that follow it are below.
type entry struct {
	key, comment string
	lines, below []string
}

func splitLines(text string) (lines []string) {
	for text != "" {
		end := strings.IndexAny(text, "\r\n") + 1
		if end == 0 {
			end = len(text)
		} else if strings.HasPrefix(text[end-1:], "\r\n") {
			end++
		}
		lines, text = append(lines, text[:end]), text[end:]
	}
	return lines
}

// plain is a line as Parse sees it, without its end.
func plain(line string) string { return strings.TrimRight(string([]rune(line)), "\r\n") }

func isBlank(line string) bool { return strings.TrimSpace(line) == "" }

// splitFile gives new fences to a file whose front matter is missing or broken, and takes all of it for the body.
func splitFile(text string) *file {
	lines, lineEnd := splitLines(text), "\n"
	if len(lines) > 0 && strings.ContainsAny(lines[0], "\r") {
		lineEnd = lines[0][strings.IndexByte(lines[0], '\r'):]
	}
	f := &file{opening: []string{fence + lineEnd}, closing: fence + lineEnd, body: lines, lineEnd: lineEnd}
	first := 1 + slices.IndexFunc(lines, func(line string) bool { return !isBlank(line) })
	length := slices.IndexFunc(lines[first:], func(line string) bool { return strings.TrimRight(line, " \t\r\n") == fence })
	if length < 0 || first == 0 || strings.TrimSpace(lines[first-1]) != fence {
		return f
	}
	var front strings.Builder
	for _, line := range lines[first : first+length] {
		front.WriteString(plain(line) + "\n")
	}
	var document yaml.Node
	if yaml.Unmarshal([]byte(front.String()), &document) != nil || len(document.Content) > 0 && document.Content[0].Kind != yaml.MappingNode {
		return f
	}
	end := first + length
	f.closing, f.body = lines[end], lines[end+1:]
	if len(document.Content) > 0 {
		for _, pair := range slices.Backward(slices.Collect(slices.Chunk(document.Content[0].Content, 2))) {
			start := min(first+pair[0].Line-1, end)
			last := end
			for last > start+1 && (isBlank(lines[last-1]) || lines[last-1][0] == '#') {
				last--
			}
			f.entries = slices.Insert(f.entries, 0, entry{strings.ToLower(pair[0].Value), pair[0].LineComment + pair[1].LineComment, lines[start:last:last], lines[last:end:end]})
			end, f.indent = start, strings.Repeat(" ", max(0, pair[0].Column-1))
		}
	}
	f.opening = lines[:end]
	return f
}

func (f *file) entry(key string) *entry {
	for i := range slices.Backward(f.entries) {
		if f.entries[i].key == key {
			return &f.entries[i]
		}
	}
	return nil
}

func (f *file) remove(key string) {
	for i := range f.entries {
		if f.entries[i].key == key {
			f.entries[i].lines = nil
		}
	}
}

func (f *file) set(wanted entry) {
	e := f.entry(wanted.key)
	if e == nil {
		f.entries = append(f.entries, entry{key: wanted.key})
		e = &f.entries[len(f.entries)-1]
	}
	e.lines = nil
	for i, line := range wanted.lines {
		if line = plain(line); i == 0 && e.comment != "" && wanted.comment == "" {
			line += " " + e.comment
		}
		e.lines = append(e.lines, f.indent+line+f.lineEnd)
	}
}

// setText keeps the blank lines around the text, and the bytes of each line that stays.
func (f *file) setText(text string) {
	start, end := 0, len(f.body)
	for start < end && isBlank(f.body[start]) {
		start++
	}
	for start < end && isBlank(f.body[end-1]) {
		end--
	}
	spelled := map[string]string{}
	for _, line := range f.body[start:end] {
		if !strings.ContainsAny(line, "\r\n") {
			line += f.lineEnd
		}
		spelled[plain(line)] = line
	}
	var lines []string
	for line := range strings.SplitSeq(text, "\n") {
		lines = append(lines, cmp.Or(spelled[line], line+f.lineEnd))
	}
	f.body = slices.Concat(f.body[:start], lines, f.body[end:])
}

func (f *file) String() string {
	lines := slices.Clone(f.opening)
	for _, e := range f.entries {
		lines = append(append(lines, e.lines...), e.below...)
	}
	if lines = append(lines, f.closing); len(f.body) > 0 && !strings.ContainsAny(f.closing, "\r\n") {
		lines = append(lines, f.lineEnd)
	}
	return strings.Join(append(lines, f.body...), "")
}
