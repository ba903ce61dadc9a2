package disk

import (
	"bytes"
	"io"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// DecodeForEdit takes a file's byte order mark off, and turns UTF-16 into UTF-8. Every other byte stays, valid or not.
// encode puts a text back into the same form.
func DecodeForEdit(data []byte) (text string, encode func(string) []byte) {
	for mark, order := range map[string]unicode.Endianness{"\xff\xfe": unicode.LittleEndian, "\xfe\xff": unicode.BigEndian} {
		if bytes.HasPrefix(data, []byte(mark)) {
			// Both directions replace what they cannot convert, and never fail.
			utf16 := unicode.UTF16(order, unicode.UseBOM)
			decoded, _ := utf16.NewDecoder().Bytes(data)
			return string(decoded), func(text string) []byte {
				encoded, _ := utf16.NewEncoder().Bytes([]byte(text))
				return encoded
			}
		}
	}
	rest := bytes.TrimPrefix(data, []byte("\ufeff"))
	mark := string(data[:len(data)-len(rest)])
	return string(rest), func(text string) []byte { return []byte(mark + text) }
}

// Text reads UTF-8, or UTF-16 with a byte order mark, and gives it Unix line ends.
// It stops as soon as the text is over limit bytes.
func Text(r io.Reader, limit int64) (string, error) {
	data, err := io.ReadAll(io.LimitReader(Decode(r), limit+1))
	if err != nil {
		return "", err
	}
	if int64(len(data)) > limit {
		return "", tooLarge(limit)
	}
	return strings.ReplaceAll(strings.ReplaceAll(string(data), "\r\n", "\n"), "\r", "\n"), nil
}

// Decode gives UTF-8 as it reads, for text that is wanted before its end.
func Decode(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(unicode.UTF8.NewDecoder()))
}
