package catalog

import (
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/store/index"
	"github.com/remora/remora/internal/store/internal/history"
	"github.com/remora/remora/internal/system/ahead"
	"github.com/remora/remora/internal/system/disk"
	"github.com/remora/remora/internal/text/analyze"
	"github.com/remora/remora/internal/text/echo"
)

// sitting is the longest that one group of turns spans, so that a date picks out
// part of a conversation that goes on for months.
const sitting = int64(12 * time.Hour / time.Second)

func (b *Batch) indexHistory(file index.File) error {
	if file.ID == 0 || file.Sum != prefixSum(file) {
		b.restart(&file)
	}
	resumed := file.Indexed > 0
	open := map[string]*index.Group{}
	turns, wait := b.catalog.analyzeTurns(file)
	for turn := range turns {
		group := open[turn.session]
		if group == nil && resumed {
			group = b.tx.LastGroup(file, turn.session)
		}
		if group == nil || group.Items == index.GroupSize || max(turn.Time-group.First, group.Last-turn.Time) > sitting {
			group = b.tx.NewGroup(file, index.Turns, turn.session)
		}
		open[turn.session] = group
		b.tx.Add(group, turn.Entry)
	}
	end, err := wait()
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	file.Indexed = end
	file.Sum = prefixSum(file)
	b.tx.PutFile(&file)
	return nil
}

type analyzedTurn struct {
	index.Entry
	session string
}

// analyzeTurns reads what a file has gained on another core, which is half of the work of indexing it.
// Once all its turns have been taken, wait says where they end.
func (c *Catalog) analyzeTurns(file index.File) (turns <-chan analyzedTurn, wait func() (int64, error)) {
	const lead = 256
	var end int64
	analyzed := make(chan analyzedTurn, lead)
	done := ahead.Start(func() (err error) {
		defer close(analyzed)
		end, err = history.Scan(file.Path, file.Indexed, func(turn memory.Turn, span history.Span) error {
			entry := turnEntry(turn, span)
			entry.Analyze(&c.analyzer)
			analyzed <- analyzedTurn{entry, turn.Session}
			return nil
		})
		return err
	})
	return analyzed, func() (int64, error) {
		err := done()
		return end, err
	}
}

// prefixSum hashes the part of a file that has been indexed, to tell an append from an edit.
func prefixSum(file index.File) int64 { return history.PrefixSum(file.Path, file.Indexed) }

func turnEntry(turn memory.Turn, span history.Span) index.Entry {
	entry := index.Entry{Item: index.Item{ID: turn.Key, Offset: span.Offset, Size: span.Size, Time: turn.Time.Unix(), Digest: hash(turn.Text), Lead: turn.Role == memory.User}}
	if turn.Ignored() {
		return entry
	}
	entry.Text = turn.Text
	if files := turn.Files(); len(turn.Calls) > 0 {
		entry.Text, entry.Labels = entry.Text+"\n"+strings.Join(slices.Concat(turn.Commands(), files), "\n"), fileLabels(files)
	}
	if turn.Struck() {
		entry.Text, entry.Labels = strings.ReplaceAll(entry.Text, echo.Mark, ""), append(entry.Labels, index.StruckLabel)
	}
	if turn.Branch != "" {
		entry.Labels = append(entry.Labels, index.BranchLabel(turn.Branch))
	}
	for _, term := range analyze.Terms(turn.Speaker) {
		entry.Labels = append(entry.Labels, index.SubjectLabel(term))
	}
	return entry
}

func (c *Catalog) loadTurn(item index.Item) (Record, error) {
	file, err := c.file(item.Path)
	if err != nil {
		return Record{}, err
	}
	turn, err := history.ReadAt(file, history.Span{Offset: item.Offset, Size: item.Size}, item.ID)
	return Record{Item: item, Text: turn.Text, Turn: &turn}, err
}

func (c *Catalog) file(path string) (*os.File, error) {
	if file := c.files[path]; file != nil {
		return file, nil
	}
	file, err := disk.Open(path)
	if err != nil {
		return nil, err
	}
	if c.files == nil {
		c.files = map[string]*os.File{}
	}
	c.files[path] = file
	return file, nil
}
