package transcript

import (
	"errors"

	"github.com/tidwall/gjson"
)

// A Format recognises one kind of transcript by its content, and reads it.
// It is a Lines, a Document, a Database or a OneOf.
type Format interface {
	variants() []Format
}

// OneOf joins the formats of a host that has several.
type OneOf []Format

// A Parser tells c what one record holds. An error costs that record only.
// Whatever it must remember for later records belongs in c.State, which a cursor keeps.
type Parser func(c *Conversation, record gjson.Result) error

// ErrUnknownRecord is a Parser's answer to a kind of record that it has never heard of.
var ErrUnknownRecord = errors.New("unknown kind of record")

// Lines is a format with one JSON object a line, compressed with zstd or not.
type Lines struct {
	Name string
	// Recognise is shown the file's first lines, one by one, until some format accepts one.
	Recognise func(path string, record gjson.Result) bool
	// Start, if set, gives what the file's place on disk says about its conversation.
	Start func(path string) State
	Parse Parser

	// newDecoder takes the place of Parse in a format that reads the bytes of its lines itself.
	newDecoder func() func(c *Conversation, line []byte) error
}

// Document is a format with one JSON object a file, which is read whole each time it changes.
type Document struct {
	Name string
	// Recognise is shown the start of the file, which may stop in the middle of a value.
	Recognise func(head gjson.Result) bool
	Start     func(path string) State
	// Records names the array of records. Parse first gets the fields that come before it, as one object.
	Records string
	Parse   Parser
}

// Database is a format kept in SQLite.
type Database struct {
	Name string
	// Tables must all exist for a file to be recognised.
	Tables []string
	Read   func(c *Conversation, db *DB) error
}

func (f Lines) variants() []Format    { return []Format{f} }
func (f Document) variants() []Format { return []Format{f} }
func (f Database) variants() []Format { return []Format{f} }

func (f OneOf) variants() []Format {
	var all []Format
	for _, format := range f {
		all = append(all, format.variants()...)
	}
	return all
}

// find returns the first format of kind F that accepts.
func find[F Format](formats []Format, accepts func(F) bool) (F, bool) {
	for _, format := range OneOf(formats).variants() {
		if f, ok := format.(F); ok && accepts(f) {
			return f, true
		}
	}
	var none F
	return none, false
}
