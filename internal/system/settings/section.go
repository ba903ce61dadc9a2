package settings

import (
	"fmt"
	"slices"
	"strings"
)

// Section is the part of a text file between two marks, each on a line of its own.
type Section struct {
	Path, Opening, Closing string
	Lines                  []string
}

// File returns the file's path.
func (s Section) File() string { return s.Path }

// Add fills the section, which a file that lacks it gains at its end.
func (s Section) Add(text string) (string, error) {
	section := strings.Join(slices.Concat([]string{s.Opening}, s.Lines, []string{s.Closing}), "\n")
	before, after, found, err := s.around(text)
	switch {
	case err != nil:
		return "", err
	case found:
		return before + section + after, nil
	case len(s.Lines) == 0:
		return text, nil
	case text != "" && !strings.HasSuffix(text, "\n"):
		text += "\n\n"
	case text != "":
		text += "\n"
	}
	return text + section + "\n", nil
}

// Remove takes it out with its marks.
func (s Section) Remove(text string) (string, error) {
	before, after, _, err := s.around(text)
	return before + strings.TrimPrefix(after, "\n"), err
}

func (s Section) around(text string) (before, after string, found bool, err error) {
	before, rest, opened := strings.Cut(text, s.Opening)
	_, after, closed := strings.Cut(rest, s.Closing)
	if opened != closed || strings.Count(text, s.Opening) > 1 || strings.Count(text, s.Closing) != strings.Count(text, s.Opening) {
		return "", "", false, fmt.Errorf("it must have one %s after one %s, or neither", s.Closing, s.Opening)
	}
	return before, after, opened, nil
}
