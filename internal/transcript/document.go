package transcript

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
)

func (f Document) read(src *source, c *Conversation) error {
	text, err := src.open(0)
	if err != nil {
		return err
	}
	defer text.close()
	c.host, c.State = f.Name, f.Start(src.path)

	err = f.readRecords(text, c)
	c.Flush()
	if _, unreadable := errors.AsType[*fs.PathError](err); unreadable {
		return err
	}
	if err != nil {
		// A decoder cannot find its way back into a broken document.
		c.Skip("the rest of the file", errBroken)
	}
	return nil
}

func (f Document) readRecords(text *stream, c *Conversation) error {
	// The decoder holds one record at a time. The limit, renewed for each, keeps that bounded.
	limited := &io.LimitedReader{R: text, N: MaxRecord}
	decoder := json.NewDecoder(limited)
	record, err := f.header(decoder)
	for n := 0; err == nil && c.err == nil; n++ {
		if err := f.Parse.parse(c, record); err != nil {
			c.Skip(fmt.Sprint("record ", n), err)
		}
		text.report()
		limited.N = 4 * MaxRecord
		if !decoder.More() {
			_, err := decoder.Token()
			return err
		}
		err = decoder.Decode(&record)
	}
	return err
}

// header reads up to the first record, and returns the fields that it passed.
func (f Document) header(decoder *json.Decoder) (json.RawMessage, error) {
	if _, err := decoder.Token(); err != nil {
		return nil, err
	}
	fields := map[string]json.RawMessage{}
	for {
		name, err := decoder.Token()
		if err != nil {
			return nil, err
		}
		if name == f.Records {
			break
		}
		var value json.RawMessage
		if err := decoder.Decode(&value); err != nil {
			return nil, err
		}
		fields[fmt.Sprint(name)] = value
	}
	if _, err := decoder.Token(); err != nil {
		return nil, err
	}
	return json.Marshal(fields)
}
