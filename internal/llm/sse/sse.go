// Package sse picks the events out of a server-sent stream as its bytes go by.
package sse

import (
	"bytes"
	"errors"
)

const maxEventBytes = 16 << 20

// ErrTooLarge means that an event is larger than any that a model sends.
var ErrTooLarge = errors.New("an event of the stream is over 16 MiB")

// Splitter is a writer, so that it can listen to a stream that is on its way elsewhere.
type Splitter struct {
	// Handle gets each event's data, which it must not keep. Its error ends the writing.
	Handle func(data []byte) error

	line, data []byte
}

// Write takes the next bytes of the stream, however they were cut.
func (s *Splitter) Write(p []byte) (int, error) {
	for piece := range bytes.Lines(p) {
		if s.line = append(s.line, piece...); len(s.line)+len(s.data) > maxEventBytes {
			return 0, ErrTooLarge
		}
		if piece[len(piece)-1] != '\n' {
			break
		}
		line := bytes.TrimRight(s.line, "\r\n")
		s.line = s.line[:0]
		if value, ok := bytes.CutPrefix(line, []byte("data:")); ok {
			s.data = append(append(s.data, bytes.TrimPrefix(value, []byte(" "))...), '\n')
		}
		if len(line) == 0 && len(s.data) > 0 {
			data := s.data[:len(s.data)-1]
			s.data = s.data[:0]
			if err := s.Handle(data); err != nil {
				return 0, err
			}
		}
	}
	return len(p), nil
}
