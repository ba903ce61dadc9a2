// Package refs finds what uses a symbol, what a function calls, and what extends a type.
//
// Go is left to go/types. In other languages a name is traced through imports, receivers and declared types.
// Nothing is compiled, run or downloaded, and a use that cannot be traced is reported as such.
package refs

import (
	"path"
	"slices"
	"sync"

	"github.com/remora/remora/internal/code/outline"
	"github.com/remora/remora/internal/code/refs/gotypes"
	"github.com/remora/remora/internal/code/source"
)

// These bound the work that a very common name costs.
const (
	mostUsingFiles    = 400
	mostDefiningFiles = 40
)

// Resolver traces names in one library. It is good for as long as that is.
type Resolver struct {
	library     source.Library
	texts       map[*source.File]*text
	definitions map[lookup][]source.Definition
	lineages    map[lookup][]string
	roots       func() map[string]bool
}

// New returns a Resolver.
func New(library source.Library) *Resolver {
	return &Resolver{library, map[*source.File]*text{}, map[lookup][]source.Definition{}, map[lookup][]string{},
		sync.OnceValue(func() map[string]bool { return rootsOf(library.Paths()) })}
}

// UsesOf finds the uses of a symbol and of its overloads.
func (r *Resolver) UsesOf(target source.Definition) (uses source.Uses) {
	paths := r.mayUse(target)
	if path.Ext(target.Path) == ".go" {
		return gotypes.UsesOf(r.library, target, paths)
	}
	uses.Unread = max(0, len(paths)-mostUsingFiles)
	r.defined(target.Name, target.Path)
	for _, path := range paths[:len(paths)-uses.Unread] {
		for _, s := range r.text(r.library.File(path)).sitesOf(target.Name) {
			if use, found := r.judge(s, target); found && (target.File != use.File || target.Line != use.Line) {
				uses.Add(use)
			}
		}
	}
	return uses
}

func (r *Resolver) mayUse(target source.Definition) []string {
	paths := slices.DeleteFunc(r.library.Mentioning(target.Name), func(path string) bool { return !outline.SameLanguage(path, target.Path) })
	return source.Nearest(paths, target.Path, len(paths))
}

// judge says whether a site uses the target, or may.
func (r *Resolver) judge(s site, target source.Definition) (use source.Use, found bool) {
	use = source.Use{File: s.File, Line: s.line()}
	meant, how := r.resolve(s)
	// A function's name that is not called is most often a variable's.
	if target.Kind == outline.Function && !s.isCall() && (how == source.Untraced || !source.IsCompound(s.name) && (how != source.Traced || s.joint == "")) {
		return use, false
	}
	use.Certainty = how
	if how == source.Untraced || slices.ContainsFunc(meant, func(d source.Definition) bool { return r.same(d, target) }) {
		return use, true
	}
	for _, d := range meant {
		if d.IsMember() && target.IsMember() && d.Owner != target.Owner && (r.inherits(target, d) || r.inherits(d, target)) {
			use.Through = d.FullName()
			return use, true
		}
	}
	return use, false
}

// same counts as one the overloads of a function, and its declaration in a header.
func (r *Resolver) same(a, b source.Definition) bool {
	sameOwner := a.Owner == b.Owner && (a.IsMember() || a.Owner == "" || a.Line == b.Line)
	return a.Name == b.Name && sameOwner && (a.File == b.File || r.text(a.File).included)
}

// Distinct drops from some namesakes each method that overrides another of them, whose uses take in its own.
func (r *Resolver) Distinct(namesakes []source.Definition) []source.Definition {
	return slices.DeleteFunc(slices.Clone(namesakes), func(d source.Definition) bool {
		return slices.ContainsFunc(namesakes, func(base source.Definition) bool {
			return d.IsMember() && base.IsMember() && d.Owner != base.Owner && r.inherits(d, base) && !r.inherits(base, d)
		})
	})
}

// Call is a line of one function that calls another.
type Call struct {
	Line   int
	Callee source.Definition
}

// CallsIn returns the calls between two lines of a file, of those functions that wanted accepts by name.
// A call that cannot be traced counts for each function that it may mean, if those are few.
func (r *Resolver) CallsIn(file *source.File, start, end int, wanted func(name string) bool) (calls []Call) {
	const mostMeanings = 3
	for _, s := range r.text(file).sitesBetween(start, end) {
		if !s.isCall() || !wanted(s.name) || s.declares() {
			continue
		}
		meant, _ := r.resolve(s)
		if slices.ContainsFunc(meant[min(len(meant), mostMeanings):], func(d source.Definition) bool { return d.File != meant[0].File || d.Owner != meant[0].Owner }) {
			continue
		}
		for _, callee := range meant {
			if callee.Kind != outline.Type {
				calls = append(calls, Call{s.line(), callee})
			}
		}
	}
	return calls
}

// lookup is a name, and what decides which of its definitions a file could mean.
type lookup struct {
	name, suffix string
	own          bool
}

func lookupOf(name, from string) lookup {
	return lookup{name, path.Ext(from), source.RoleOf(from) == source.Own}
}

// defined returns the definitions of a name that a file could mean. The project's own code cannot mean a test's.
func (r *Resolver) defined(name, from string) []source.Definition {
	key := lookupOf(name, from)
	all, known := r.definitions[key]
	if !known {
		paths := slices.DeleteFunc(slices.Clone(r.library.Defining(name)), func(path string) bool {
			return !outline.SameLanguage(path, from) || key.own && source.RoleOf(path) != source.Own
		})
		all = source.Definitions(r.library, name, source.Nearest(paths, from, mostDefiningFiles))
		r.definitions[key] = all
	}
	return slices.Clone(all)
}
