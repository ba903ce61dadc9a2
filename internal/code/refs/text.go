package refs

import (
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/remora/remora/internal/code/outline"
	"github.com/remora/remora/internal/code/source"
	"github.com/remora/remora/internal/text/analyze"
	"github.com/remora/remora/internal/text/lazy"
)

// grammar is what tracing a name needs to know of a language.
type grammar struct {
	// typeFirst is for `Cart cart`, and typeLast for `cart Cart`. Otherwise a type follows a colon.
	typeFirst, typeLast bool
	// implicitSelf lets a method be called without a receiver.
	implicitSelf bool
	// importsAll means that what a file neither defines nor imports is not the repository's.
	importsAll bool
	// included is for C and C++, where one function may be declared in several files.
	included bool
}

func grammarOf(file string) grammar {
	is := func(example string) bool { return outline.SameLanguage(file, example) }
	switch suffix := path.Ext(file); {
	case suffix == ".java", is(".cs"):
		return grammar{typeFirst: true, implicitSelf: true}
	case is(".c"):
		return grammar{typeFirst: true, implicitSelf: true, included: true}
	case is(".kt"), is(".swift"), is(".rb"):
		return grammar{implicitSelf: true}
	}
	return grammar{typeLast: is(".go"), importsAll: is(".py") || is(".js")}
}

// text is a file's code without comments and strings, though with what the strings interpolate.
type text struct {
	*source.File
	grammar
	code string
	// starts has the offset of each line.
	starts  []int
	imports func() []importing
	roots   func() map[string]bool
}

var interpolation = lazy.Regexp(`[$#]?\{[^{}"'` + "`" + `]*\([^{}]*\}`)

func (r *Resolver) text(file *source.File) *text {
	if t := r.texts[file]; t != nil {
		return t
	}
	t, code, at := &text{File: file, grammar: grammarOf(file.Path), roots: r.roots}, []byte(file.Masked()), 0
	for n, line := range file.Lines {
		if t.starts = append(t.starts, at); strings.Contains(line, "{") && strings.ContainsAny(file.Code()[n], "\"`") {
			for _, span := range interpolation().FindAllStringIndex(line, -1) {
				if line[span[0]] != '{' || strings.Contains(line[:span[0]], `f"`) || strings.Contains(line[:span[0]], "f'") {
					copy(code[at+span[0]:], strings.Replace(line[span[0]:span[1]], "$", " ", 1))
				}
			}
		}
		at += len(line) + 1
	}
	t.code, t.imports = string(code), sync.OnceValue(t.findImports)
	r.texts[file] = t
	return t
}

// span returns the offsets between which some lines lie.
func (t *text) span(start, end int) (from, to int) {
	end = min(end, len(t.Lines))
	return t.starts[start-1], t.starts[end-1] + len(t.Lines[end-1])
}

// site is one place where a name stands.
type site struct {
	*text
	name string
	at   int
	// joint is the dot, arrow or colons before it, and before is the offset of that.
	joint  string
	before int
}

func (t *text) siteAt(at int) site {
	end := at
	for end < len(t.code) && outline.InName(t.code[end]) {
		end++
	}
	s := site{text: t, name: t.code[at:end], at: at, before: at}
	head := strings.TrimRight(t.code[:at], " \t\n")
	for _, joint := range []string{".", "::", "->"} {
		arrow := joint == "->" && len(head) < at // with a space it leads to a result or a lambda's body
		if strings.HasSuffix(head, joint) && !strings.HasSuffix(head, "..") && !arrow {
			s.joint, s.before = joint, len(head)-len(joint)
		}
	}
	return s
}

// occurrences returns where a whole word stands between two offsets.
func (t *text) occurrences(word string, from, to int) (sites []site) {
	for at := from; word != ""; at += len(word) {
		next := strings.Index(t.code[at:to], word)
		if next < 0 {
			break
		}
		if at += next; at == 0 || !outline.InName(t.code[at-1]) {
			if s := t.siteAt(at); s.name == word {
				sites = append(sites, s)
			}
		}
	}
	return sites
}

// sitesOf returns where a name is used, under any alias that the file imports it by.
func (t *text) sitesOf(name string) []site {
	sites := t.occurrences(name, 0, len(t.code))
	for _, s := range slices.Clone(sites) {
		if after := source.Names(s.rest(80)); len(after) > 1 && after[0] == "as" && after[1] != name && s.inImport() {
			sites = append(sites, t.occurrences(after[1], 0, len(t.code))...)
		}
	}
	return slices.DeleteFunc(sites, func(s site) bool { return s.inImport() || s.declares() })
}

func (t *text) sitesBetween(start, end int) (sites []site) {
	for at, to := t.span(start, end); at < to; at++ {
		if outline.InName(t.code[at]) {
			sites = append(sites, t.siteAt(at))
			at += len(sites[len(sites)-1].name)
		}
	}
	return sites
}

func (s site) line() int {
	line, _ := slices.BinarySearch(s.starts, s.at+1)
	return line
}

// rest returns at most limit bytes of what follows the name on its line.
func (s site) rest(limit int) string {
	from := s.at + len(s.name)
	rest, _, _ := strings.Cut(s.code[from:min(len(s.code), from+limit)], "\n")
	return strings.TrimLeft(rest, " \t")
}

// lead returns what precedes the name on its line.
func (s site) lead() string { return strings.TrimSpace(s.code[s.starts[s.line()-1]:s.at]) }

func (s site) isCall() bool {
	rest := strings.TrimLeft(s.rest(200), "!?")
	if generic := strings.TrimPrefix(rest, "::"); strings.HasPrefix(generic, "<") {
		rest = generic[closer(generic, 0):]
	}
	return slices.ContainsFunc([]string{"(", ".(", ".call(", ".apply(", ".bind("}, func(call string) bool { return strings.HasPrefix(rest, call) }) ||
		path.Ext(s.Path) == ".rb" && !strings.HasPrefix(rest, "=") || outline.SameLanguage(s.Path, ".sh")
}

// beforeValues are the words that an expression may follow.
var beforeValues = analyze.Set("return else new await throw case yield co_return co_await do in assert delete not and or")

// declares reports whether the name is being defined or declared, rather than used.
func (s site) declares() bool {
	line, lead := s.line(), s.lead()
	previous := lastName(lead)
	if previous == "function" || s.typeFirst && s.joint == "" && s.isCall() && previous != "" && !beforeValues()[previous] && !strings.HasPrefix(lead, "#") {
		return true
	}
	defined := slices.ContainsFunc(s.Symbols(), func(symbol outline.Symbol) bool {
		return symbol.Line == line && symbol.Name == s.name && symbol.Kind != outline.Extension
	})
	return defined && !slices.Contains(source.Names(lead), s.name)
}

// lastName returns the identifier that ends a text, if one does.
func lastName(text string) string {
	start := len(text)
	for start > 0 && outline.InName(text[start-1]) {
		start--
	}
	return text[start:]
}

// farthestBracket bounds the search for a bracket's partner, which code that does not compile may lack.
const farthestBracket = 4000

const openers, closers = "([{<", ")]}>"

// closer returns the offset past the partner of the bracket that opens at an offset, or else the next offset.
func closer(code string, at int) int {
	open, shut, depth := code[at], closers[strings.IndexByte(openers, code[at])], 0
	for i := at; i < min(len(code), at+farthestBracket); i++ {
		if code[i] == open {
			depth++
		} else if code[i] == shut && (shut != '>' || code[i-1] != '-' && code[i-1] != '=') {
			if depth--; depth == 0 {
				return i + 1
			}
		}
	}
	return at + 1
}

// withoutGroup drops the bracketed group that ends a text, if one of these closers does.
func withoutGroup(code, shuts string) string {
	if code == "" || !strings.Contains(shuts, code[len(code)-1:]) {
		return code
	}
	shut := code[len(code)-1]
	open, depth := openers[strings.IndexByte(closers, shut)], 0
	for i := len(code) - 1; i >= max(0, len(code)-farthestBracket); i-- {
		switch code[i] {
		case shut:
			depth++
		case open:
			if depth--; depth == 0 {
				return strings.TrimRight(code[:i], " \t")
			}
		}
	}
	return code[:len(code)-1]
}

// upTo returns a text as far as the first of some bytes that stands outside all brackets, or a bracket that it did not open.
func upTo(code, stops string) string {
	for at := 0; at < len(code); at++ {
		switch b := code[at]; {
		case strings.IndexByte(stops, b) >= 0, strings.IndexByte(")]}", b) >= 0:
			return code[:at]
		case strings.IndexByte(openers, b) >= 0 && (b != '<' || at > 0 && code[at-1] != ' '):
			at = closer(code, at) - 1
		}
	}
	return code
}
