package shell

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"mvdan.cc/sh/v3/syntax"
)

// AnyProgram stands for that of a pattern which does not name one plainly.
const AnyProgram = "*"

// ProgramOf returns the program that a pattern is about, or AnyProgram.
func ProgramOf(pattern string) string {
	wanted, err := readPattern(pattern)
	if err != nil || strings.ContainsFunc(wanted.Program(), endsName) {
		return AnyProgram
	}
	return wanted.Program()
}

// MayRun returns all that could be ProgramOf a pattern that a line matches. It does not parse, so it is quick.
func MayRun(line string) []string {
	names := []string{AnyProgram}
	for name := range strings.FieldsFuncSeq(line[:min(len(line), mostBytes)], endsName) {
		names = append(names, programName(name))
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func endsName(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("-_.+", r)
}

// Runs reports whether any of a line's commands is one that a pattern describes. A pattern is a program, then the operands
// that the command begins with, and any flags that it has anywhere. In each word, * stands for any text.
func Runs(commands []Command, pattern string) bool {
	wanted, err := readPattern(pattern)
	return err == nil && slices.ContainsFunc(commands, func(c Command) bool {
		for wraps := true; wraps; c, wraps = c.inner() {
			if c.fits(wanted) {
				return true
			}
		}
		return false
	})
}

// ErrPattern is wrapped by the errors of CheckPattern.
var ErrPattern = errors.New("is not a pattern of commands")

// CheckPattern says why a pattern could never match.
func CheckPattern(pattern string) error {
	if _, err := readPattern(pattern); err != nil {
		return fmt.Errorf("%q %w: %w", pattern, ErrPattern, err)
	}
	return nil
}

func readPattern(pattern string) (Command, error) {
	script, err := syntax.NewParser().Parse(strings.NewReader(pattern), "")
	if err != nil {
		return Command{}, err
	}
	if len(script.Stmts) == 1 && len(script.Stmts[0].Redirs) == 0 {
		if call, simple := script.Stmts[0].Cmd.(*syntax.CallExpr); simple && len(call.Args) > 0 {
			for _, c := range Parse(pattern) {
				if !c.Nested {
					return c, nil
				}
			}
		}
	}
	return Command{}, errors.New(`give one program and its arguments, such as "git push --force"`)
}

func (c Command) fits(pattern Command) bool {
	if !glob(pattern.Program(), c.Program()) {
		return false
	}
	for _, wanted := range pattern.Env {
		if !slices.ContainsFunc(c.Env, func(assignment string) bool { return glob(wanted, assignment) }) {
			return false
		}
	}
	var operands []string
	arguments := c.Arguments()
	for _, wanted := range pattern.Arguments() {
		if !IsFlag(wanted) {
			operands = append(operands, wanted)
		} else if !hasFlag(arguments, wanted) {
			return false
		}
	}
	return beginsWith(arguments, operands)
}

// beginsWith passes over flags, and over a word after one, which may be its value.
func beginsWith(arguments, operands []string) bool {
	afterFlag := false
	for _, argument := range arguments {
		switch {
		case len(operands) == 0:
		case IsFlag(argument):
		case glob(operands[0], argument):
			operands = operands[1:]
		case !afterFlag:
			return false
		}
		afterFlag = IsFlag(argument) && !strings.Contains(argument, "=")
	}
	return len(operands) == 0
}

// hasFlag finds --name also in --name=value, and -rf also in -fr and in -r -f.
func hasFlag(arguments []string, wanted string) bool {
	var letters string
	for _, argument := range arguments {
		if name, _, _ := strings.Cut(argument, "="); glob(wanted, argument) || glob(wanted, name) {
			return true
		}
		if isShortFlags(argument) {
			letters += argument[1:]
		}
	}
	return isShortFlags(wanted) && strings.Trim(wanted[1:], letters) == ""
}

// glob has only the star, which crosses slashes: brackets are common in paths, and path.Match would read them as classes.
func glob(pattern, text string) bool {
	pieces := strings.Split(pattern, "*")
	text, found := strings.CutPrefix(text, pieces[0])
	if !found || len(pieces) == 1 {
		return found && text == ""
	}
	for _, piece := range pieces[1 : len(pieces)-1] {
		if _, text, found = strings.Cut(text, piece); !found {
			return false
		}
	}
	return strings.HasSuffix(text, pieces[len(pieces)-1])
}
