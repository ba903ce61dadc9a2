package catalog

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/remora/remora/internal/analyze"
	"github.com/remora/remora/internal/history"
	"github.com/remora/remora/internal/index"
	"github.com/remora/remora/internal/note"
)

// Labels are looked up like terms. No word starts with their first character.
const (
	// PinnedLabel is on active, pinned notes.
	PinnedLabel = "#pinned"
	// ActiveLabel is on active notes.
	ActiveLabel = "#active"
)

// DigestLabel is on the notes, whatever their status, that have the given digest.
func DigestLabel(digest int64) string { return "#digest:" + strconv.FormatInt(digest, 36) }

// FileLabel is on the notes and turns that are about a file, given by its path or its bare name.
func FileLabel(file string) string { return "#file:" + path.Clean(filepath.ToSlash(file)) }

// SubjectLabel is on the turns of a speaker whose name holds term, and on the notes that are about it.
func SubjectLabel(term string) string { return "#subject:" + term }

// subjectLabels takes a note's subject from its tags and its opening words: in both languages, the topic comes first.
func subjectLabels(n note.Note) (labels []string) {
	const opening = 2
	words := 0
	for _, token := range analyze.Tokens(analyze.Clip(n.Text, 100)) {
		if token.Kind != analyze.Char && !token.Filler && words < opening {
			if labels = append(labels, SubjectLabel(token.Term)); token.Kind != analyze.Compound {
				words++
			}
		}
	}
	for _, term := range analyze.Terms(strings.Join(n.Tags, " ")) {
		labels = append(labels, SubjectLabel(term))
	}
	return labels
}

// Digest is the same for two notes that differ only in case, spacing or sentence punctuation.
func Digest(text string) int64 {
	return hash(analyze.Fingerprint(text))
}

func hash(text string) int64 { return int64(xxhash.Sum64String(text)) }

func fileLabels(files []string) (labels []string) {
	for _, file := range files {
		labels = append(labels, FileLabel(file), FileLabel(filepath.Base(file)))
	}
	return labels
}

func noteEntry(n note.Note) index.Entry {
	entry := index.Entry{Item: index.Item{ID: n.ID, Time: n.Created.Unix(), Digest: Digest(n.Text)}}
	entry.Labels = []string{DigestLabel(entry.Digest)}
	if n.Status == note.Active && n.Text != "" {
		entry.Text = n.Text + "\n" + strings.Join(n.Tags, " ") + "\n" + strings.Join(n.Files, " ")
		entry.Labels = slices.Concat(entry.Labels, []string{ActiveLabel}, fileLabels(n.Files), subjectLabels(n))
		if n.Pinned {
			entry.Labels = append(entry.Labels, PinnedLabel)
		}
	}
	return entry
}

func (u *update) note(file index.File) error {
	n, err := note.Read(u.catalog.Locate(file.Path))
	if err != nil {
		u.restart(&file)
		return nil //nolint:nilerr // One unreadable file must not hide the rest; view and doctor name it.
	}
	entry := noteEntry(n)
	sum := hash(strings.Join(append(append([]string{n.ID, entry.Text, n.Created.String(), n.Problem, n.Extra}, entry.Labels...), n.Supersedes...), "\x00"))
	if file.ID != 0 && file.Sum == sum {
		u.PutFile(&file)
		return nil
	}
	file.Sum = sum
	u.restart(&file)
	u.Add(u.NewGroup(file, index.Notes, ""), entry)
	u.Written = append(u.Written, n)
	return nil
}

// sitting is the longest that one group of turns spans, so that a date picks out
// part of a conversation that goes on for months.
const sitting = int64(12 * time.Hour / time.Second)

func (u *update) history(file index.File) error {
	if file.ID == 0 || file.Sum != prefixSum(file) {
		u.restart(&file)
	}
	resumed := file.Indexed > 0
	open := map[string]*index.Group{}
	end, err := history.Scan(file.Path, file.Indexed, func(turn history.Turn, span history.Span) error {
		entry := turnEntry(turn, span)
		group := open[turn.Session]
		if group == nil && resumed {
			group = u.LastGroup(file, turn.Session)
		}
		if group == nil || group.Items == index.GroupSize || max(entry.Time-group.First, group.Last-entry.Time) > sitting {
			group = u.NewGroup(file, index.Turns, turn.Session)
		}
		open[turn.Session] = group
		u.Add(group, entry)
		return nil
	})
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	file.Indexed = end
	file.Sum = prefixSum(file)
	u.PutFile(&file)
	return nil
}

// prefixSum hashes the part of a file that has been indexed, to tell an append from an edit.
func prefixSum(file index.File) int64 {
	sum := xxhash.New()
	if handle, err := os.Open(file.Path); err == nil {
		defer handle.Close()
		_, _ = io.CopyN(sum, handle, file.Indexed) // a short read gives another sum, as it should
	}
	return int64(sum.Sum64())
}

func turnEntry(turn history.Turn, span history.Span) index.Entry {
	entry := index.Entry{
		Item: index.Item{ID: turn.Key, Offset: span.Offset, Size: span.Size, Time: turn.Time.Unix(),
			Digest: hash(turn.Text), Lead: turn.Role == history.User},
		Text:   turn.Text,
		Labels: fileLabels(turn.Files),
	}
	if len(turn.Commands)+len(turn.Files) > 0 {
		entry.Text += "\n" + strings.Join(turn.Commands, "\n") + "\n" + strings.Join(turn.Files, "\n")
	}
	for _, term := range analyze.Terms(turn.Speaker) {
		entry.Labels = append(entry.Labels, SubjectLabel(term))
	}
	return entry
}
