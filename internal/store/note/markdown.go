package note

import (
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"

	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/text/reason"
	"github.com/remora/remora/internal/text/shell"
	"github.com/remora/remora/internal/text/when"
)

const fence = "---"

// Parse reads the content of a note's file. It cannot fail: see memory.Note.Problem.
func Parse(content string) memory.Note {
	n := memory.Note{Status: memory.Active, Tags: []string{}, Text: strings.TrimSpace(content)}
	if front, body, ok := SplitFrontMatter(content); ok {
		if err := readFrontMatter(&n, front, body); err != nil {
			n.Problem = reason.With(reason.BadFrontMatter, strings.ReplaceAll(err.Error(), "\n", "; "))
		}
	}
	if strings.ContainsRune(n.Text, utf8.RuneError) {
		n.Problem = reason.NotUTF8
	}
	if HasConflictMarkers(content) {
		n.Status, n.Problem = memory.Review, reason.ConflictMarkers
	}
	return n
}

// SplitFrontMatter cuts a Markdown file into the text between its opening fences and the rest.
func SplitFrontMatter(content string) (front, body string, ok bool) {
	first, rest, _ := strings.Cut(strings.TrimLeft(content, " \t\n"), "\n")
	if strings.TrimSpace(first) == fence {
		at := 0
		for line := range strings.Lines(rest) {
			if strings.TrimRight(line, " \t\n") == fence {
				return rest[:at], rest[at+len(line):], true
			}
			at += len(line)
		}
	}
	return "", content, false
}

// readFrontMatter leaves front matter that is not a YAML mapping in the text, so that no edit can lose it.
func readFrontMatter(n *memory.Note, front, body string) error {
	var document yaml.Node
	if err := yaml.Unmarshal([]byte(front), &document); err != nil {
		return err
	}
	if len(document.Content) > 0 && document.Content[0].Kind != yaml.MappingNode {
		return errors.New("it is not a list of keys and values")
	}
	n.Text = strings.TrimSpace(body)
	if len(document.Content) == 0 {
		return nil
	}
	var problems []error
	extra := yaml.Node{Kind: yaml.MappingNode}
	for pairs := document.Content[0].Content; len(pairs) >= 2; pairs = pairs[2:] {
		known, err := set(n, strings.ToLower(pairs[0].Value), pairs[1])
		if err != nil {
			problems = append(problems, fmt.Errorf("%s: %w", pairs[0].Value, err))
		}
		if !known {
			extra.Content = append(extra.Content, pairs[:2]...)
		}
	}
	if len(extra.Content) > 0 {
		data, err := yaml.Marshal(&extra)
		n.Extra, problems = string(data), append(problems, err)
	}
	return errors.Join(problems...)
}

func set(n *memory.Note, key string, value *yaml.Node) (known bool, err error) {
	text := strings.TrimSpace(value.Value)
	switch key {
	case "id":
		n.ID = text
	case "kind":
		n.Kind = strings.ToLower(text)
	case "source":
		n.Source = text
	case "by":
		by := memory.Writer(strings.ToLower(text))
		if by != memory.ByAgent && by != memory.ByModel {
			return false, nil // another tool's, such as an author's name
		}
		n.By = by
	case "quote":
		if value.Kind != yaml.ScalarNode {
			return false, nil
		}
		n.Quote = text
	case "tags":
		n.Tags = list(value)
	case "supersedes":
		n.Supersedes = list(value)
	case "conflicts_with":
		n.ConflictsWith = list(value)
	case "files":
		n.Files = list(value)
	case "commands":
		if value.Kind == yaml.MappingNode {
			return false, nil
		}
		if n.Commands = list(value); text != "" {
			n.Commands = []string{text} // a command may have commas
		}
		for _, pattern := range n.Commands {
			err = errors.Join(err, shell.CheckPattern(pattern))
		}
	case "enforce":
		n.Enforce, err = truth(text)
	case "created":
		if text != "" {
			n.Created, err = when.Parse(text)
		}
	case "pinned":
		n.Pinned, err = truth(text)
	case "status":
		switch status := memory.Status(strings.ToLower(text)); status {
		case memory.Active, memory.Superseded, memory.Review:
			n.Status = status
		default:
			return false, nil // another tool's word, such as "draft"
		}
	default:
		return false, nil
	}
	return true, err
}

func truth(text string) (value bool, err error) {
	if text != "" && yaml.Unmarshal([]byte(strings.ToLower(text)), &value) != nil {
		err = fmt.Errorf("%q is neither true nor false", text)
	}
	return value, err
}

// list reads a YAML list, or one string with commas.
func list(value *yaml.Node) []string {
	items := []string{}
	for _, item := range value.Content {
		items = append(items, item.Value)
	}
	for item := range strings.FieldsFuncSeq(value.Value, func(r rune) bool { return r == ',' || r == '，' }) {
		items = append(items, strings.TrimSpace(item))
	}
	return items
}

// Markdown returns the content of the note's file.
func Markdown(n memory.Note) (string, error) {
	if n.Status == memory.Active {
		n.Status = ""
	}
	front, err := yaml.Marshal(struct {
		ID         string        `yaml:"id"`
		Kind       string        `yaml:"kind,omitempty"`
		Created    time.Time     `yaml:"created"`
		Status     memory.Status `yaml:"status,omitempty"`
		Tags       []string      `yaml:"tags,flow,omitempty"`
		Pinned     bool          `yaml:"pinned,omitempty"`
		Supersedes []string      `yaml:"supersedes,flow,omitempty"`
		Conflicts  []string      `yaml:"conflicts_with,flow,omitempty"`
		Source     string        `yaml:"source,omitempty"`
		By         memory.Writer `yaml:"by,omitempty"`
		Quote      string        `yaml:"quote,omitempty"`
		Files      []string      `yaml:"files,flow,omitempty"`
		Commands   []string      `yaml:"commands,flow,omitempty"`
		Enforce    bool          `yaml:"enforce,omitempty"`
	}{n.ID, n.Kind, n.Created.UTC(), n.Status, n.Tags, n.Pinned, n.Supersedes, n.ConflictsWith, n.Source, n.By, n.Quote, n.Files, n.Commands, n.Enforce})
	extra := n.Extra
	// YAML forbids a key twice, so another tool's value is kept under a new name.
	for key, value := range map[string]string{"status": string(n.Status), "by": string(n.By), "quote": n.Quote, "commands": strings.Join(n.Commands, "")} {
		if value != "" {
			extra = strings.Replace("\n"+extra, "\n"+key+":", "\nformer_"+key+":", 1)[1:]
		}
	}
	return fence + "\n" + string(front) + extra + fence + "\n" + n.Text + "\n", err
}

// HasConflictMarkers reports whether a line of text opens or closes a conflict, as git writes them.
// One is enough, since a conflict may be half resolved.
func HasConflictMarkers(text string) bool {
	for line := range strings.Lines(text) {
		if strings.HasPrefix(line, "<<<<<<< ") || strings.HasPrefix(line, ">>>>>>> ") {
			return true
		}
	}
	return false
}
