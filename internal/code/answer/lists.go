package answer

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/remora/remora/internal/code/outline"
	"github.com/remora/remora/internal/code/source"
	"github.com/remora/remora/internal/text/analyze"
)

// mostSubjects is how many namesakes are answered for, when a question does not say which it means.
const mostSubjects = 4

// entry is one line of a list.
type entry struct {
	*source.File
	line int
	// label says what it is in a few words, and detail may follow if there is room.
	label, detail string
}

// list cites entries as fully as it can afford: with their details, or without, or as bare numbers after each file's name.
// It returns how many there was no room for at all.
func (w *writer) list(entries []entry, room int) (left int) {
	var texts []string
	for _, form := range []func(i int, e entry) string{
		func(_ int, e entry) string {
			return strings.TrimSuffix(strings.TrimSpace(fmt.Sprintf("%s:%d %s", e.Path, e.line, e.label))+": "+e.detail, ": ")
		},
		func(i int, e entry) string {
			return underFile(entries, i, fmt.Sprint(e.line, " ", cmp.Or(e.label, analyze.Clip(e.detail, 40))))
		},
		func(i int, e entry) string { return underFile(entries, i, fmt.Sprint(e.line)) },
	} {
		texts = nil
		for i, e := range entries {
			texts = append(texts, form(i, e))
		}
		if len(strings.Join(texts, "\n")) <= room {
			break
		}
	}
	for i, e := range entries {
		if room -= len(texts[i]) + 1; room < -1 && i > 0 || !w.cite(e.File, e.line, e.line, texts[i]) {
			w.say("%s and %d more", source.Cut, len(entries)-i)
			return len(entries) - i
		}
	}
	return 0
}

func underFile(entries []entry, i int, text string) string {
	if i == 0 || entries[i-1].File != entries[i].File {
		return entries[i].Path + ":\n " + text
	}
	return " " + text
}

// eachSubject answers for every symbol that the question may mean, in equal shares of the room.
func (w *writer) eachSubject(answer func(subject source.Definition, room int)) {
	if len(w.Subjects) > 1 {
		w.say("%d symbols are called %s. Name the type or the file to ask about one.\n", len(w.Subjects), w.Subjects[0].Name)
	}
	if len(w.Subjects) > mostSubjects {
		w.doubt("only %d of the %d symbols of that name are covered", mostSubjects, len(w.Subjects))
	}
	subjects := w.Subjects[:min(len(w.Subjects), mostSubjects)]
	for i, subject := range subjects {
		const framing = 400
		w.check = grep(subject.Name)
		answer(subject, w.room/(len(subjects)-i)-framing)
		w.say("")
	}
}

func (w *writer) callers() {
	if len(w.Subjects) == 0 {
		w.foreignUses()
		return
	}
	w.Subjects = w.resolver.Distinct(w.Subjects)
	w.eachSubject(func(subject source.Definition, room int) {
		uses := w.resolver.UsesOf(subject)
		own, apart := splitByRole(uses.Found, subject)
		noun := map[bool]string{true: "call", false: "use"}[subject.Kind == outline.Function]
		w.say("%s (%s) has %s, and %d in tests and examples:", subject.FullName(), subject.Citation(), plural(len(own), noun), len(apart))
		before := w.room
		if w.list(entriesOf(own), room) > 0 {
			w.doubt("there is no room for every %s", noun)
		}
		if len(own) == 0 {
			w.list(entriesOf(apart), room)
		} else {
			w.countByFile("In tests and examples", apart, room-before+w.room)
		}
		w.note(subject.File, subject.Line, subject.Line)
		w.untraced(subject, uses, len(own))
	})
}

// untraced owns up to the uses of a name that may or may not be of the subject.
func (w *writer) untraced(subject source.Definition, uses source.Uses, found int) {
	own, _ := splitByRole(uses.Untraced, subject)
	if len(uses.Untraced) > 0 {
		w.say("%s of the name could not be told from a namesake's, %d of them outside tests. To list them all: %s", plural(len(uses.Untraced), "more use"), len(own), grep(subject.Name))
	}
	if len(own) > 0 && len(own) >= found {
		w.doubt("%s of %s could not be traced", plural(len(own), "use"), subject.Name)
	}
	if uses.Unread > 0 {
		w.doubt("%s that may name it went unread", plural(uses.Unread, "file"))
	}
	if len(uses.Found) == 0 {
		w.doubt("no use of %s was found, though one could be made by reflection, by a macro or from outside", subject.FullName())
	}
}

// foreignUses answers for a name that the repository does not define, such as a library's.
func (w *writer) foreignUses() {
	const mostFiles = 100
	name := lastPart(w.Undefined[0])
	w.check = grep(name)
	var uses []source.Use
	for _, path := range source.Nearest(w.Mentioning(name), "", mostFiles) {
		file := w.File(path)
		for at, line := range file.Code()[:len(file.Lines)] {
			if strings.Contains(line, name) && slices.Contains(source.Names(line), name) {
				uses = append(uses, source.Use{File: file, Line: at + 1})
			}
		}
	}
	if len(uses) == 0 {
		w.doubt("the code never names %s", name)
		return
	}
	w.doubt("no definition of %s was found, so these lines are matched by the name alone", name)
	w.list(entriesOf(uses), w.room)
}

// splitByRole sets tests and examples apart, unless the subject is theirs.
func splitByRole(uses []source.Use, subject source.Definition) (own, apart []source.Use) {
	for _, use := range uses {
		if role := use.RoleAt(use.Line); role == source.Own || role == subject.RoleAt(subject.Line) {
			own = append(own, use)
		} else {
			apart = append(apart, use)
		}
	}
	slices.SortStableFunc(own, func(a, b source.Use) int { return cmp.Compare(min(1, len(a.Through)), min(1, len(b.Through))) })
	return own, apart
}

func entriesOf(uses []source.Use) (entries []entry) {
	for _, use := range uses {
		label := use.Enclosing(use.Line).FullName()
		if use.Through != "" {
			label += " (through " + use.Through + ")"
		} else if use.Certainty == source.Guessed {
			label += " (by name)"
		}
		entries = append(entries, entry{use.File, use.Line, label, use.QuoteLine(use.Line)})
	}
	return entries
}

// countByFile says in one line where uses lie.
func (w *writer) countByFile(heading string, uses []source.Use, room int) {
	const mostFiles = 6
	var counts []string
	for start := 0; start < len(uses); {
		end := start
		for end < len(uses) && uses[end].File == uses[start].File {
			end++
		}
		if room -= len(uses[start].Path); len(counts) == mostFiles || room < 0 {
			counts = append(counts, source.Cut)
			break
		}
		counts, start = append(counts, fmt.Sprintf("%s (%d)", uses[start].Path, end-start)), end
	}
	if len(counts) > 0 {
		w.say("%s: %s", heading, strings.Join(counts, ", "))
	}
}

func (w *writer) subtypes() {
	if len(w.Subjects) == 0 {
		w.foreignSubtypes()
		return
	}
	w.Subjects = w.resolver.Distinct(w.Subjects)
	w.eachSubject(func(subject source.Definition, room int) {
		if subject.Kind == outline.Function && subject.IsMember() {
			w.overrides(subject, room)
			return
		}
		all, unread := w.resolver.Subtypes(subject)
		w.listSubtypes(fmt.Sprintf("%s (%s)", subject.Name, subject.Citation()), subject.RoleAt(subject.Line), all, room)
		if w.note(subject.File, subject.Line, subject.Line); unread > 0 {
			w.doubt("%s that may hold more went unread", plural(unread, "file"))
		}
	})
}

// foreignSubtypes answers for the types that the repository does not define, such as a library's.
func (w *writer) foreignSubtypes() {
	w.check = grep(lastPart(w.Undefined[0]))
	for _, name := range w.Undefined[:min(len(w.Undefined), mostSubjects)] {
		if all := w.resolver.ForeignSubtypes(name); len(all) > 0 {
			w.listSubtypes(name+", which is defined elsewhere,", source.Own, all, w.room/len(w.Undefined))
		} else {
			w.doubt("no definition of %s was found, and no type that names it as its base", name)
		}
	}
}

func lastPart(qualified string) string { return qualified[strings.LastIndexByte(qualified, '.')+1:] }

func (w *writer) listSubtypes(subject string, role source.Role, all []source.Subtype, room int) {
	var own []entry
	var apart []source.Use
	for _, subtype := range all {
		switch e := (entry{subtype.File, subtype.Line, subtype.Name, subtype.QuoteLine(subtype.Line)}); {
		case subtype.Through != "" && w.Direct:
		case subtype.RoleAt(subtype.Line) != source.Own && subtype.RoleAt(subtype.Line) != role:
			apart = append(apart, source.Use{File: subtype.File, Line: subtype.Line})
		case subtype.Through != "":
			e.label += " (through " + subtype.Through + ")"
			fallthrough
		default:
			own = append(own, e)
		}
	}
	w.say("%s is implemented or extended by %s, and %d in tests and examples:", subject, plural(len(own), "type"), len(apart))
	before := w.room
	if w.list(own, room) > 0 {
		w.doubt("there is no room for every type")
	}
	if len(own) == 0 {
		w.list(entriesOf(apart), room)
		w.doubt("no type outside tests and examples was found, though a macro could make one")
	} else {
		w.countByFile("In tests and examples", apart, room-before+w.room)
	}
}

// overrides lists the methods that implement one of an interface or a base class.
func (w *writer) overrides(method source.Definition, room int) {
	var entries []entry
	for _, owner := range source.Definitions(w, method.Owner, []string{method.Path}) {
		subtypes, _ := w.resolver.Subtypes(owner)
		for _, subtype := range subtypes {
			for _, d := range source.Definitions(w, method.Name, []string{subtype.Path}) {
				if e := (entry{d.File, d.Line, d.FullName(), d.QuoteLine(d.Line)}); d.Owner == subtype.Name && !slices.Contains(entries, e) {
					entries = append(entries, e)
				}
			}
		}
	}
	w.say("%s (%s) has %s:", method.FullName(), method.Citation(), plural(len(entries), "implementation"))
	if w.list(entries, room) > 0 || len(entries) == 0 {
		w.doubt("there may be more methods of that name")
	}
	w.note(method.File, method.Line, method.Line)
}
