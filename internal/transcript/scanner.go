package transcript

import (
	"bufio"
	"errors"
	"io"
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
