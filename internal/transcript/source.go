package transcript

import (
	"bufio"
	"crypto/sha256"
	"encoding/hex"
	"io"
	"os"

	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	sqliteMagic = "SQLite format 3\x00"
	zstdMagic   = "\x28\xb5\x2f\xfd"

	bufferSize = 64 << 10
	edgeSize   = 4 << 10
	// maxWindow is the most that the zstd program itself accepts unasked.
	maxWindow = 128 << 20
)

// A source is an open file, up to the size it had when the read began.
type source struct {
	path     string
	file     *os.File
	size     int64
	progress func(int64)
}

func (s *source) startsWith(magic string) bool {
	head := make([]byte, len(magic))
	n, _ := s.file.ReadAt(head, 0) // a lasting error is met again by the read proper
	return string(head[:n]) == magic
}

// edges hashes both ends of the file's first size bytes.
func (s *source) edges(size int64) string {
	n := min(size, edgeSize)
	hash := sha256.New()
	ends := io.MultiReader(io.NewSectionReader(s.file, 0, n), io.NewSectionReader(s.file, size-n, n))
	_, _ = io.Copy(hash, ends) // a wrong hash costs only a read from the start
	return hex.EncodeToString(hash.Sum(nil)[:8])
}

// A stream is the text of a source, decompressed and in UTF-8.
type stream struct {
	io.Reader
	close    func()
	raw      *io.SectionReader
	start    int64
	progress func(int64)
}

// open returns the text from offset on.
func (s *source) open(offset int64) (*stream, error) {
	text := &stream{close: func() {}, progress: s.progress}
	if s.startsWith("{") {
		// With neither a byte order mark nor compression, offsets in the text are those of the file.
		text.start, offset = offset, 0
	}
	text.raw = io.NewSectionReader(s.file, text.start, s.size-text.start)
	var raw io.Reader = bufio.NewReaderSize(text.raw, bufferSize)
	if s.startsWith(zstdMagic) {
		unpacked, err := zstd.NewReader(raw, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxWindow))
		if err != nil {
			return nil, err
		}
		raw, text.close = unpacked, unpacked.Close
	}
	text.Reader = transform.NewReader(raw, unicode.BOMOverride(transform.Nop))
	if _, err := io.CopyN(io.Discard, text, offset); err != nil {
		text.close()
		return nil, err
	}
	return text, nil
}

// report says how much of the file has been read.
func (s *stream) report() {
	done, _ := s.raw.Seek(0, io.SeekCurrent) // asking for the position cannot fail
	s.progress(s.start + done)
}
