package recall

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/store"
	"github.com/remora/remora/internal/system/git"
	"github.com/remora/remora/internal/text/analyze"
	"github.com/remora/remora/internal/text/excerpt"
	"github.com/remora/remora/internal/work"
)

const (
	arrow = " → "
	colon = ": "
)

func openingWords(turns []store.Record) string {
	var texts []string
	for _, turn := range turns {
		texts = append(texts, analyze.Clip(turn.Text, 1000))
	}
	return strings.Join(texts, "\n")
}

// excerpts returns prompts and their conclusion with their texts cut, so that rendered they
// have at most limit characters. Most of those go to the conclusion.
func excerpts(whole []store.Record, limit int, relevance func(string) float64) []store.Record {
	const longestPrompt = 200
	chars, turns := utf8.RuneCountInString, slices.Clone(whole)
	limit -= (len(turns) - 1) * chars(arrow)
	for _, turn := range turns {
		limit -= chars(speaker(turn) + colon)
	}
	for i, turn := range turns {
		room, relevance := limit, relevance
		if last := len(turns) - 1; i < last {
			room = max(min(limit/3, longestPrompt), (limit-chars(turns[last].Text))/(last-i))
			if turn.Turn.Author == memory.Program {
				relevance = nil // its opening says what it was for
			}
		}
		turns[i].Text = quote(turn, room, relevance)
		limit -= chars(turns[i].Text)
	}
	return turns
}

func quote(turn store.Record, limit int, relevance func(string) float64) string {
	return excerpt.Cut(excerpt.WithoutMarkup(git.WithoutRoots(turn.Text, turn.Turn.Checkout)), limit, relevance)
}

func render(turns []store.Record) string {
	var parts []string
	for _, turn := range turns {
		parts = append(parts, speaker(turn)+colon+turn.Text)
	}
	return strings.Join(parts, arrow)
}

func speaker(turn store.Record) string {
	if turn.Turn.Author == memory.Program {
		return string(memory.Program)
	}
	return cmp.Or(analyze.Clip(turn.Turn.Speaker, 20), string(turn.Turn.Role))
}

// facts says in brackets what a task left behind, or nothing.
func (c *composer) facts(branch string, changes work.Changes, withFiles bool) string {
	const mostFiles, shortCommit = 3, 7
	var facts []string
	if !isTrunk(branch) && branch != c.to.Branch {
		facts = append(facts, "on "+branch)
	}
	if outcome := c.outcomes.Of(changes.Made()); outcome != "" {
		facts = append(facts, "since "+string(outcome))
	}
	if changes.PullRequest != "" {
		facts = append(facts, "pull request #"+path.Base(changes.PullRequest))
	}
	if last := len(changes.Commits) - 1; last >= 0 {
		facts = append(facts, "commit "+analyze.Clip(changes.Commits[last], shortCommit))
	}
	if files := changes.Files; withFiles && len(files) > 0 {
		changed := "changed " + strings.Join(files[:min(len(files), mostFiles)], ", ")
		if len(files) > mostFiles {
			changed += fmt.Sprintf(" and %d more", len(files)-mostFiles)
		}
		facts = append(facts, changed)
	}
	if len(facts) == 0 {
		return ""
	}
	return " (" + strings.Join(facts, "; ") + ")"
}
