package transcript

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"
)

// MaxRecord is the size in bytes of the longest line or row that is read. A longer one is skipped.
const MaxRecord = 16 << 20

var (
	errHuge    = errors.New("longer than 16 MiB")
	errBroken  = errors.New("not a whole JSON object")
	errNotUTF8 = errors.New("not UTF-8; save the file as UTF-8")
)

// A scanner splits text into lines. Unlike bufio.Scanner it goes on after one that is too long.
type scanner struct {
	text *bufio.Reader
	line []byte
	// start and end are the line's offsets.
	start, end int64
	// ended says that the line has its newline.
	ended bool
	err   error
}

func newScanner(text io.Reader, offset int64) *scanner {
	return &scanner{text: bufio.NewReaderSize(text, bufferSize), end: offset}
}

func (s *scanner) next() bool {
	s.start, s.line = s.end, s.line[:0]
	for {
		part, err := s.text.ReadSlice('\n')
		s.end += int64(len(part))
		if len(s.line) <= MaxRecord {
			s.line = append(s.line, part...)
		}
		if errors.Is(err, bufio.ErrBufferFull) {
			continue
		}
		if s.ended = err == nil; !s.ended && !errors.Is(err, io.EOF) {
			s.err = err
		}
		return s.err == nil && s.end > s.start
	}
}

// ParseRecord checks that data is one JSON object of a size that is read, and returns a copy of it.
// For blank data it returns a result that does not exist, and no error.
func ParseRecord(data []byte) (gjson.Result, error) {
	if len(data) > MaxRecord {
		return gjson.Result{}, errHuge
	}
	// Files joined end to end carry a byte order mark into the middle.
	text := strings.TrimSpace(string(bytes.TrimPrefix(data, []byte("\ufeff"))))
	switch {
	case text == "":
		return gjson.Result{}, nil
	case text[0] != '{' || !gjson.Valid(text):
		return gjson.Result{}, errBroken
	case !utf8.ValidString(text):
		return gjson.Result{}, errNotUTF8
	}
	return gjson.Result{Type: gjson.JSON, Raw: text}, nil
}
