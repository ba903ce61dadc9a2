package refs

import (
	"path"
	"slices"
	"strings"

	"github.com/remora/remora/internal/code/outline"
	"github.com/remora/remora/internal/code/source"
	"github.com/remora/remora/internal/text/analyze"
)

// deepestTrace is how many declarations are followed from one site.
const deepestTrace = 4

// resolve returns the definitions that a site means, which are none if it means something outside the repository.
func (r *Resolver) resolve(s site) ([]source.Definition, source.Certainty) {
	return r.trace(s, deepestTrace)
}

func (r *Resolver) trace(s site, depth int) ([]source.Definition, source.Certainty) {
	name := s.name
	if s.joint == "" {
		name = s.original(name)
	}
	var members, free []source.Definition
	for _, d := range r.defined(name, s.Path) {
		switch {
		case d.IsMember() && (d.Kind != outline.Type || s.joint != "") && d.Name != d.Owner:
			members = append(members, d)
		case d.Owner == "" || d.Kind == outline.Type || d.File == s.File && s.within(d.Owner):
			free = append(free, d)
		}
	}
	if len(members)+len(free) == 0 {
		return nil, source.Traced
	}
	if s.joint == "" {
		return r.bare(s, members, free), source.Traced
	}
	receiver := s.operandBefore(s.before)
	if meant := r.inModule(receiver, s.joint, free); len(meant) > 0 {
		return meant, source.Traced
	}
	// An object that is given its methods one by one, as in JavaScript, is their owner.
	if owned := ownedBy(members, receiver.name); len(owned) > 0 && !receiver.called {
		return s.closest(receiver.name, owned), source.Traced
	}
	if class, how := r.typeOf(receiver, depth); class != "" {
		return r.member(s.text, class, members), how
	}
	if _, imported := s.importOf(receiver.name); imported && receiver.joint == "" && len(r.defined(receiver.name, s.Path)) == 0 {
		return nil, source.Traced // another module's
	}
	if r.isNamedAfterForeign(receiver) && !source.IsCompound(name) {
		return nil, source.Guessed
	}
	return guess(receiver.name, name, members, free)
}

// isNamedAfterForeign reports whether a variable has the name of a type that its file imports from outside the repository.
func (r *Resolver) isNamedAfterForeign(o operand) bool {
	if o.name == "" {
		return false
	}
	class := strings.ToUpper(o.name[:1]) + o.name[1:]
	statement, imported := o.importOf(class)
	return imported && !statement.relative && len(r.defined(class, o.Path)) == 0
}

// within reports whether the site lies in a symbol of some name.
func (s site) within(name string) bool {
	return slices.ContainsFunc(s.Around(s.line()), func(around outline.Symbol) bool { return around.Name == name })
}

// owners returns the types that the site lies in, the innermost first.
func (s site) owners() (owners []string) {
	for _, around := range slices.Backward(s.Around(s.line())) {
		switch {
		case around.Kind == outline.Type, around.Kind == outline.Extension:
			owners = append(owners, around.Name)
		case source.Definition{File: s.File, Symbol: around}.IsMember():
			owners = append(owners, around.Owner)
		case around.Kind == outline.Function && s.importsAll && isCapitalised(around.Name): // a constructor
			owners = append(owners, around.Name)
		}
	}
	return owners
}

// bare resolves a name that has no receiver.
func (r *Resolver) bare(s site, members, free []source.Definition) []source.Definition {
	_, imported := s.importOf(s.name)
	for _, owner := range s.owners() {
		// A function inside another may have been taken for a member.
		if meant := r.member(s.text, owner, members); len(meant) > 0 && (s.implicitSelf || !r.isType(owner, s.text) && len(free) == 0 && !imported) {
			return meant
		}
	}
	wildcard := slices.ContainsFunc(s.imports(), func(i importing) bool { return i.wildcard })
	switch {
	case len(free) == 0 && s.implicitSelf && imported:
		return s.closest(s.name, members)
	case len(free) == 0 && s.implicitSelf && source.IsCompound(s.name) && len(ownedBy(members, members[0].Owner)) == len(members) && !s.included:
		return members
	case s.typeLast:
		return slices.DeleteFunc(free, func(d source.Definition) bool { return path.Dir(d.Path) != path.Dir(s.Path) })
	case s.importsAll && !imported && !wildcard && len(s.imports()) > 0:
		return slices.DeleteFunc(free, func(d source.Definition) bool { return d.File != s.File })
	}
	return s.closest(s.name, free)
}

// inModule returns those of free that a receiver leads to, if it names a module or a namespace.
func (r *Resolver) inModule(receiver operand, joint string, free []source.Definition) []source.Definition {
	if receiver.called || receiver.name == "" || len(free) == 0 {
		return nil
	}
	_, imported := receiver.importOf(receiver.name)
	titled := slices.DeleteFunc(slices.Clone(free), func(d source.Definition) bool {
		return source.Title(d.Path) != receiver.name && (!receiver.typeLast || path.Base(path.Dir(d.Path)) != receiver.name)
	})
	switch {
	case receiver.name == "exports":
		return slices.DeleteFunc(free, func(d source.Definition) bool { return d.File != receiver.File })
	case len(titled) > 0 && (imported || receiver.joint != "" || joint == "::" || receiver.typeLast):
		return receiver.closest(receiver.name, titled)
	case receiver.name == "std", r.isType(receiver.name, receiver.text), isCapitalised(receiver.name) && joint == "::":
		return nil
	case joint == "::":
		return receiver.closest(receiver.name, free)
	case imported && receiver.joint == "" && !slices.ContainsFunc(r.defined(receiver.name, receiver.Path), isExportedValue):
		return receiver.closest(receiver.name, slices.DeleteFunc(free, func(d source.Definition) bool { return d.File == receiver.File }))
	}
	return nil
}

func isExportedValue(d source.Definition) bool { return d.Kind == outline.Value && d.Owner == "" }

func ownedBy(members []source.Definition, owner string) []source.Definition {
	return slices.DeleteFunc(slices.Clone(members), func(d source.Definition) bool { return d.Owner != owner })
}

// member returns those of members that a type has, itself or by inheritance.
func (r *Resolver) member(from *text, class string, members []source.Definition) []source.Definition {
	for _, owner := range r.lineage(from, class) {
		if owned := ownedBy(members, owner); len(owned) > 0 {
			// A type from outside the repository has only the methods that an extension adds.
			if near := from.closest(class, owned); owner == class && (len(near) > 0 || owned[0].Around(owned[0].Line)[0].Kind != outline.Extension) {
				return near
			}
			return owned
		}
	}
	return nil
}

// everyday are methods of the languages' own libraries, which a receiver of unknown type most likely means.
var everyday = analyze.Set(`get set add put pop push append insert remove delete clear has contains keys values items entries map filter find
join split slice replace match test exec next read write close open flush end on once emit call apply bind then catch size len length clone copy
update format parse send run start stop begin data count index sort reverse trim toString equals hashCode forEach indexOf push_back is_empty to_string`)

// guess resolves a member of a receiver whose type is not known, by what the receiver is called.
func guess(receiver, name string, members, free []source.Definition) ([]source.Definition, source.Certainty) {
	if len(members) == 0 {
		if source.IsCompound(name) && !everyday()[name] {
			return free, source.Untraced
		}
		return nil, source.Traced
	}
	var likest []source.Definition
	best := 0.0
	for _, d := range members {
		if likeness := resembles(receiver, d.Owner); likeness > best {
			best, likest = likeness, []source.Definition{d}
		} else if likeness == best && best > 0 {
			likest = append(likest, d)
		}
	}
	if len(likest) == 0 && !everyday()[name] {
		likest = members
	}
	if len(likest) > 0 && len(ownedBy(likest, likest[0].Owner)) == len(likest) {
		return likest, source.Guessed
	}
	return members, source.Untraced
}

// resembles is above 0 if a variable is named after a type, as cart, old_cart and crt are after ShoppingCart.
func resembles(variable, class string) (likeness float64) {
	said, words := strings.Fields(source.Spaced(variable)), strings.Fields(source.Spaced(strings.Trim(class, "$")))
	if len(said) == 0 || len(words) == 0 || !shortens(said[len(said)-1], words[len(words)-1]) {
		return 0
	}
	for _, word := range words {
		if slices.ContainsFunc(said, func(short string) bool { return shortens(short, word) }) {
			likeness++
		}
	}
	return likeness + likeness/float64(len(words))
}

// shortens reports whether short is word, or word without some of its later letters.
func shortens(short, word string) bool {
	const shortest = 3
	if len(short) < shortest || short[0] != word[0] {
		return false
	}
	for i := range len(word) {
		if short != "" && short[0] == word[i] {
			short = short[1:]
		}
	}
	return short == ""
}
