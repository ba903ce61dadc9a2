package settings

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
	"github.com/tidwall/gjson"
)

// JSON is a settings file. It is edited as a syntax tree, so its order, spacing and comments survive.
type JSON struct {
	Path string
	// Comments is set where the host allows them, and trailing commas.
	Comments bool
}

// File returns the file's path.
func (j JSON) File() string { return j.Path }

// Element is an item of the list at a path of keys.
type Element struct {
	JSON
	At    []string
	Value any
	// Ours recognises the item or, if Inner is set, an item of the list that it has under that key.
	Ours  func(gjson.Result) bool
	Inner string
}

// Add replaces any older form of the item.
func (e Element) Add(text string) (string, error) {
	return e.edit(text, func(d *document) error {
		value, err := d.reach(e.At, &hujson.Array{})
		if err != nil {
			return err
		}
		list := value.Value.(*hujson.Array)
		if slices.ContainsFunc(list.Elements, func(item hujson.Value) bool { return equal(item, e.Value) }) {
			return errUnchanged
		}
		e.drop(list)
		item, err := d.format(e.Value, len(e.At)+1)
		item.BeforeExtra = d.newline(len(e.At) + 1)
		if len(list.Elements) == 0 {
			list.AfterExtra = append(bytes.TrimSpace(list.AfterExtra), d.newline(len(e.At))...)
		}
		list.Elements = append(list.Elements, item)
		return err
	})
}

// Remove also removes the lists and objects that are then empty.
func (e Element) Remove(text string) (string, error) {
	return e.edit(text, func(d *document) error {
		value := d.find(e.At)
		if value == nil || value.Value.Kind() != '[' || !e.drop(value.Value.(*hujson.Array)) {
			return errUnchanged
		}
		d.prune(e.At)
		return nil
	})
}

func (e Element) drop(list *hujson.Array) (dropped bool) {
	ours := func(item hujson.Value) bool {
		is := e.Ours(gjson.ParseBytes(standard(item)))
		dropped = dropped || is
		return is
	}
	list.Elements = slices.DeleteFunc(list.Elements, func(item hujson.Value) bool {
		if e.Inner == "" {
			return ours(item)
		}
		if value := member(&item, e.Inner); value != nil && value.Value.Kind() == '[' {
			inner := value.Value.(*hujson.Array)
			before := len(inner.Elements)
			inner.Elements = slices.DeleteFunc(inner.Elements, ours)
			return before > 0 && len(inner.Elements) == 0
		}
		return false
	})
	return dropped
}

// Member is the value at a path of keys.
type Member struct {
	JSON
	At    []string
	Value any
}

// Add sets the value.
func (m Member) Add(text string) (string, error) {
	return m.edit(text, func(d *document) error {
		if value := d.find(m.At); value != nil && equal(*value, m.Value) {
			return errUnchanged
		}
		formatted, err := d.format(m.Value, len(m.At))
		if err != nil {
			return err
		}
		value, err := d.reach(m.At, formatted.Value)
		if err == nil {
			value.Value = formatted.Value
		}
		return err
	})
}

// Remove also removes the objects that are then empty.
func (m Member) Remove(text string) (string, error) {
	return m.edit(text, func(d *document) error {
		value := d.find(m.At)
		if value == nil {
			return errUnchanged
		}
		value.Value = &hujson.Object{}
		d.prune(m.At)
		return nil
	})
}

var errUnchanged = errors.New("nothing to do")

func (j JSON) edit(text string, change func(*document) error) (string, error) {
	source := text
	if strings.TrimSpace(text) == "" {
		source = "{}\n"
	}
	root, err := hujson.Parse([]byte(source))
	switch {
	case err != nil:
		return text, fmt.Errorf("it is not JSON (%s)", strings.TrimPrefix(err.Error(), "hujson: "))
	case !j.Comments && !root.IsStandard():
		return text, errors.New("it is not JSON (it has a comment or a trailing comma)")
	case root.Value.Kind() != '{':
		return text, errors.New("it is not a JSON object")
	}
	d := document{root: &root, indent: "  "}
	if members := root.Value.(*hujson.Object).Members; len(members) > 0 {
		if before := members[0].Name.BeforeExtra; bytes.ContainsRune(before, '\n') {
			d.indent = string(before[bytes.LastIndexByte(before, '\n')+1:])
		}
	}
	if err := change(&d); errors.Is(err, errUnchanged) {
		return text, nil
	} else if err != nil {
		return text, err
	}
	return string(root.Pack()), nil
}

func standard(value hujson.Value) []byte {
	value = value.Clone()
	value.Minimize()
	return value.Pack()
}

func equal(found hujson.Value, wanted any) bool {
	data, err := json.Marshal(wanted)
	return err == nil && reflect.DeepEqual(gjson.ParseBytes(standard(found)).Value(), gjson.ParseBytes(data).Value())
}
