package refs

import (
	"path"
	"slices"
	"strings"

	"github.com/remora/remora/internal/code/outline"
	"github.com/remora/remora/internal/code/source"
	"github.com/remora/remora/internal/text/lazy"
)

// importing is one statement that brings names into a file.
type importing struct {
	// from and to are its offsets.
	from, to int
	// names are all that stand in it, and module is the path that it quotes, if it quotes one.
	names  []string
	module string
	// relative means that it starts from this file or crate, and wildcard that it brings names without listing them.
	relative, wildcard bool
}

var (
	importOpening = lazy.Regexp(`^\s*(?:(?:pub(?:\(\w+\))? )?use |import[ {]|from \S+ import |using [\w. :]+;|export (?:type )?[{*]|(?:const|var|let|,) .*= *require\()`)
	quoted        = lazy.Regexp(`["']([^"'\n]+)["']`)
)

func (t *text) findImports() (all []importing) {
	for n, line := range t.Code()[:len(t.Lines)] {
		if !strings.Contains(line, "port") && !strings.Contains(line, "us") && !strings.Contains(line, "require") || !importOpening().MatchString(line) {
			continue
		}
		from := t.starts[n]
		code := upTo(t.code[from:], ";\n")
		if at := strings.Index(code, "require("); at >= 0 {
			code = code[:closer(code, at+len("require"))]
		}
		i := importing{from: from, to: from + len(code), wildcard: strings.Contains(code, "*") && !strings.Contains(code, "* as")}
		i.names = slices.DeleteFunc(source.Names(code), func(name string) bool {
			return slices.Contains([]string{"pub", "use", "using", "import", "from", "static"}, name)
		})
		if module := quoted().FindStringSubmatch(t.Text[from:i.to]); module != nil {
			i.module = module[1]
		}
		i.relative = strings.ContainsAny(i.module[:min(1, len(i.module))], ".~#") || strings.HasPrefix(i.module, "@/") || strings.Contains(code, "from .") ||
			i.module == "" && len(i.names) > 0 && slices.Contains([]string{"crate", "super", "self"}, i.names[0])
		all = append(all, i)
	}
	return all
}

func (s site) inImport() bool {
	return slices.ContainsFunc(s.imports(), func(i importing) bool { return i.from <= s.at && s.at < i.to })
}

// importOf returns the statement that names a word.
func (t *text) importOf(word string) (importing, bool) {
	at := slices.IndexFunc(t.imports(), func(i importing) bool { return slices.Contains(i.names, word) })
	if at < 0 {
		return importing{}, false
	}
	return t.imports()[at], true
}

// original returns the name that an alias stands for, or else the name itself.
func (t *text) original(name string) string {
	i, _ := t.importOf(name)
	if at := slices.Index(i.names, name); at >= 2 && i.names[at-1] == "as" && i.names[at-2] != "type" {
		return i.names[at-2]
	}
	return name
}

// leadsTo says how plainly one of the text's statements points at a file. It is negative if it points out of the repository.
func (t *text) leadsTo(i importing, file string) (score int) {
	stem := strings.TrimSuffix(file, path.Ext(file))
	if strings.HasPrefix(i.module, ".") {
		named := path.Join(path.Dir(t.Path), i.module)
		for _, named := range []string{named, strings.TrimSuffix(named, path.Ext(named))} {
			if named == stem || named+"/index" == stem {
				return 100
			} else if strings.HasPrefix(file, strings.TrimSuffix(named, "/index")+"/") {
				return 50 // a folder's main file passes on what the others define
			}
		}
	}
	parts, words := strings.Split(strings.ReplaceAll(stem, "-", "_"), "/"), i.names
	if i.module != "" {
		words = source.Names(strings.ReplaceAll(i.module, "-", "_"))
	}
	for at, part := range parts {
		if slices.Contains(words, part) {
			score += 2 + 2*((at+1)/len(parts))
		}
	}
	if !i.relative && !t.isLocal(i, words, "/"+strings.Join(parts, "/")+"/", score) {
		return -1
	}
	return score
}

// isLocal reports whether an import that is not relative may lead to a file, given how much of its path it names.
func (t *text) isLocal(i importing, words []string, file string, score int) bool {
	switch {
	case t.included: // a namespace says nothing of the path
		return !slices.Contains(words, "std")
	case len(words) == 0 || i.module != "":
		return score > 0
	case strings.HasPrefix(path.Ext(t.Path), ".py"):
		return t.roots()[words[0]]
	case outline.SameLanguage(t.Path, ".java"): // its packages start with words that any path may have
		return strings.Contains(file, "/"+strings.Join(words[:min(len(words)-1, 3)], "/")+"/")
	}
	return t.roots()[words[0]] || strings.Contains(file, "/"+words[0]+"/")
}

// rootsOf returns the names that an import can start with: Rust's crates, and Python's outermost packages and modules.
func rootsOf(paths []string) map[string]bool {
	roots := map[string]bool{}
	for _, file := range paths {
		if path.Base(file) == "Cargo.toml" {
			roots[strings.ReplaceAll(path.Base(path.Dir(file)), "-", "_")] = true
		}
		if path.Ext(file) != ".py" {
			continue
		}
		root := strings.TrimSuffix(file, ".py")
		for isPackage := true; isPackage && path.Dir(root) != "."; {
			if _, isPackage = slices.BinarySearch(paths, path.Dir(root)+"/__init__.py"); isPackage {
				root = path.Dir(root)
			}
		}
		top, _, _ := strings.Cut(file, "/")
		roots[path.Base(root)], roots[top] = true, true
	}
	return roots
}

// closest keeps the definitions in the file that a text most likely means by a word, which is their name or their module's.
func (t *text) closest(word string, definitions []source.Definition) (kept []source.Definition) {
	statement, imported := t.importOf(word)
	best := 0
	for _, d := range definitions {
		score := 1 + source.Nearness(t.Path, d.Path)
		if source.Title(d.Path) == word {
			score += 1000
		}
		switch lead := t.leadsTo(statement, d.Path); {
		case d.File == t.File && (!imported || d.Name == word && statement.relative):
			score += 500
		case imported && lead < 0:
			continue
		case imported:
			score += 20 * lead
		}
		if score > best {
			best, kept = score, nil
		}
		if score == best {
			kept = append(kept, d)
		}
	}
	return kept
}
