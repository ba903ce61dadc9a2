package intent

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/remora/remora/internal/code/codebase"
	"github.com/remora/remora/internal/code/outline"
	"github.com/remora/remora/internal/code/refs"
	"github.com/remora/remora/internal/code/source"
	"github.com/remora/remora/internal/text/analyze"
	"github.com/remora/remora/internal/text/lazy"
)

// In a question's frame, which is otherwise in lower case, these stand for a symbol and for a file or a folder.
const (
	symbolMark = "X"
	pathMark   = "F"
)

// These bound the work that a pasted page, or a very common name, costs.
const (
	mostMentions      = 60
	mostDefiningFiles = 40
)

// reading is a question taken apart.
type reading struct {
	*codebase.View
	resolver *refs.Resolver
	frame    string
	mentions []mention
	// paths are what its first path may mean, and places are the words of all of them.
	paths, places []string
}

// mention is a word that may name a symbol.
type mention struct {
	// name follows its qualifiers, as in Cart.add.
	name       string
	qualifiers []string
	// plainness is 0 for what only code is written like, 1 for a capitalised word, and 2 for any other.
	plainness int
	// excluded is for one that the question names only to rule it out.
	excluded bool
	// given is for the one that the asker gave as the symbol. The others can then only say which namesake it is.
	given bool
}

var (
	token = lazy.Regexp("`?(?:\\(\\*?\\w+\\)\\.)?[\\w$.](?:[\\w$./:#@-]|->)*(?:\\(\\))?`?")
	// arguments matches those that follow a function's name, and exclusion the words that rule out what comes next.
	arguments = lazy.Regexp(`(\w)\([^()]+\)`)
	exclusion = lazy.Regexp(`(?:\b(?:not|except|rather than|ignor\w+|(?:don't|do not) (?:\w+ ?){1,2})(?: (?:the|on|of|in|method|one))*|不是|除了)$`)
	container = lazy.Regexp(`^\s*(?:package|folder|directory|module|crate|file|包|目录|模块|文件)`)
	contained = lazy.Regexp(`\b(?:package|folder|directory|module|crate) $`)
)

func read(v *codebase.View, q Question) *reading {
	r, text := &reading{View: v, resolver: refs.New(v)}, arguments().ReplaceAllString(strings.ReplaceAll(q.Text, "->", "::"), "$1()")
	if q.Symbol != "" {
		r.take("`"+strings.Trim(strings.ReplaceAll(q.Symbol, "->", "::"), "`")+"`", q.Kind == Outline, false)
		if len(r.mentions) > 0 {
			r.mentions[0].given = true
		}
	}
	chinese, done := strings.ContainsFunc(text, analyze.Unspaced), 0
	for _, span := range token().FindAllStringIndex(text, mostMentions) {
		word := strings.TrimRight(text[span[0]:span[1]], ".:-")
		before := strings.TrimSpace(text[:span[0]])
		opens := before == "" || strings.ContainsAny(before[len(before)-1:], ".?!:")
		if chinese && word != "" {
			opens = false
		}
		known := len(r.mentions)
		mark := r.take(word, container().MatchString(text[span[1]:]) || contained().MatchString(text[:span[0]]), opens)
		if len(r.mentions) > known {
			r.mentions[known].excluded = exclusion().MatchString(before)
		}
		r.frame, done = r.frame+strings.ToLower(text[done:span[0]])+mark, span[0]+len(word)
	}
	r.frame += strings.ToLower(text[done:])
	return r
}

// take notes what a word may name, and returns what stands for it in the frame.
func (r *reading) take(word string, namesPlace, opensSentence bool) string {
	bare := strings.TrimPrefix(strings.Trim(word, "`"), "./")
	if paths := r.pathsOf(bare, namesPlace); len(paths) > 0 {
		if r.places = append(r.places, strings.Split(strings.Trim(bare, "/"), "/")...); r.paths == nil {
			r.paths = paths
		}
		return pathMark
	}
	names := source.Names(strings.ReplaceAll(bare, ".prototype.", "."))
	if len(names) == 0 || strings.Contains(bare, "-") {
		return strings.ToLower(word)
	}
	m := mention{name: names[len(names)-1], qualifiers: names[:len(names)-1], plainness: 2}
	switch {
	case len(m.name) < 2 && word[0] != '`' && len(names) == 1, len(names) > 1 && len(m.name) == 1, unicode.IsDigit(rune(m.name[0])):
		return strings.ToLower(word)
	case len(names) > 1, source.IsCompound(m.name), strings.ContainsAny(word, "`("):
		m.plainness = 0
	case unicode.IsUpper(rune(m.name[0])) && !opensSentence:
		m.plainness = 1
	}
	if r.mentions = append(r.mentions, m); m.plainness == 0 || m.plainness == 1 && len(r.Defining(m.name)) > 0 {
		return symbolMark
	}
	return strings.ToLower(word)
}

// pathsOf returns the files or folders that a word may mean, the likeliest first.
// A word with no dot or slash means one only if the question says that it does.
func (r *reading) pathsOf(word string, namesPlace bool) (found []string) {
	word = strings.TrimPrefix(word, r.Tree.Root+"/")
	if word == "" || !namesPlace && !strings.ContainsAny(word, "./") || namesPlace && analyze.Stem(strings.ToLower(word)) == "" {
		return nil
	}
	if r.Tree.Holds(word) {
		return []string{word}
	}
	folder := "/" + strings.Trim(word, "/") + "/"
	var titled []string
	for _, file := range r.Paths() {
		rooted := "/" + file
		if at := strings.Index(rooted, folder); at >= 0 {
			found = append(found, rooted[1:at+len(folder)])
		} else if strings.HasSuffix(rooted, "/"+word) {
			found = append(found, file)
		} else if namesPlace && outline.Known(file) && strings.HasSuffix(strings.TrimSuffix(rooted, path.Ext(file)), "/"+word) {
			titled = append(titled, file)
		}
	}
	if slices.Contains(found, folder[1:]) {
		return []string{folder[1:]}
	}
	found = slices.Compact(append(found, titled...))
	slices.SortStableFunc(found, func(a, b string) int {
		return cmp.Or(cmp.Compare(roleOf(a), roleOf(b)), cmp.Compare(strings.Count(a, "/"), strings.Count(b, "/")))
	})
	return found
}

func roleOf(place string) source.Role {
	if strings.HasSuffix(place, "/") {
		place += "any.go"
	}
	return source.RoleOf(place)
}

// subjects returns the definitions that a question of some kind is about, or else the name that nothing defines.
func (r *reading) subjects(kind Kind) (best []source.Definition, undefined []string) {
	most := 0
	for i, m := range r.mentions {
		listing := kind == Callers || kind == Implements
		if (m.excluded || r.mentions[0].given) && i > 0 || m.plainness == 2 && (!listing || isFrameWord(m.name, kind) || len(r.mentions) > mostMentions/2) {
			continue
		}
		found := r.define(m, kind)
		if len(found) == 0 {
			if m.plainness == 0 {
				undefined = append(undefined, strings.Join(append(slices.Clone(m.qualifiers), m.name), "."))
			}
			continue
		}
		// "the add method of Cart" is about add, and Cart only says which.
		score := 100 - 10*m.plainness - min(i, 9)
		if suits(found[0], kind) {
			score += 15
		}
		if slices.ContainsFunc(r.mentions, func(other mention) bool {
			return other.name == found[0].Owner && other.name != m.name && !other.excluded
		}) {
			score += 20
		}
		if score > most && (m.plainness < 2 || undefined == nil) {
			best, most = found, score
		}
	}
	if len(best) > 0 {
		return best, nil
	}
	return nil, undefined
}

func suits(d source.Definition, kind Kind) bool {
	return (d.Kind == outline.Type) == (kind == Implements || kind == Outline) && d.Kind != outline.Value
}

// define returns the definitions that fit a mention best, with one for all the overloads of a function.
func (r *reading) define(m mention, kind Kind) (best []source.Definition) {
	paths := r.Defining(m.name)
	if len(paths) == 0 && m.plainness < 2 {
		for _, path := range source.Nearest(r.DefiningAlike(m.name), "", 1) {
			for _, symbol := range r.File(path).Symbols() {
				if codebase.Alike(symbol.Name) == codebase.Alike(m.name) && source.IsCompound(symbol.Name) {
					m.name, paths = symbol.Name, r.Defining(symbol.Name)
				}
			}
		}
	}
	if len(paths) > mostDefiningFiles {
		paths = r.likeliest(m, paths)
	}
	most := 0
	for _, d := range source.Definitions(r, m.name, paths) {
		score := r.fit(m, d, kind)
		if score > most {
			best, most = nil, score
		}
		twin := slices.ContainsFunc(best, func(other source.Definition) bool {
			sharesScope := path.Ext(d.Path) == ".go" && path.Dir(other.Path) == path.Dir(d.Path) || outline.SameLanguage(d.Path, ".c")
			return other.Owner == d.Owner && (other.File == d.File || sharesScope)
		})
		if score == most && score > 0 && !twin {
			best = append(best, d)
		}
	}
	slices.SortStableFunc(best, func(a, b source.Definition) int { return strings.Count(a.Path, "/") - strings.Count(b.Path, "/") })
	return best
}

// likeliest narrows the many files that define a common name to those that the mention's qualifiers point to.
func (r *reading) likeliest(m mention, paths []string) []string {
	score := map[string]int{}
	for _, qualifier := range m.qualifiers {
		for _, path := range r.Defining(qualifier) {
			score[path] += 2
		}
		for _, path := range r.Mentioning(qualifier) {
			score[path]++
		}
	}
	for _, path := range paths {
		score[path] += 2 * r.placed(m, path)
	}
	paths = source.Nearest(paths, "", len(paths))
	slices.SortStableFunc(paths, func(a, b string) int { return cmp.Compare(score[b], score[a]) })
	return paths[:mostDefiningFiles]
}

// placed counts the parts of a path that the question names.
func (r *reading) placed(m mention, file string) (count int) {
	for _, part := range append(strings.Split(file, "/"), source.Title(file)) {
		said := slices.ContainsFunc(r.mentions, func(other mention) bool { return other.name == part && other.name != m.name })
		if said || slices.Contains(r.places, part) || slices.Contains(m.qualifiers, part) {
			count++
		}
	}
	return count
}

// fit scores a definition as the meaning of a mention. It is 0 for one of another type than the mention says.
func (r *reading) fit(m mention, d source.Definition, kind Kind) int {
	score, placed := 100, r.placed(m, d.Path)
	if last := len(m.qualifiers) - 1; last >= 0 {
		switch owner := m.qualifiers[last]; {
		case d.Owner == owner:
			score += 200
		case d.IsMember() && r.resolver.Has(owner, d):
			score += 150
		case !d.IsMember() && placed > 0:
			score += 100
		case d.IsMember() && strings.Contains(codebase.Alike(d.Owner), codebase.Alike(owner)):
			score += 60
		case unicode.IsUpper(rune(owner[0])) && d.Kind != outline.Type && path.Ext(d.Path) != ".go", unicode.IsUpper(rune(owner[0])) && len(r.Defining(owner)) == 0:
			return 0
		}
	} else if at := slices.IndexFunc(r.mentions, func(other mention) bool {
		return d.Owner != "" && (other.name == d.Owner && other.name != m.name || other.name == m.name && slices.Contains(other.qualifiers, d.Owner))
	}); at >= 0 && r.mentions[at].excluded {
		score -= 50
	} else if at >= 0 {
		score += 100
	}
	if d.RoleAt(d.Line) == source.Own {
		score += 30
	}
	if suits(d, kind) {
		score += 10
	}
	if d.Owner != "" && !d.IsMember() {
		score -= 5
	}
	if d.Name == d.Owner { // a constructor, for which its type stands
		score -= 20
	}
	return score + 40*placed
}
