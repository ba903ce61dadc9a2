package transcript

import (
	"bytes"
	"encoding/json"
	"errors"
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

// ParseRecord checks that data is one JSON object of a size that is read, and returns a copy of it.
// For blank data it returns a result that does not exist, and no error.
func ParseRecord(data []byte) (gjson.Result, error) {
	data, err := trimRecord(data)
	switch {
	case len(data) == 0:
		return gjson.Result{}, err
	case !isValid(data):
		return gjson.Result{}, errBroken
	}
	return gjson.Result{Type: gjson.JSON, Raw: string(data)}, nil
}

// trimRecord makes the checks that need no parsing. It returns nothing for blank or faulty data.
func trimRecord(data []byte) ([]byte, error) {
	if len(data) > MaxRecord {
		return nil, errHuge
	}
	// Files joined end to end carry a byte order mark into the middle.
	data = bytes.TrimSpace(bytes.TrimPrefix(data, []byte("\ufeff")))
	switch {
	case len(data) == 0:
		return nil, nil
	case data[0] != '{' || data[len(data)-1] != '}':
		return nil, errBroken
	case !utf8.Valid(data):
		return nil, errNotUTF8
	}
	return data, nil
}

func isValid(data []byte) bool {
	// gjson is the faster, but it recurses without limit: enough brackets would overflow the stack.
	const safeFromOverflow = 256 << 10
	if len(data) > safeFromOverflow {
		return json.Valid(data)
	}
	return gjson.ValidBytes(data)
}
