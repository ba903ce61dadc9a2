package refs

import (
	"path"
	"slices"
	"strings"

	"github.com/remora/remora/internal/code/outline"
	"github.com/remora/remora/internal/code/refs/gotypes"
	"github.com/remora/remora/internal/code/source"
	"github.com/remora/remora/internal/text/analyze"
	"github.com/remora/remora/internal/text/lazy"
)

// Subtypes returns the types that implement or extend one, the direct ones first, and how many files were too many to read.
func (r *Resolver) Subtypes(target source.Definition) (all []source.Subtype, unread int) {
	if path.Ext(target.Path) == ".go" {
		return gotypes.Subtypes(r.library, target)
	}
	all, unread = r.directSubtypes(target, "")
	const mostFollowed = 100
	for i := 0; i < min(len(all), mostFollowed); i++ {
		if all[i].Kind != outline.Type {
			continue
		}
		further, _ := r.directSubtypes(all[i].Definition, all[i].Name)
		for _, subtype := range further {
			if !slices.ContainsFunc(all, func(known source.Subtype) bool { return known.Definition == subtype.Definition }) {
				all = append(all, subtype)
			}
		}
	}
	return all, unread
}

// ForeignSubtypes is Subtypes for a type that the repository does not define, whose name may follow its package's.
func (r *Resolver) ForeignSubtypes(qualified string) []source.Subtype {
	all := gotypes.HavingMethodsOf(r.library, qualified)
	name := qualified[strings.LastIndexByte(qualified, '.')+1:]
	if user := source.Nearest(r.library.Mentioning(name), "", 1); len(all) == 0 && len(user) > 0 && path.Ext(user[0]) != ".go" {
		all, _ = r.Subtypes(source.Definition{File: r.library.File(user[0]), Symbol: outline.Symbol{Name: name}})
	}
	return all
}

func (r *Resolver) directSubtypes(target source.Definition, through string) (found []source.Subtype, unread int) {
	paths := r.mayUse(target)
	unread = max(0, len(paths)-mostUsingFiles)
	for _, path := range paths[:len(paths)-unread] {
		t := r.text(r.library.File(path))
		for _, s := range t.sitesOf(target.Name) {
			symbol, derives := s.deriving()
			if !derives || t.File == target.File && symbol.Line == target.Line {
				continue
			}
			word := s.name
			if s.joint != "" {
				word = s.operandBefore(s.before).name
			}
			// A class may have its base's name, and then does not mean itself.
			namesakes := slices.DeleteFunc(r.types(target.Name, t), func(d source.Definition) bool { return d.File == t.File && d.Line == symbol.Line })
			subtype := source.Subtype{Definition: source.Definition{File: t.File, Symbol: symbol}, Through: through}
			if (target.Kind != outline.Type || slices.Contains(t.closest(word, namesakes), target) || t.included) && !slices.Contains(found, subtype) {
				found = append(found, subtype)
			}
		}
	}
	return found, unread
}

// unnamed matches a line that derives a type without a header: Java's anonymous class, and JavaScript's prototypes.
var unnamed = lazy.Regexp(`\bnew (?:\w+\.)*(\w+)(?:<.*>)?\(.*\) *\{\s*$|(?:inherits|setPrototypeOf)\([\w.]+, *(?:\w+\.)*?(\w+)(?:\.prototype)?\)|Object\.create\((?:\w+\.)*(\w+)\.prototype`)

// deriving returns the type in whose header the site stands as a base.
func (s site) deriving() (outline.Symbol, bool) {
	line := s.line()
	for _, symbol := range slices.Backward(s.Around(line)) {
		if _, end := s.header(symbol); (symbol.Kind == outline.Type || symbol.Kind == outline.Extension) && s.at < end && line >= symbol.Line {
			return symbol, slices.Contains(s.bases(symbol), s.name) && !s.isAlias(symbol)
		}
	}
	match := unnamed().FindStringSubmatch(s.Code()[line-1])
	return outline.Symbol{Line: line, Start: line, End: line}, match != nil && slices.Contains(match[1:], s.name) && (match[1] == "" || s.typeFirst)
}

// header returns a type's text up to its body, and the offset at which that ends.
func (t *text) header(symbol outline.Symbol) (string, int) {
	from, to := t.span(symbol.Line, symbol.End)
	stops := "{;"
	switch path.Ext(t.Path) {
	case ".py", ".pyi":
		stops = ":"
	case ".rb", ".kt", ".kts":
		stops = "{\n"
	}
	header := upTo(t.code[from:to], stops)
	return header, from + len(header)
}

// isAlias is true of a type that is only another's name. An intersection in TypeScript adds to it.
func (t *text) isAlias(symbol outline.Symbol) bool {
	header, _ := t.header(symbol)
	header = withoutGenerics(header)
	return strings.Contains(header, " =") && (t.typeFirst || !strings.Contains(header, "& "))
}

var baseWords = analyze.Set("extends implements public private protected virtual final sealed with")

// bases returns the names of what a type extends or implements, or of what an alias stands for.
func (t *text) bases(symbol outline.Symbol) (names []string) {
	header, _ := t.header(symbol)
	header = strings.Join(strings.Fields(header), " ")
	if _, rest, found := strings.Cut(header, "impl"); found && symbol.Kind == outline.Extension {
		trait, _, found := strings.Cut(withoutGenerics(rest), " for ")
		if !found {
			return nil
		}
		return []string{headOf(trait)}
	}
	_, rest, _ := strings.Cut(" "+header+" ", " "+symbol.Name)
	rest, _, _ = strings.Cut(withoutGenerics(rest), " where ")
	rest, _, _ = strings.Cut(rest, " permits ")
	if strings.HasPrefix(path.Ext(t.Path), ".py") {
		rest = strings.Trim(rest, "() ")
	} else if strings.HasPrefix(rest, "(") { // the fields of a record
		rest = rest[closer(rest, 0):]
	}
	for part := range strings.FieldsFuncSeq(rest, func(r rune) bool { return strings.ContainsRune(" ,+&|", r) }) {
		if name := headOf(part); name != "" && !baseWords()[name] && !strings.Contains(part, "=") {
			names = append(names, name)
		}
	}
	return names
}

// withoutGenerics drops all that stands in angle or square brackets.
func withoutGenerics(code string) string {
	var out []byte
	for at := 0; at < len(code); at++ {
		if code[at] == '<' || code[at] == '[' {
			at = closer(code, at) - 1
		} else {
			out = append(out, code[at])
		}
	}
	return string(out)
}

// lineage returns a type's name and then those of its ancestors, the nearest first.
func (r *Resolver) lineage(from *text, class string) []string {
	const mostAncestors = 12
	key := lookupOf(class, from.Path)
	if names, known := r.lineages[key]; known {
		return slices.Clip(names)
	}
	names := []string{class}
	defer func() { r.lineages[key] = names }()
	for i := 0; i < min(len(names), mostAncestors); i++ {
		done := map[*source.File]bool{}
		for _, d := range r.types(names[i], from) {
			t := r.text(d.File)
			if done[d.File] {
				continue
			}
			done[d.File] = true
			for _, symbol := range d.Symbols() {
				if symbol.Name != d.Name || symbol.Kind != outline.Type && symbol.Kind != outline.Extension || t.typeLast {
					continue
				}
				for _, base := range t.bases(symbol) {
					if base = t.original(base); !slices.Contains(names, base) {
						names = append(names, base)
					}
				}
			}
		}
	}
	return slices.Clip(names)
}

// Has reports whether a type of some name has a member, itself or by inheritance.
func (r *Resolver) Has(class string, member source.Definition) bool {
	return slices.Contains(r.lineage(r.text(member.File), class), member.Owner)
}

// inherits reports whether one member's owner descends from another's.
func (r *Resolver) inherits(member, base source.Definition) bool {
	t := r.text(member.File)
	// A trait may be implemented for a type that is defined anywhere.
	for _, around := range member.Around(member.Line) {
		if around.Kind == outline.Extension && slices.Contains(t.bases(around), base.Owner) {
			return true
		}
	}
	return r.Has(member.Owner, base)
}
