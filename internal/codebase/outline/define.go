package outline

import (
	"strings"

	"github.com/remora/remora/internal/analyze"
)

// continuations open a line that carries on a definition at the definition's own indentation.
var continuations = analyze.Set("where rescue ensure")

// statements open a line that only looks like a definition.
var statements = analyze.Set(`if else elif elsif for foreach while do switch case catch try return throw new delete await yield
import from package using use namespace friend goto lock synchronized sizeof static_assert assert raise with unless when guard`)

// define returns what a line defines, if anything. following holds the lines after it, and within is its owner's kind.
func (l *language) define(line string, following []string, within Kind) (string, Kind) {
	const longestLine = 1000
	if len(line) > longestLine {
		return "", 0
	}
	line = skipAttributes(line)
	if first, _ := word(line); statements()[first] && l.keywords[first] == 0 {
		return "", 0
	}
	if name, kind := l.byKeyword(line); kind != 0 {
		return name, kind
	}
	stop := strings.IndexAny(line, "(={;")
	if stop < 0 {
		return "", 0
	}
	name, before := lastWord(line[:stop])
	switch rest := line[stop+1:]; {
	case name == "":
	case line[stop] == '(' && name == "function":
		if name, _ = lastWord(strings.TrimRight(before, ": ")); name != "" && strings.HasSuffix(before, ":") {
			return name, Function
		}
	case line[stop] == '(':
		member := within == Type && before != ""
		if l.signatures && within != Function && !strings.HasSuffix(before, ".") && !statements()[name] && isSignature(line[stop:], following, member) {
			return name, Function
		}
	case line[stop] == '=' && !strings.HasPrefix(rest, "="):
		return assigned(line[:stop], rest)
	case l.preprocessed && strings.HasPrefix(line, "typedef "):
		return name, Type
	case within == Type && l.signatures && before != "" && !strings.HasSuffix(before, ":"):
		return name, Value
	}
	return "", 0
}

// byKeyword reads a line such as `pub async fn name`, in which any words may precede the keyword.
func (l *language) byKeyword(line string) (string, Kind) {
	var kind Kind
	for {
		next, rest := word(line)
		switch found := l.keywords[next]; {
		case next == "" || statements()[next] && kind == 0 && found == 0:
			return "", 0
		case found != 0:
			kind, line = found, strings.TrimLeft(skipGroup(strings.TrimLeft(rest, "!*& "), '<', '>'), " ")
		case kind != 0:
			return l.named(kind, line)
		case next == "pub":
			line = skipGroup(rest, '(', ')')
		case next == "template":
			line = skipGroup(rest, '<', '>')
		default:
			line = rest
		}
	}
}

// named reads the name that opens the rest of a keyword's line.
func (l *language) named(kind Kind, line string) (string, Kind) {
	if _, target, ok := strings.Cut(line, " for "); ok && kind == Extension {
		line = strings.TrimLeft(target, "& ")
	}
	name, rest := word(line)
	// The name is the last part of Outer::Name or Receiver<T>.name, and follows a macro such as API_EXPORT.
	for {
		macro := l.preprocessed && name == strings.ToUpper(name)
		if rest = skipGroup(rest, '<', '>'); macro {
			rest = skipGroup(rest, '(', ')')
		}
		after := strings.TrimPrefix(strings.TrimPrefix(rest, "::"), ".")
		next, more := word(after)
		if next == "" || next == "final" || after == rest && !macro {
			break
		}
		name, rest = next, more
	}
	if l.preprocessed && rest != "" && !strings.ContainsAny(rest[:1], "{:=") && !strings.HasPrefix(rest, "final") {
		return "", 0
	}
	if _, value, ok := strings.Cut(rest, "="); ok && kind == Value {
		_, kind = assigned(name, value)
	}
	return name, kind
}

// assigned reads `target = value`, which defines nothing when it only imports a name.
func assigned(target, value string) (string, Kind) {
	if before, _, typed := strings.Cut(target, ": "); typed {
		target = before
	}
	name, before := lastWord(target)
	value = strings.TrimSpace(strings.TrimPrefix(strings.TrimSpace(value), "async"))
	first, rest := word(value)
	switch {
	case name == "" || first == "require" || strings.Contains(before, ","):
		return "", 0
	case first == "function", strings.HasPrefix(rest, "=>"), first == "" && strings.Contains(value, "=>"):
		return name, Function
	case strings.HasSuffix(before, "."):
		return "", 0
	}
	return name, Value
}

// isSignature tells a function's parameters from a call's arguments by the body that follows them. A member needs none.
func isSignature(line string, following []string, member bool) bool {
	const longestSignature = 20
	following = following[:min(len(following), longestSignature)]
	for strings.Count(line, "(") > strings.Count(line, ")") && len(following) > 0 {
		line, following = line+following[0], following[1:]
	}
	tail := skipGroup(line, '(', ')')
	if tail == line || strings.HasPrefix(tail, ".") || strings.HasPrefix(tail, ",") {
		return false
	}
	for _, next := range following {
		next = strings.TrimSpace(next)
		first, _ := word(next)
		if strings.ContainsAny(tail, "{;") || next == "" || !strings.ContainsAny(next[:1], "{:-") && first != "throws" && first != "where" {
			break
		}
		tail += next
	}
	end := strings.IndexAny(tail, "{;")
	return end >= 0 && tail[end] == '{' || strings.HasPrefix(tail, ":") && end < 0 || member
}

// skipAttributes drops the annotations that share a definition's line.
func skipAttributes(line string) string {
	for strings.HasPrefix(line, "@") {
		name, rest := word(line[1:])
		if name == "interface" {
			return line[1:]
		}
		line = skipGroup(rest, '(', ')')
	}
	return line
}

// skipGroup drops the bracketed group that opens text, if one does and it is closed.
func skipGroup(text string, open, shut byte) string {
	depth := 0
	for at := 0; at < len(text) && text[0] == open; at++ {
		if text[at] == open {
			depth++
		} else if text[at] == shut && text[at-1] != '-' {
			if depth--; depth == 0 {
				return strings.TrimSpace(text[at+1:])
			}
		}
	}
	return text
}

// InName reports whether a byte can be part of an identifier.
func InName(b byte) bool {
	return 'a' <= b|0x20 && b|0x20 <= 'z' || '0' <= b && b <= '9' || b == '_' || b == '$' || b >= 0x80
}

// word splits off the identifier that opens text.
func word(text string) (name, rest string) {
	end := 0
	for end < len(text) && InName(text[end]) {
		end++
	}
	return text[:end], strings.TrimSpace(text[end:])
}

// lastWord splits off the identifier that ends text, before any type parameters.
func lastWord(text string) (name, before string) {
	if text = strings.TrimSpace(text); strings.HasSuffix(text, ">") {
		text = text[:max(0, strings.LastIndexByte(text, '<'))]
	}
	start := len(text)
	for start > 0 && InName(text[start-1]) {
		start--
	}
	return text[start:], strings.TrimSpace(text[:start])
}
