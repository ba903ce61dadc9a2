package sse

import (
	"slices"
	"testing"
)

func split(stream []byte, size int) (events []string) {
	s := Splitter{Handle: func(data []byte) error { events = append(events, string(data)); return nil }}
	for piece := range slices.Chunk(stream, size) {
		_, _ = s.Write(piece)
	}
	return events
}

const sample = ": ping\n\nevent: a\r\ndata: 一\r\ndata:two\r\n\r\n\ndata: [DONE]\n\ndata: unfinished"

func TestEvents(t *testing.T) {
	if got := split([]byte(sample), 1); !slices.Equal(got, []string{"一\ntwo", "[DONE]"}) {
		t.Errorf("got %q", got)
	}
}

func FuzzCutsDoNotMatter(f *testing.F) {
	f.Add([]byte(sample), uint8(6))
	f.Fuzz(func(t *testing.T, stream []byte, size uint8) {
		if cut, whole := split(stream, int(size)+1), split(stream, len(stream)+1); !slices.Equal(cut, whole) {
			t.Errorf("%q, want %q", cut, whole)
		}
	})
}
