package outline

import (
	"strings"
	"sync"
)

// language is what the scanner needs to know of one.
type language struct {
	// keywords open a definition whose name follows them.
	keywords map[string]Kind
	// comment opens a comment that runs to the end of the line. With "//" come /* */ comments too.
	comment string
	// quotes delimit strings on one line, and longQuotes strings that may span lines.
	quotes     string
	longQuotes []string
	// signatures is set where a function needs no keyword, only a name and parameters.
	signatures bool
	// preprocessed is set for C and C++, where a keyword such as struct also appears in mere uses of a type.
	preprocessed bool
}

func keywords(types, functions, values, extensions string) map[string]Kind {
	all := map[string]Kind{}
	for kind, words := range map[Kind]string{Type: types, Function: functions, Value: values, Extension: extensions} {
		for word := range strings.FieldsSeq(words) {
			all[word] = kind
		}
	}
	return all
}

// languages gives the language of each file suffix.
var languages = sync.OnceValue(func() map[string]*language {
	const both = `"'`
	triple := []string{`"""`}
	bySuffix := map[string]*language{}
	for suffixes, lang := range map[string]*language{
		".py .pyi": {keywords: keywords("class", "def", "", ""), comment: "#", quotes: both, longQuotes: []string{`"""`, `'''`}},
		".js .jsx .mjs .cjs .ts .tsx .mts .cts": {keywords: keywords("class interface enum type", "function", "const let var", ""),
			comment: "//", quotes: both, longQuotes: []string{"`"}, signatures: true},
		".java": {keywords: keywords("class interface enum record", "", "", ""), comment: "//", quotes: both, longQuotes: triple, signatures: true},
		".c .h .cc .cpp .cxx .hh .hpp .hxx .inl": {keywords: keywords("class struct union enum using concept", "", "", ""),
			comment: "//", quotes: both, signatures: true, preprocessed: true},
		".cs":            {keywords: keywords("class interface enum struct record", "", "", ""), comment: "//", quotes: both, longQuotes: triple, signatures: true},
		".rs":            {keywords: keywords("struct enum trait type union", "fn macro_rules", "const static", "impl"), comment: "//", quotes: `'`, longQuotes: []string{`"`}},
		".rb .rake":      {keywords: keywords("class module", "def", "", ""), comment: "#", quotes: both},
		".php":           {keywords: keywords("class interface trait enum", "function", "const", ""), comment: "//", quotes: both},
		".kt .kts":       {keywords: keywords("class interface object enum typealias", "fun", "val var", ""), comment: "//", quotes: both, longQuotes: triple},
		".swift":         {keywords: keywords("class struct enum protocol actor typealias", "func", "let var", "extension"), comment: "//", quotes: `"`, longQuotes: triple},
		".sh .bash .zsh": {keywords: keywords("", "function", "", ""), comment: "#", quotes: both, signatures: true},
	} {
		for suffix := range strings.FieldsSeq(suffixes) {
			bySuffix[suffix] = lang
		}
	}
	return bySuffix
})

// stringEnd marks where a masked string closes, so that its last line counts as code but opens nothing.
const stringEnd = "`"

// mask blanks comments and the insides of strings, and leaves every other byte in its place.
func (l *language) mask(text string) string {
	masked := []byte(text)
	for at := 0; at < len(text); {
		length := l.opaque(text, at)
		for i := at; i < at+length; i++ {
			if masked[i] != '\n' {
				masked[i] = ' '
			}
		}
		if length > 0 && text[at] != l.comment[0] {
			masked[at] = '"'
			if last := at + length - 1; masked[last] == ' ' {
				masked[last] = stringEnd[0]
			}
		}
		at += max(1, length)
	}
	return string(masked)
}

// opaque returns the length of the comment or string that opens at a place, or 0.
func (l *language) opaque(text string, at int) int {
	rest := text[at:]
	switch rest[0] {
	case '#', '/':
		if l.comment == "//" && strings.HasPrefix(rest, "/*") {
			return closing(rest, 2, "*/", false)
		}
		if strings.HasPrefix(rest, l.comment) && (at == 0 || !strings.ContainsRune(`\${`, rune(text[at-1]))) {
			return len(firstLine(rest))
		}
	case '"', '\'', '`':
		for _, quote := range l.longQuotes {
			if strings.HasPrefix(rest, quote) {
				return closing(rest, len(quote), quote, true)
			}
		}
		// Where a single quote opens no string, it opens a character or else a lifetime.
		lifetime := l.quotes == `'` && len(rest) > 2 && rest[1] != '\\' && rest[2] != '\''
		if strings.Contains(l.quotes, rest[:1]) && !lifetime {
			return closing(firstLine(rest), 1, rest[:1], true)
		}
	}
	return 0
}

// closing returns the length of text through its first closer. What is never closed runs to the end.
func closing(text string, from int, closer string, escapes bool) int {
	for at := from; at < len(text); at++ {
		if escapes && text[at] == '\\' {
			at++
		} else if text[at] == closer[0] && strings.HasPrefix(text[at:], closer) {
			return at + len(closer)
		}
	}
	return len(text)
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	return line
}
