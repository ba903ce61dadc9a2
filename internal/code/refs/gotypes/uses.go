package gotypes

import (
	"go/ast"
	"go/types"
	"path"
	"slices"
	"strings"

	"github.com/remora/remora/internal/code/outline"
	"github.com/remora/remora/internal/code/source"
)

// search looks for the uses of one symbol.
type search struct {
	*loader
	target source.Definition
	// folder holds its package, whose name is home.
	folder, home string
}

// UsesOf finds the uses of a symbol in some files, which it reads in order for as long as it can afford to.
func UsesOf(library source.Library, target source.Definition, files []string) (uses source.Uses) {
	s := search{newLoader(library, target.Name), target, path.Dir(target.Path), packageOf(target.File)}
	// What is not a member is told by its package's name, for which no other file is needed.
	if s.shallow = target.Owner == ""; s.shallow {
		files = s.naming(target, files)
	} else {
		s.focus(target, target.Owner)
		s.load(s.folder)
		files = append(s.naming(target, files), files...) // the likeliest folders first
	}
	folders, grouped := byFolder(files)
	for _, folder := range folders {
		if !ast.IsExported(target.Name) && folder != s.folder {
			continue
		}
		if s.exhausted() {
			uses.Unread += len(slices.Compact(slices.Sorted(slices.Values(grouped[folder]))))
			continue
		}
		// Generated files are not in the index, so they are looked for beside those that are.
		holders := slices.DeleteFunc(append(grouped[folder], library.Unindexed(folder)...), func(file string) bool { return !s.holds(file) })
		slices.Sort(holders)
		holders = slices.DeleteFunc(slices.Compact(holders), func(file string) bool { return s.shallow && s.collectPlain(library.File(file), &uses) })
		if len(holders) > 0 {
			s.include(folder, holders)
		}
		for _, file := range holders {
			s.collect(file, &uses)
		}
	}
	return uses
}

func (s search) holds(file string) bool {
	text := s.library.File(file).Text
	return strings.HasSuffix(file, ".go") && slices.ContainsFunc(wordsIn(text, s.name), func(at int) bool {
		isMethod := s.target.Owner != "" && s.target.Kind == outline.Function
		return !isMethod || strings.HasSuffix(strings.TrimRight(text[:at], " \t\n"), ".")
	})
}

func (s search) collectPlain(file *source.File, uses *source.Uses) bool {
	lines, plain := s.plainCalls(file)
	for _, line := range lines {
		uses.Add(source.Use{File: file, Line: line})
	}
	return plain
}

func (s search) collect(file string, uses *source.Uses) {
	parsed := s.parse(file)
	ast.PreorderStack(parsed, nil, func(node ast.Node, around []ast.Node) bool {
		if ident, ok := node.(*ast.Ident); ok && ident.Name == s.name {
			if _, defines := s.info.Defs[ident]; !defines || s.info.Uses[ident] != nil {
				if use, found := s.judge(parsed, ident, around[len(around)-1]); found {
					use.File, use.Line = s.library.File(file), s.lineOf(ident.Pos())
					uses.Add(use)
				}
			}
		}
		return true
	})
}

func (s search) judge(file *ast.File, ident *ast.Ident, parent ast.Node) (use source.Use, found bool) {
	selector, _ := parent.(*ast.SelectorExpr)
	if selector != nil && selector.Sel != ident {
		selector = nil
	}
	object := s.info.Uses[ident]
	if s.shallow {
		return use, s.isPackageLevel(file, ident, parent, selector)
	}
	if object == nil {
		use.Certainty = source.Untraced
		return use, selector != nil && !s.isForeign(file, selector.X, deepestTrace)
	}
	if object.Pkg() == nil || !object.Pos().IsValid() {
		return use, false
	}
	owner := s.library.File(s.fileOf(object.Pos())).Enclosing(s.lineOf(object.Pos())).Owner
	if object.Pkg().Path() == s.folder && owner == s.target.Owner && object.Parent() == nil {
		return use, true
	}
	method, ok := object.(*types.Func)
	if ok && method.Signature().Recv() != nil && s.dispatches(method.Signature().Recv().Type()) {
		use.Through = strings.TrimPrefix(owner+"."+s.name, ".")
		return use, true
	}
	return use, false
}

// isPackageLevel reports whether a name means the target, which is no member.
func (s search) isPackageLevel(file *ast.File, ident *ast.Ident, parent ast.Node, selector *ast.SelectorExpr) bool {
	importedAs, _ := s.qualifierIn(file)
	if selector != nil {
		qualifier, ok := selector.X.(*ast.Ident)
		_, variable := s.info.Uses[qualifier].(*types.Var)
		return ok && !variable && qualifier.Name == importedAs
	}
	object := s.info.Uses[ident]
	if pair, ok := parent.(*ast.KeyValueExpr); ok && pair.Key == ident && object == nil && s.target.Kind != outline.Value {
		return false // a field
	}
	if function, ok := parent.(*ast.FuncDecl); ok && function.Name == ident {
		return false // its twin for another platform
	}
	inPackage := path.Dir(s.fileOf(ident.Pos())) == s.folder && file.Name.Name == s.home
	return (inPackage || importedAs == ".") && (object == nil || object.Pkg() != nil && object.Parent() == object.Pkg().Scope())
}

// dispatches reports whether a call on a receiver may reach the target, because that is an interface which its owner satisfies.
func (s search) dispatches(receiver types.Type) bool {
	contract, ok := receiver.Underlying().(*types.Interface)
	pkg := s.packages[s.folder]
	if !ok || pkg == nil || pkg.Scope().Lookup(s.target.Owner) == nil {
		return false
	}
	return s.satisfies(pkg.Scope().Lookup(s.target.Owner).Type(), contract)
}

// deepestTrace is how many assignments isForeign follows.
const deepestTrace = 4

// isForeign reports whether a value plainly comes from a package outside the repository.
func (s search) isForeign(file *ast.File, e ast.Expr, depth int) bool {
	switch e := ast.Unparen(e).(type) {
	case *ast.CallExpr:
		return s.isForeign(file, e.Fun, depth)
	case *ast.UnaryExpr:
		return s.isForeign(file, e.X, depth)
	case *ast.CompositeLit:
		return s.isForeign(file, e.Type, depth)
	case *ast.SelectorExpr:
		if object := s.info.Uses[e.Sel]; object != nil {
			return s.isOpaque(object.Type())
		}
		return s.isForeign(file, e.X, depth)
	case *ast.Ident:
		switch object := s.info.Uses[e].(type) {
		case *types.PkgName:
			return true
		case *types.Func:
			return s.isOpaque(object.Type())
		case *types.Var:
			return s.isOpaque(object.Type()) || depth > 0 && s.isForeign(file, valueOf(file, object), depth-1)
		}
	}
	return false
}

// isOpaque is true of a type from outside the repository, and of a function that returns one.
func (s search) isOpaque(t types.Type) bool {
	switch t := types.Unalias(t).(type) {
	case *types.Pointer:
		return s.isOpaque(t.Elem())
	case *types.Signature:
		return t.Results().Len() > 0 && s.isOpaque(t.Results().At(0).Type())
	case *types.Named:
		imported, opaque := "", false
		if pkg := t.Obj().Pkg(); pkg != nil {
			imported, opaque = strings.CutPrefix(pkg.Path(), opaqueMark)
		}
		return opaque && s.folderOf(imported) == ""
	}
	return false
}

// valueOf returns the expression that a variable is declared with, or nil.
func valueOf(file *ast.File, variable *types.Var) ast.Expr {
	for node := range ast.Preorder(file) {
		if assignment, ok := node.(*ast.AssignStmt); ok {
			if at := slices.IndexFunc(assignment.Lhs, func(e ast.Expr) bool { return e.Pos() == variable.Pos() }); at >= 0 {
				return assignment.Rhs[min(at, len(assignment.Rhs)-1)]
			}
		}
	}
	return nil
}
