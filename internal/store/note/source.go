package note

import (
	"strings"

	"github.com/remora/remora/internal/system/disk"
)

// Source returns the content of a note's file as a text field holds it: in UTF-8, with LF.
func Source(content []byte) string {
	text, _ := disk.DecodeForEdit(content)
	lines := splitLines(text)
	for i, line := range lines {
		lines[i] = plain(line) + "\n"
	}
	return strings.Join(lines, "")
}

// WithSource returns the content with an edit of its Source. The encoding, the line ends and the bytes of each line that stays are kept.
func WithSource(content []byte, source string) []byte {
	text, encode := disk.DecodeForEdit(content)
	f := &file{body: splitLines(text), lineEnd: splitFile(text).lineEnd}
	f.setText(strings.Trim(source, "\n"))
	return encode(strings.Join(f.body, ""))
}
