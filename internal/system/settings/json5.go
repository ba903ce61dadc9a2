package settings

import (
	"strconv"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/remora/remora/internal/text/lazy"
)

// token matches a comment, a string, a bare key with its colon, or a bare value.
var token = lazy.Regexp(`(?s)//[^\n]*|/\*.*?\*/|"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|[\pL\pN_$]+\s*:|[-+.\w]+`)

// parseJSON5 gives a tree whose literals are spelled as in the text. The parser knows none of
// JSON5's bare keys, single quotes and numbers, so it is shown a standard form of each.
func parseJSON5(text string) (hujson.Value, error) {
	var shown []byte
	spelled, done := map[int]string{}, 0
	for _, span := range token().FindAllStringIndex(text, -1) {
		found := text[span[0]:span[1]]
		literal := strings.TrimRight(found, ": \t\r\n")
		if found[0] == '/' || literal == found && !isJSON5Value(literal) {
			continue
		}
		shown = append(shown, text[done:span[0]]...)
		spelled[len(shown)], done = literal, span[0]+len(literal)
		shown = append(shown, standardLiteral(hujson.Literal(literal))...)
	}
	root, err := hujson.Parse(append(shown, text[done:]...))
	if err != nil {
		return root, err
	}
	for value := range root.All() {
		if literal, ok := spelled[value.StartOffset]; ok {
			value.Value = hujson.Literal(literal)
		}
	}
	return root, nil
}

func isJSON5Value(literal string) bool {
	_, notWhole := strconv.ParseInt(literal, 0, 64)
	_, notReal := strconv.ParseFloat(literal, 64)
	return literal[0] == '\'' || literal[0] == '"' || notWhole == nil || notReal == nil
}

// standardLiteral respells a key or string of JSON5. Its extra forms of number become strings, as none is ever read.
func standardLiteral(literal hujson.Literal) hujson.Literal {
	if literal.IsValid() {
		return literal
	}
	text := string(literal)
	if text[0] == '\'' || text[0] == '"' {
		text = strings.NewReplacer(`\\`, `\`, `\'`, `'`, `\"`, `"`, "\\\n", "").Replace(text[1 : len(text)-1])
	}
	return hujson.String(text)
}
