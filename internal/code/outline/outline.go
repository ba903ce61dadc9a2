// Package outline finds the definitions in a source file, and cuts the file into chunks along them.
// Go is parsed. Other languages are read by keyword and indentation, which needs no grammar
// and survives macros and half-written code.
package outline

import (
	"path"
	"strings"
)

// Kind is the sort of thing that a symbol names.
type Kind uint8

// The kinds. An Extension adds to a type that is defined elsewhere, as Rust's impl does.
const (
	Value Kind = iota + 1
	Function
	Type
	Extension
)

// Symbol is one definition. Lines count from 1.
type Symbol struct {
	Name string
	Kind Kind
	// Owner names the type or function that it belongs to, if any.
	Owner string
	// Line holds the name. Start and End take in its comment, its attributes and its body.
	Line, Start, End int
}

// FullName returns the name after its owner's.
func (s Symbol) FullName() string {
	return strings.TrimPrefix(s.Owner+"."+s.Name, ".")
}

// Of returns the symbols of a file in the order of their lines, or none if its language is not known.
func Of(name, text string) []Symbol {
	suffix := suffixOf(name, text)
	if suffix == ".go" {
		return ofGo(Hollowed(text, ""))
	}
	if lang := languages()[suffix]; lang != nil {
		return lang.scan(text)
	}
	return nil
}

// Masked returns a text with its comments and the insides of its strings blanked. Every other byte keeps its place.
func Masked(name, text string) string {
	suffix := suffixOf(name, text)
	if suffix == ".go" {
		suffix = ".js" // whose comments and quotes are Go's too
	}
	if lang := languages()[suffix]; lang != nil {
		return lang.mask(text)
	}
	return text
}

// Known reports whether a file's name is that of source code which can be outlined.
func Known(name string) bool {
	suffix := suffixOf(name, "")
	return suffix == ".go" || languages()[suffix] != nil
}

// SameLanguage reports whether code in one file can call code in the other.
func SameLanguage(a, b string) bool {
	family := func(name string) string {
		suffix := suffixOf(name, "")
		if suffix == ".kt" || suffix == ".kts" {
			return ".java"
		}
		return suffix
	}
	return family(a) == family(b) || languages()[family(a)] != nil && languages()[family(a)] == languages()[family(b)]
}

func suffixOf(name, text string) string {
	suffix := strings.ToLower(path.Ext(name))
	if first, _, _ := strings.Cut(text, "\n"); suffix == "" && strings.HasPrefix(first, "#!") {
		for _, interpreter := range [][2]string{{"python", ".py"}, {"ruby", ".rb"}, {"node", ".js"}, {"sh", ".sh"}} {
			if strings.Contains(first, interpreter[0]) {
				return interpreter[1]
			}
		}
	}
	return suffix
}
