package answer

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/remora/remora/internal/code/source"
	"github.com/remora/remora/internal/text/analyze"
	"github.com/remora/remora/internal/text/lazy"
	"github.com/remora/remora/internal/text/redact"
)

// aboutHistory are the terms with which any question about changes is put.
var aboutHistory = analyze.Set(`chang commit last latest recent late previous git log blame histori modifi touch write add introduc remov edit
work file code repo repositori project branch happen new show list tell sinc today yesterday week uncommit one two three five ten`)

var commitID = lazy.Regexp(`\b[0-9a-f]{7,40}\b`)

// changes asks git about a commit, a symbol, a path, some words, or else the latest commits.
func (w *writer) changes(ctx context.Context) {
	words := slices.DeleteFunc(source.Names(w.question), func(word string) bool {
		stem := analyze.Stem(strings.ToLower(word))
		_, notNumber := strconv.Atoi(word)
		return stem == "" || aboutHistory()[stem] || notNumber == nil
	})
	switch id := commitID().FindString(w.question); {
	case id != "" && w.commits(ctx, "", "", "--max-count=1", id+"^{commit}", "--"):
	case len(w.Subjects) > 0 && w.symbolChanges(ctx, w.Subjects[0]):
	case len(w.Places) > 0:
		w.uncommitted(ctx, w.Places[0])
		w.commits(ctx, "The latest commits to "+w.Places[0], w.Places[0])
	case len(words) > 0:
		w.commitsSaying(ctx, words)
	default:
		w.uncommitted(ctx, ".")
		w.commits(ctx, "The latest commits", "")
	}
	if w.text.Len() == 0 && len(w.doubts) == 0 {
		w.doubt("git has no commit on this")
	}
}

// commitsSaying describes the commits whose messages hold the most and the rarest of some words.
func (w *writer) commitsSaying(ctx context.Context, words []string) {
	words = words[:min(len(words), 8)]
	w.check = fmt.Sprintf("git log -i -G'%s'", regexp.QuoteMeta(slices.MaxFunc(words, func(a, b string) int { return len(a) - len(b) })))
	args := []string{"log", "--max-count=500", "--format=%x00%H %B", "--regexp-ignore-case", "--fixed-strings"}
	stems := make([]string, len(words))
	for i, word := range words {
		stems[i] = strings.ToLower(rootOf(word))
		args = append(args, "--grep="+stems[i])
	}
	out, _ := w.Tree.Git(ctx, "", args...) // a failure selects nothing
	messages := strings.Split(strings.ToLower(out), "\x00")[1:]
	scores, held := map[string]float64{}, map[string]int{}
	for _, stem := range stems {
		holders := slices.DeleteFunc(slices.Clone(messages), func(message string) bool { return !strings.Contains(message, stem) })
		for _, message := range holders {
			scores[message], held[message] = scores[message]+math.Log(1+float64(len(messages))/float64(len(holders))), held[message]+1
		}
	}
	if len(messages) == 0 {
		return
	}
	slices.SortStableFunc(messages, func(a, b string) int { return cmp.Compare(scores[b], scores[a]) })
	if held[messages[0]] < len(stems) {
		w.doubt("no commit's message has all the words of the question")
	}
	selection := []string{"--no-walk=unsorted"}
	for _, message := range messages[:min(len(messages), 4)] {
		selection = append(selection, strings.Fields(message)[0])
	}
	w.commits(ctx, "The commits whose messages fit best", "", append(selection, "--")...)
}

func (w *writer) symbolChanges(ctx context.Context, subject source.Definition) bool {
	// The lines of a file that has been edited are not those of its last commit.
	if w.uncommitted(ctx, subject.Path) {
		w.note(subject.File, subject.Line, subject.Line)
		return w.commits(ctx, "The latest commits to "+subject.Path, subject.Path)
	}
	dir, file := w.Tree.Repository(subject.Path)
	out, _ := w.Tree.Git(ctx, dir, "log", "--max-count=6", "--no-patch", "--format=%H", fmt.Sprintf("-L%d,%d:%s", subject.Start, subject.End, file)) // with no commit, the words are tried
	ids := strings.Fields(out)
	if len(ids) == 0 {
		return false
	}
	w.note(subject.File, subject.Line, subject.Line)
	return w.commits(ctx, fmt.Sprintf("The latest commits to %s (%s)", subject.FullName(), subject.Citation()), subject.Path, append(append([]string{"--no-walk"}, ids...), "--")...)
}

// uncommitted names the files under a path that differ from the last commit, and reports whether any does.
func (w *writer) uncommitted(ctx context.Context, path string) bool {
	dir, rest := w.Tree.Repository(path)
	out, _ := w.Tree.Git(ctx, dir, "ls-files", "-z", "--modified", "--others", "--exclude-standard", "--", rest) // outside git there are none
	staged, _ := w.Tree.Git(ctx, dir, "diff-index", "-z", "--cached", "--name-only", "HEAD", "--", rest)
	files := slices.Compact(slices.Sorted(strings.FieldsFuncSeq(out+staged, func(r rune) bool { return r == 0 })))
	if len(files) > 0 {
		w.say("Not yet committed: %s\n", some(files, 12))
	}
	return len(files) > 0
}

// commits describes those that git log selects, in the repository that holds a path. Unless the selection ends with "--",
// they are those that changed the path. The first has the most room.
func (w *writer) commits(ctx context.Context, heading, path string, selection ...string) bool {
	dir, rest := w.Tree.Repository(path)
	if !slices.Contains(selection, "--") && path != "" {
		selection = append(selection, "--", rest)
	}
	out, _ := w.Tree.Git(ctx, dir, append([]string{"log", "--max-count=6", "--no-ext-diff", "--no-textconv", "--numstat", "--diff-merges=first-parent",
		"--date=short", "--format=%x00%h %ad %an: %s%x01%b%x01"}, selection...)...) // a failure selects nothing
	records := strings.Split(redact.Text(out), "\x00")[1:]
	if len(records) > 0 && heading != "" {
		w.say("%s:", heading)
	}
	for i, record := range records {
		parts := append(strings.SplitN(record, "\x01", 3), "", "")
		share := w.room / (3 + i)
		if share < 40 && i > 0 {
			w.say("%s and older commits", source.Cut)
			break
		}
		w.say("\n%s", clip(parts[0], 200))
		if body := strings.Join(strings.Fields(parts[1]), " "); body != "" {
			w.say("  %s", clip(body, share/2))
		}
		var files []string
		for line := range strings.Lines(parts[2]) {
			if counts := strings.SplitN(strings.TrimSpace(line), "\t", 3); len(counts) == 3 {
				files = append(files, fmt.Sprintf("%s%s +%s -%s", dir, counts[2], counts[0], counts[1]))
				if file := dir + counts[2]; i == 0 && len(w.citations) < 3 && w.File(file).Text != "" {
					w.note(w.File(file), 1, len(w.File(file).Lines))
				}
			}
		}
		if len(files) > 0 {
			w.say("  %s", some(files, max(2, share/90)))
		}
	}
	return len(records) > 0
}
