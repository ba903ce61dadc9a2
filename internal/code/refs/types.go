package refs

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/remora/remora/internal/code/outline"
	"github.com/remora/remora/internal/code/source"
	"github.com/remora/remora/internal/text/analyze"
)

// operand is the last step of an expression: a variable, a field or a call. Its name is empty if it is none of these.
type operand struct {
	site
	called bool
	// arguments are those of a call, or all that stands in a bare pair of brackets.
	arguments string
	// literal is set for a string or a collection that is written out.
	literal bool
}

// operandBefore reads backward from an offset.
func (t *text) operandBefore(end int) operand {
	code := strings.TrimRight(strings.TrimSuffix(strings.TrimRight(t.code[:end], " \t\n?!"), ".await"), " \t\n?!")
	o := operand{site: site{text: t, at: max(0, len(code)-1)}}
	if strings.HasSuffix(code, "]") || strings.HasSuffix(code, "`") || strings.HasSuffix(code, `"`) {
		o.literal = !strings.HasSuffix(code, "]") || lastName(withoutGroup(code, "]")) == "" && !strings.HasSuffix(withoutGroup(code, "]"), ")")
		return o
	}
	head := withoutGroup(code, ")}")
	o.called, o.arguments = head != code, strings.Trim(code[len(head):], " (){}")
	head = strings.TrimSuffix(withoutGroup(head, ">"), "::")
	if name := lastName(head); name != "" && (!o.called || !beforeValues()[name] || name == "new") {
		o.site = t.siteAt(len(head) - len(name))
	}
	return o
}

var (
	selves = analyze.Set("self this cls Self $this static")
	// wrappers pass on the methods of the type that they hold, and passers return their receiver or what it wraps.
	wrappers = analyze.Set(`const mut final dyn impl struct class static private public protected readonly volatile typename ref out in type typeof
Arc Rc Box Pin Ref RefMut Cow Option Optional Result Promise Readonly Final ClassVar Annotated unique_ptr shared_ptr`)
	passers = analyze.Set("clone unwrap expect as_ref as_mut borrow borrow_mut to_owned")
	// vague types say nothing of a value's methods.
	vague    = analyze.Set("any Any unknown object auto var let val dynamic")
	builtins = analyze.Set("dict list set tuple str bytes int string number boolean")
)

// foreign stands for a type that is plainly not the repository's.
const foreign = "?"

// typeOf names the type of an operand, or gives "".
func (r *Resolver) typeOf(o operand, depth int) (string, source.Certainty) {
	switch {
	case o.literal:
		return foreign, source.Traced
	case depth == 0:
		return "", source.Untraced
	case o.name == "":
		return r.concrete(o.site, castTo(o.arguments)), source.Traced
	case o.name == "super" || o.name == "base" && o.typeFirst:
		return append(r.lineage(o.text, append(o.owners(), "")[0]), foreign)[1], source.Traced
	case selves()[o.name] && o.joint == "":
		return append(o.owners(), "")[0], source.Traced
	case o.called:
		return r.resultOf(o, depth)
	}
	if class, how := r.declared(o, depth); class != "" {
		return class, how
	}
	if name := o.original(o.name); r.isType(name, o.text) || isCapitalised(name) && strings.ToUpper(name) != name && (o.joint != "." || !o.typeLast) && len(r.defined(name, o.Path)) == 0 {
		return name, source.Traced
	}
	return "", source.Untraced
}

// castTo returns the type in `x as T` or `(T) x`.
func castTo(expression string) string {
	if _, class, found := strings.Cut(expression, " as "); found {
		return headOf(class)
	}
	if class, _, found := strings.Cut(expression, ") "); found && isCapitalised(class) {
		return headOf(class)
	}
	return ""
}

// resultOf names the type that a call returns.
func (r *Resolver) resultOf(o operand, depth int) (string, source.Certainty) {
	switch {
	case r.isType(o.name, o.text), lastName(o.lead()) == "new", builtins()[o.name] && o.joint == "":
		return o.name, source.Traced
	case passers()[o.name] && o.joint != "", o.name == "new" && o.joint != "":
		if receiver := o.operandBefore(o.before); !wrappers()[receiver.name] {
			return r.typeOf(receiver, depth-1)
		}
		return "", source.Untraced
	}
	if meant, how := r.trace(o.site, depth-1); how != source.Untraced {
		for _, d := range meant {
			if class := r.text(d.File).result(d.Symbol); class != "" {
				return r.concrete(r.siteOf(d), class), how
			}
		}
	}
	// A function that is handed a type most often returns one of it.
	if class := strings.TrimSuffix(o.arguments, ".class"); r.isType(class, o.text) {
		return class, source.Guessed
	}
	if isCapitalised(o.name) && !o.typeLast && !o.typeFirst && len(r.defined(o.name, o.Path)) == 0 {
		return foreign, source.Traced
	}
	return "", source.Untraced
}

func (r *Resolver) siteOf(d source.Definition) site {
	t := r.text(d.File)
	from, to := t.span(d.Line, d.Line)
	return append(t.occurrences(d.Name, from, to), site{text: t, at: from})[0]
}

// result reads the type that a function is declared to return.
func (t *text) result(function outline.Symbol) string {
	from, to := t.span(function.Line, function.End)
	sites := t.occurrences(function.Name, from, to)
	if len(sites) == 0 || function.Kind != outline.Function {
		return ""
	}
	open := strings.IndexByte(t.code[sites[0].at:to], '(')
	if open < 0 {
		return ""
	}
	tail := strings.TrimSpace(upTo(t.code[closer(t.code, sites[0].at+open):], "{;=\n"))
	if _, class, found := strings.Cut(tail, "->"); found {
		return headOf(class)
	}
	if t.typeFirst {
		return headOf(typeEnding(sites[0].lead()))
	}
	return headOf(tail)
}

// declared names the type of a variable or a field, from the nearest place that declares or assigns it.
func (r *Resolver) declared(o operand, depth int) (string, source.Certainty) {
	if around := o.Around(o.line()); o.joint == "" && len(around) > 0 {
		outer := around[max(0, slices.IndexFunc(around, func(s outline.Symbol) bool { return s.Kind == outline.Function || s.Kind == outline.Value }))]
		from, _ := o.span(outer.Line, outer.Line)
		for _, s := range slices.Backward(o.occurrences(o.name, min(from, o.at), o.at)) {
			if class, how, declares := r.declaredAt(s, depth); declares && s.joint == "" {
				return class, how
			}
		}
	}
	if o.joint != "" {
		if class, _ := r.typeOf(o.operandBefore(o.before), depth-1); class != "" {
			for _, owner := range r.lineage(o.text, class) {
				for _, d := range o.closest(owner, r.types(owner, o.text)) {
					if class, how := r.field(r.text(d.File), o.name, d.Line, d.End, depth); class != "" {
						return class, how
					}
				}
			}
		}
	}
	if class, how := r.field(o.text, o.name, 1, len(o.Lines), depth); class != "" {
		return class, how
	}
	if _, imported := o.importOf(o.name); imported || o.joint != "" || o.implicitSelf {
		for _, d := range o.closest(o.name, r.defined(o.name, o.Path)) {
			if class, how, _ := r.declaredAt(r.siteOf(d), depth); class != "" && d.Kind == outline.Value {
				return class, how
			}
		}
	}
	return "", source.Untraced
}

// field is declared for a name that is not a function's own, between two lines.
func (r *Resolver) field(t *text, name string, start, end, depth int) (string, source.Certainty) {
	from, to := t.span(start, end)
	for _, s := range t.occurrences(name, from, to) {
		local := s.joint == "" && t.Enclosing(s.line()).Kind == outline.Function
		if local || s.joint != "" && !selves()[s.operandBefore(s.before).name] {
			continue
		}
		if class, how, _ := r.declaredAt(s, depth); class != "" {
			return class, how
		}
	}
	return "", source.Untraced
}

// declaredAt reads the type that a name is given at one site, if that declares or assigns it.
func (r *Resolver) declaredAt(s site, depth int) (class string, how source.Certainty, declares bool) {
	rest, lead := strings.TrimLeft(s.rest(200), "?!"), s.lead()
	var written string
	switch {
	case s.typeFirst && s.joint == "" && rest != "" && strings.ContainsAny(rest[:1], "=,;):({") && !strings.HasPrefix(rest, "==") && !strings.HasPrefix(rest, "::"):
		written = typeEnding(lead)
	case s.typeLast && (lead == "" || lead == "var" || strings.HasSuffix(lead, "(") || strings.HasSuffix(lead, ",")) && rest != "" && (rest[0] == '*' || outline.InName(rest[0])):
		written = upTo(rest, ",=\"")
	case !s.typeFirst && strings.HasPrefix(rest, ":") && !strings.HasPrefix(rest, "::") && !strings.HasPrefix(rest, ":="):
		if written = upTo(rest[1:], ",=;{"); strings.Contains(written, "(") || !isCapitalised(headOf(written)) && !builtins()[headOf(written)] && !vague()[headOf(written)] {
			written = ""
		}
	}
	if r.isForeign(s.text, written) {
		return foreign, source.Traced, true
	}
	if class = r.concrete(s, headOf(written)); class != "" {
		return class, source.Traced, true
	}
	if value := strings.TrimPrefix(rest, ":"); strings.HasPrefix(value, "=") && !strings.HasPrefix(value, "==") && !strings.HasPrefix(value, "=>") {
		class, how = r.typeOf(s.assigned(), depth-1)
		return class, how, class != "" || written != ""
	}
	return "", source.Untraced, written != ""
}

// isForeign reports whether a written type is qualified by a module from outside the repository, which may have a namesake of it.
func (r *Resolver) isForeign(t *text, written string) bool {
	class := headOf(written)
	before, _, _ := strings.Cut(written, class)
	module := lastName(strings.TrimRight(before, ".:"))
	if _, imported := t.importOf(module); module == "" || strings.HasSuffix(before, module) || vague()[class] || !imported && !t.typeLast {
		return module == "std"
	}
	if t.typeLast {
		return !slices.ContainsFunc(r.types(class, t), func(d source.Definition) bool { return slices.Contains(d.Lines, "package "+module) })
	}
	return r.isType(class, t) && len(t.closest(module, r.types(class, t))) == 0
}

// assigned returns the last step of the value that follows a name.
func (s site) assigned() operand {
	end := s.at + strings.IndexByte(s.code[s.at:], '=') + 1
	start := end
	for more := true; more; {
		end += len(upTo(s.code[end:], ";,\n"))
		next := strings.TrimLeft(s.code[end:], " \t\n")
		if more = strings.HasPrefix(s.code[end:], "\n") && (strings.HasPrefix(next, ".") || strings.TrimSpace(s.code[start:end]) == ""); more {
			end++
		}
	}
	o := s.operandBefore(end)
	if value := strings.TrimSpace(s.code[start:end]); o.name == "" && strings.HasPrefix(value, "{") {
		o.literal = true
	} else if strings.Contains(value, " as ") && !o.called {
		o.name, o.arguments = "", value
	}
	return o
}

// concrete replaces a type parameter by its bound, and Self by its type. It gives "" for a type that tells nothing.
func (r *Resolver) concrete(s site, class string) string {
	const longestParameter = 2
	switch {
	case selves()[class]:
		return append(s.owners(), "")[0]
	case vague()[class], class == "":
		return ""
	case len(class) > longestParameter || s.typeLast || r.isType(class, s.text):
		return s.original(class)
	}
	for _, parameter := range slices.Backward(s.occurrences(class, 0, s.at)) {
		rest := parameter.rest(200)
		if bound := headOf(strings.TrimPrefix(strings.TrimPrefix(rest, ":"), "extends ")); strings.HasPrefix(rest, "extends ") || strings.HasPrefix(rest, ": ") {
			return bound
		}
	}
	return ""
}

// typeEnding returns the type that ends a text such as `final Map<K, V>` or `const cart&`.
func typeEnding(lead string) string {
	lead = strings.TrimRight(lead, "*&? ")
	bare := withoutGroup(withoutGroup(lead, "]"), ">")
	if name := lastName(bare); name != "" && !beforeValues()[name] {
		return lead[len(bare)-len(name):]
	}
	return ""
}

// headOf returns the name that matters in a written type: Cart in `&mut Option<shop::Cart<T>>`.
func headOf(written string) string {
	for at := 0; at < len(written); at++ {
		start := at
		for at < len(written) && outline.InName(written[at]) {
			at++
		}
		name, qualifies := written[start:at], strings.HasPrefix(written[at:], ".") || strings.HasPrefix(written[at:], "::")
		if name != "" && !qualifies && !wrappers()[name] && (start == 0 || written[start-1] != '\'') {
			return name
		}
	}
	return ""
}

func isCapitalised(name string) bool {
	return unicode.IsUpper(rune(cmp.Or(strings.TrimLeft(name, "$_"), "_")[0]))
}

func (r *Resolver) types(name string, from *text) []source.Definition {
	if len(source.Names(name)) != 1 {
		return nil
	}
	return slices.DeleteFunc(r.defined(name, from.Path), func(d source.Definition) bool { return d.Kind != outline.Type })
}

func (r *Resolver) isType(name string, from *text) bool { return len(r.types(name, from)) > 0 }
