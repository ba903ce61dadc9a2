// Package gotypes resolves Go's names with go/types. It reads only the repository: a package from elsewhere
// is stood in for by one of opaque types, and errors are passed over, so code that does not compile is still read.
package gotypes

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/remora/remora/internal/code/outline"
	"github.com/remora/remora/internal/code/source"
)

const (
	// mostBytes of source are parsed for one question, which bounds its time and memory.
	mostBytes = 8 << 20
	// Among more files than this, following every import would spend all of that on what does not matter.
	manyFiles = 1500
)

// loader checks packages, each once.
type loader struct {
	library source.Library
	// name is what is being looked for. Only the bodies that hold it are checked.
	name string
	// shallow takes every import for a foreign one.
	shallow bool
	// wanted, if set, holds the only folders that imports are followed into.
	wanted map[string]bool

	positions *token.FileSet
	info      types.Info
	// folders has the Go files of each folder, and modules the folder of each module's path.
	folders  map[string][]string
	modules  map[string]string
	packages map[string]*types.Package
	opaque   map[string]*types.Package
	parsed   map[string]*ast.File
	selected map[*ast.File]map[string][]string
	read     int
}

func newLoader(library source.Library, name string) *loader {
	l := &loader{library: library, name: name, positions: token.NewFileSet(), folders: map[string][]string{}, modules: map[string]string{},
		packages: map[string]*types.Package{}, opaque: map[string]*types.Package{}, parsed: map[string]*ast.File{}, selected: map[*ast.File]map[string][]string{},
		info: types.Info{Uses: map[*ast.Ident]types.Object{}, Defs: map[*ast.Ident]types.Object{}}}
	for _, file := range library.Paths() {
		if strings.HasSuffix(file, ".go") {
			l.folders[path.Dir(file)] = append(l.folders[path.Dir(file)], file)
		} else if path.Base(file) == "go.mod" {
			for _, line := range library.File(file).Lines {
				if words := strings.Fields(line); len(words) > 1 && words[0] == "module" && l.modules[strings.Trim(words[1], `"`)] == "" {
					l.modules[strings.Trim(words[1], `"`)] = path.Dir(file)
				}
			}
		}
	}
	return l
}

// focus keeps the imports of a large repository to a type's own package, and the few that name both it and that package.
func (l *loader) focus(target source.Definition, class string) {
	files := 0
	for _, folder := range l.folders {
		files += len(folder)
	}
	if files <= manyFiles {
		return
	}
	const mostWanted = 8
	l.wanted = map[string]bool{path.Dir(target.Path): true}
	naming := slices.DeleteFunc(l.naming(target, l.library.Mentioning(class)), func(file string) bool { return source.RoleOf(file) != source.Own })
	if folders, _ := byFolder(naming); len(folders) <= mostWanted {
		for _, folder := range folders {
			l.wanted[folder] = true
		}
	}
}

// naming returns those of some files that lie in a definition's package, or may name it.
func (l *loader) naming(target source.Definition, files []string) []string {
	importers := l.library.Mentioning(packageOf(target.File))
	return slices.DeleteFunc(slices.Clone(files), func(file string) bool {
		_, names := slices.BinarySearch(importers, file)
		return !names && path.Dir(file) != path.Dir(target.Path)
	})
}

func packageOf(file *source.File) string {
	parsed, _ := parser.ParseFile(token.NewFileSet(), "", file.Text, parser.PackageClauseOnly) // with no clause its name is empty
	return parsed.Name.Name
}

func (l *loader) exhausted() bool { return l.read > mostBytes }

// folderOf returns the folder of an import path, or "" if it is not in the repository.
func (l *loader) folderOf(imported string) string {
	for module := imported; module != "." && module != "/"; module = path.Dir(module) {
		if root, found := l.modules[module]; found {
			return l.existing(path.Join(root, imported[len(module):]))
		}
	}
	if root, found := l.modules["std"]; found {
		return l.existing(path.Join(root, imported))
	}
	// With no go.mod to go by, a path ends with its folder.
	for rest, more := imported, len(l.modules) == 0; more; {
		if _, rest, more = strings.Cut(rest, "/"); l.folders[rest] != nil {
			return rest
		}
	}
	return ""
}

func (l *loader) existing(folder string) string {
	if l.folders[folder] == nil {
		return ""
	}
	return folder
}

func (l *loader) parse(file string) *ast.File {
	if l.parsed[file] == nil {
		text := l.library.File(file).Text
		l.read += len(text)
		text = outline.Hollowed(text, l.name)
		parsed, _ := parser.ParseFile(l.positions, file, text, parser.SkipObjectResolution) // what it made of the rest will do
		l.parsed[file] = parsed
		l.prune(parsed, text)
	}
	return l.parsed[file]
}

// prune drops what cannot bear on the name: the rows of tables or, if the loader is shallow, whole declarations.
func (l *loader) prune(file *ast.File, text string) {
	positions := l.positions.File(file.FileStart)
	idle := func(node ast.Node) bool {
		from, to := positions.Offset(node.Pos()), positions.Offset(node.End())
		return from < to && (l.name == "" || !strings.Contains(text[from:to], l.name))
	}
	file.Decls = slices.DeleteFunc(file.Decls, func(decl ast.Decl) bool {
		general, _ := decl.(*ast.GenDecl)
		return l.shallow && (general == nil || general.Tok != token.IMPORT) && idle(decl)
	})
	for node := range ast.Preorder(file) {
		if table, ok := node.(*ast.CompositeLit); ok && idle(table) {
			table.Elts = nil
		}
	}
}

// load checks the package in a folder, with those of its tests that hold the name. It gives nil within a cycle of imports.
func (l *loader) load(folder string) *types.Package {
	if pkg, begun := l.packages[folder]; begun {
		return pkg
	}
	l.packages[folder] = nil
	byName := map[string][]*ast.File{}
	main := ""
	for _, file := range l.folders[folder] {
		if !isTest(file) && l.library.File(file).Text != "" {
			parsed := l.parse(file)
			name := parsed.Name.Name
			if byName[name] = append(byName[name], parsed); main == "" || main == "main" && name != main || len(byName[name]) > len(byName[main]) && name != "main" {
				main = name
			}
		}
	}
	l.packages[folder] = l.check(folder, byName[main])
	return l.packages[folder]
}

// include checks some files of a folder, each with the rest of its package unless the loader is shallow.
func (l *loader) include(folder string, files []string) {
	byName := map[string][]*ast.File{}
	for _, file := range files {
		parsed := l.parse(file)
		byName[parsed.Name.Name] = append(byName[parsed.Name.Name], parsed)
	}
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		parsed := byName[name]
		if !l.shallow {
			pkg := l.load(folder)
			tested := slices.ContainsFunc(parsed, func(f *ast.File) bool { return isTest(l.fileOf(f.Package)) })
			if pkg != nil && pkg.Name() == name && !tested {
				continue
			}
			// In a large repository, a test does without the helpers of other tests.
			for _, file := range l.folders[folder] {
				if !slices.Contains(files, file) && (!isTest(file) || tested && l.wanted == nil) && l.parse(file).Name.Name == name {
					parsed = append(parsed, l.parse(file))
				}
			}
		}
		l.check(folder, parsed)
	}
}

func isTest(file string) bool { return strings.HasSuffix(file, "_test.go") }

// check names a package by its folder, which is how its symbols are known across checks.
func (l *loader) check(folder string, files []*ast.File) (pkg *types.Package) {
	defer func() { _ = recover() }() // go/types has been known to panic on broken code, whose names are then left untraced
	config := types.Config{Importer: importer{l, files}, FakeImportC: true, DisableUnusedImportCheck: true, Error: func(error) {}}
	pkg, _ = config.Check(folder, l.positions, files, &l.info)
	return pkg
}

func (l *loader) fileOf(at token.Pos) string { return l.positions.PositionFor(at, false).Filename }
func (l *loader) lineOf(at token.Pos) int    { return l.positions.PositionFor(at, false).Line }

// byFolder groups files, keeping the order in which their folders first come.
func byFolder(files []string) (folders []string, grouped map[string][]string) {
	grouped = map[string][]string{}
	for _, file := range files {
		if grouped[path.Dir(file)] == nil {
			folders = append(folders, path.Dir(file))
		}
		grouped[path.Dir(file)] = append(grouped[path.Dir(file)], file)
	}
	return folders, grouped
}
