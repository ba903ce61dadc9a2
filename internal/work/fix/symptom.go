package fix

import (
	"slices"
	"strings"

	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/text/lazy"
	"github.com/remora/remora/internal/text/shell"
	"github.com/remora/remora/internal/transcript"
)

var (
	// unrun matches what a host or a hook says of a call that was never started. That tells nothing about the command.
	unrun = lazy.Regexp(`(?i)sibling tool call|^cancelled: |requires? approval|temporarily unavailable|interrupted by user|^\[request interrupted|^blocked: |^InputValidationError|^\w+:\w+ hook |^hook \S+ denied|blocked by .*hook|permission request failed`)
	// faultyCode matches a failed assertion, a compiler's or linter's finding, a program's crash, and a conflict.
	faultyCode = lazy.Regexp(`(?m)(?i:\bassert|\bexpect(ed)?\(|\bexpected\b.*\b(got|received|actual|but|found)\b|could not compile|build failed|compilation failed|\d+ fail(ed|ing)?\b|tests? failed|could not apply|merge conflict|merge failed|panicked at|^panic:)|` +
		`^(--- )?FAIL|\(fail\)|\.[a-z]{1,6}(:\d+:\d+|\(\d+,\d+\))|\.(go|java|kt|py|c|cc|cpp):\d+: |^error\[E\d+\]|\b(Type|Reference|Syntax|Key|Index|Name|Attribute|Value|Indentation)Error\b`)
	// summary matches a runner's line that says that something failed, and not why.
	summary = lazy.Regexp(`(?i)\b(task|run|job|command|script|recipe|target|step|process) ("[^"]*" |'[^']*' |` + "`[^`]*` " + `)?(failed|exited|finished with error)\b[^:]*$|` +
		`\bexited (with (exit )?(code|status) |\()\d+\)?\.?$|^exit (code|status) \d+$|\*\*\* \[.*\] Error \d+$|^Failed: +\S+$|failed to push some refs|\b0 (fail|error)`)
	// absence matches the complaint that something named is not there. Another name is another matter.
	absence     = lazy.Regexp(`(?i)no such|not found|not exist|did not match|cannot find|can't (find|open)|could not (find|open)|unknown revision|no matches|already|找不到|不存在`)
	unknownName = lazy.Regexp(`(?i)unknown|unrecognized|invalid|missing|no such|no rule|not found|not a |not exist|did you mean|deprecated|usage|找不到|不存在|未知`)
	badFlag     = lazy.Regexp(`(?i)(unknown|unrecognized|illegal|invalid|unexpected|no such|bad) (shorthand )?(flag|option|argument|switch)|but not defined`)
	// shellPlace is how a shell says where in a script it was.
	shellPlace = lazy.Regexp(`^(\(eval\)|(/\S+/)?(ba|z|da)?sh)(: eval)?(: -c)?:( line)?( ?\d+:)?`)
	fileName   = lazy.Regexp(`\w\.[A-Za-z]\w{0,5}\b`)
)

// Stand-ins for the paths in an error. Brackets, stars and a leading = are told apart, because a shell trips over them.
const (
	anyPath     = "‹path›"
	bracketPath = "‹[path]›"
	starPath    = "‹path*›"
	equalsWord  = "‹=word›"
)

// symptom is an error, read so that it can be recognised when its paths, numbers, ids and times differ.
type symptom struct {
	text  string
	lines []complaint
	// named holds all its words, even those in paths.
	named Terms
	// complains is false for mere output, as of a grep or a diff, whose status is an answer.
	complains bool
}

type complaint struct {
	text string
	// shape holds its words but for those in paths, which named has too.
	shape, named Terms
}

// ran reports whether a call is a command that was started.
func ran(call memory.ToolCall) bool {
	return call.Command != "" && call.Error != memory.Refused && (call.Error == "" || !unrun().MatchString(call.Error))
}

func symptomOf(text string) symptom {
	s := symptom{text: text}
	lines := slices.DeleteFunc(strings.Split(text, "\n"), func(line string) bool { return line == "" })
	// Other lines are mostly the output of the steps that went well.
	if complaints := slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return !transcript.IsComplaint(line) }); len(complaints) > 0 {
		lines, s.complains = complaints, true
	}
	for _, line := range slices.DeleteFunc(lines, summary().MatchString) {
		line = strings.TrimSpace(shellPlace().ReplaceAllString(line, ""))
		if !slices.ContainsFunc(s.lines, func(c complaint) bool { return c.text == line }) {
			s.lines = append(s.lines, complaint{line, shapeOf(line), termsOf(words(line)...)})
		}
	}
	s.named = termsOf(words(shellPlace().ReplaceAllString(text, ""))...)
	return s
}

func shapeOf(line string) Terms {
	var shape []string
	for token := range strings.FieldsSeq(line) {
		const longestPath = 200 // more is data with no spaces in it, such as JSON
		switch {
		case token[0] == '=' && strings.HasSuffix(line, " not found"):
			shape = append(shape, equalsWord)
		case len(token) > longestPath || !strings.ContainsAny(token, `/\`) && !fileName().MatchString(token):
			shape = append(shape, words(token)...)
		case strings.Contains(token, "://"):
			shape = append(shape, anyPath)
		case strings.ContainsAny(strings.Trim(token, "()[]:,."), "[("):
			shape = append(shape, bracketPath)
		case strings.ContainsAny(token, "*?"):
			shape = append(shape, starPath)
		default:
			shape = append(shape, anyPath)
		}
	}
	return termsOf(shape...)
}

// tells reports whether it has words by which its cause could be known again.
func (s symptom) tells() bool { return len(s.shape().without(termsOf(anyPath))) > 0 }

// shape returns that of all its lines.
func (s symptom) shape() (all Terms) {
	for _, line := range s.lines {
		all = union(all, line.shape)
	}
	return all
}

// tripsOver reports whether the error is the shell's own, about a word that it tried to expand.
func (s symptom) tripsOver(word shell.Word) bool {
	if name, equals := strings.CutPrefix(word.Value, "="); equals {
		return !word.Quoted && strings.Contains(s.text, name+" not found")
	}
	return !word.Quoted && strings.ContainsAny(word.Value, "[*?(!") && strings.Contains(s.text, word.Value)
}

// lacks reports whether the error is that a program, or Python's module of that name, is not there.
func (s symptom) lacks(program string) bool {
	return slices.ContainsFunc(s.lines, func(c complaint) bool {
		line := strings.ReplaceAll(c.text, "'", "")
		return strings.HasSuffix(line, "not found: "+program) || strings.HasSuffix(line, "No module named "+program) || strings.Contains(line, program+": command not found") ||
			strings.Contains(line, program+": not found") || strings.Contains(line, program+" is not recognized") || strings.Contains(line, program+": No such file") ||
			strings.Contains(line, "no such file or directory: ") && strings.HasSuffix(line, "/"+program)
	})
}

// complaints returns its lines as one text, with the paths that they list below them.
func (s symptom) complaints() string {
	var all []string
	for _, line := range s.lines {
		all = append(all, line.text)
	}
	for line := range strings.Lines(s.text) {
		if len(strings.Fields(line)) == 1 {
			all = append(all, line)
		}
	}
	return strings.Join(all, "\n")
}

// blamesCode reports whether the command did its job, and found that the code is wrong.
func (s symptom) blamesCode() bool { return faultyCode().MatchString(s.text) }

// telling returns the line that names most of some words. Where none does, it returns the first and false.
func (s symptom) telling(about Terms) (line complaint, names bool) {
	best := 0.0
	for i, c := range s.lines {
		// Of two that name as much, the shorter is the message, and the longer the source that raised it.
		if score := about.share(c.named) / (1 + float64(len(c.named))/4); i == 0 || score > best {
			line, best = c, score
		}
	}
	return line, best > 0
}
