package settings

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// document is a parsed JSON file, and the indentation that it uses.
type document struct {
	root   *hujson.Value
	indent string
}

func (d *document) newline(depth int) hujson.Extra {
	return hujson.Extra("\n" + strings.Repeat(d.indent, depth))
}

// format spells a value as it would stand at a depth of the file.
func (d *document) format(value any, depth int) (hujson.Value, error) {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent(strings.Repeat(d.indent, depth), d.indent)
	if err := encoder.Encode(value); err != nil {
		return hujson.Value{}, err
	}
	return hujson.Parse(bytes.TrimSpace(text.Bytes()))
}

func named(key string) func(hujson.ObjectMember) bool {
	return func(m hujson.ObjectMember) bool { return m.Name.Value.(hujson.Literal).String() == key }
}

func member(parent *hujson.Value, key string) *hujson.Value {
	if object, ok := parent.Value.(*hujson.Object); ok {
		if at := slices.IndexFunc(object.Members, named(key)); at >= 0 {
			return &object.Members[at].Value
		}
	}
	return nil
}

func (d *document) find(path []string) *hujson.Value {
	value := d.root
	for _, key := range path {
		if value = member(value, key); value == nil {
			return nil
		}
	}
	return value
}

// reach is find that creates what is missing: objects on the way, and leaf at the end.
func (d *document) reach(path []string, leaf hujson.ValueTrimmed) (*hujson.Value, error) {
	value := d.root
	for depth, key := range path {
		var wanted hujson.ValueTrimmed = &hujson.Object{}
		if depth == len(path)-1 {
			wanted = leaf
		}
		if member(value, key) == nil {
			object := value.Value.(*hujson.Object)
			if len(object.Members) == 0 {
				object.AfterExtra = append(bytes.TrimSpace(object.AfterExtra), d.newline(depth)...)
			}
			object.Members = append(object.Members, hujson.ObjectMember{
				Name:  hujson.Value{BeforeExtra: d.newline(depth + 1), Value: hujson.String(key)},
				Value: hujson.Value{BeforeExtra: hujson.Extra(" "), Value: wanted},
			})
		}
		if value = member(value, key); value.Value.Kind() != wanted.Kind() {
			return nil, fmt.Errorf("%q holds another kind of value than expected", strings.Join(path[:depth+1], "."))
		}
	}
	return value, nil
}

// prune removes the empty lists and objects along a path, from its end.
func (d *document) prune(path []string) {
	for ; len(path) > 0; path = path[:len(path)-1] {
		if text := string(standard(*d.find(path))); text != "[]" && text != "{}" {
			return
		}
		parent := d.find(path[:len(path)-1]).Value.(*hujson.Object)
		if parent.Members = slices.DeleteFunc(parent.Members, named(path[len(path)-1])); len(parent.Members) == 0 && len(bytes.TrimSpace(parent.AfterExtra)) == 0 {
			parent.AfterExtra = nil
		}
	}
}
