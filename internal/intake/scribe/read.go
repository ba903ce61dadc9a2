package scribe

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"time"

	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/text/analyze"
	"github.com/remora/remora/internal/transcript"
)

// turnChars is the most of one turn that is summarised. Past it, a turn is something pasted.
const turnChars = 4000

// tail is the turns of a session that are not written yet.
type tail struct {
	id      string
	turns   []memory.Turn
	active  time.Time
	written map[string]bool
	met     map[string]bool
}

// reading is a file, and where its cursor may go once its tails are empty.
type reading struct {
	path   string
	cursor transcript.Cursor
	tails  []*tail
}

// read gathers an agent's tails, the longest quiet first.
func (r *run) read(agent Agent) (tails []*tail, readings []reading, failure error) {
	byID := map[string]*tail{}
	for _, path := range agent.Files {
		saved := lastSaved(path)
		if r.Session == "" && !r.Latest && saved.Before(r.horizon.Since) {
			continue
		}
		file := reading{path: path}
		result, err := transcript.Read(path, []transcript.Format{agent.Format}, r.progress.cursor(path, r.horizon.Since), func(entry transcript.Entry) error {
			t := byID[entry.Session]
			if t == nil {
				written, err := r.progress.written(entry.Session)
				if err != nil {
					return err
				}
				t = &tail{id: entry.Session, written: written, met: map[string]bool{}}
				byID[t.id], tails = t, append(tails, t)
			}
			if last := len(file.tails) - 1; last < 0 || file.tails[last] != t {
				file.tails = append(file.tails, t)
			}
			entry.Time = cmp.Or(entry.Time, saved)
			r.take(t, agent.Name, entry)
			return nil
		}, nil)
		switch {
		case errors.Is(err, transcript.ErrUnknown) || errors.Is(err, fs.ErrNotExist):
			// Not a session, or archived just now under a name that the next run finds.
		case err != nil:
			failure = errors.Join(failure, err)
		default:
			file.cursor = result.Cursor
			readings = append(readings, file)
		}
		if result.Skipped > 0 {
			r.Warnings = append(r.Warnings, fmt.Sprintf("%s: skipped %d, first %s", path, result.Skipped, result.FirstSkipped))
		}
	}
	for _, t := range tails {
		slices.SortStableFunc(t.turns, func(a, b memory.Turn) int { return a.Time.Compare(b.Time) })
	}
	slices.SortStableFunc(tails, func(a, b *tail) int { return a.active.Compare(b.active) })
	if _, indexed := agent.Sessions[r.Session]; r.Session != "" && !indexed && byID[r.Session] == nil && failure == nil {
		if written, _ := r.progress.written(r.Session); len(written) == 0 {
			failure = fmt.Errorf("%s has no session %q", agent.Name, r.Session)
		}
	}
	return tails, readings, failure
}

func (r *run) take(t *tail, agent string, entry transcript.Entry) {
	if entry.Unprompted {
		return
	}
	if entry.Time.After(t.active) {
		t.active = entry.Time
	}
	if t.written[entry.Key] || t.met[entry.Key] {
		return
	}
	t.met[entry.Key] = true
	if turn, ok := r.Admit(agent, entry); ok && turn.Text != "" {
		t.turns = append(t.turns, memory.Turn{Key: turn.Key, Role: turn.Role, Time: turn.Time, Text: analyze.Clip(turn.Text, turnChars)})
	}
}

// lastSaved counts a database's write-ahead log as part of it.
func lastSaved(path string) (saved time.Time) {
	for _, name := range []string{path, path + "-wal"} {
		if info, err := os.Stat(name); err == nil && info.ModTime().After(saved) {
			saved = info.ModTime()
		}
	}
	return saved
}
