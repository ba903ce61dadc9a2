// Package apptest opens a real store in a temporary folder, with a clock that tests can move.
package apptest

import (
	"bytes"
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/remora/remora/internal/app"
	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/store"
	"github.com/remora/remora/internal/store/edit"
	"github.com/remora/remora/internal/system/disk"
	"github.com/remora/remora/internal/text/reason"
)

// Start is where the clock begins.
var Start = time.Date(2026, 3, 2, 9, 0, 0, 0, time.UTC)

// Rig is one store, and one project in it whose checkout is Dir.
type Rig struct {
	*app.App
	T       *testing.T
	Project store.Project
	Dir     string
	// Clock is what the store takes for now.
	Clock time.Time
}

// New opens a store whose config.json is settings, which may be empty.
func New(t *testing.T, settings string) *Rig {
	t.Helper()
	r := &Rig{T: t, Dir: disk.RealPath(t.TempDir()), Clock: Start}
	options := app.Options{Home: t.TempDir(), Now: func() time.Time { return r.Clock }}
	r.Check(os.WriteFile(options.ConfigPath(), []byte(cmp.Or(settings, "{}")), disk.FileMode))
	var err error
	r.App, err = app.Open(options)
	r.Check(err)
	t.Cleanup(func() { r.Check(r.Close()) })
	r.Project, err = r.Store.Locate(t.Context(), r.Dir)
	r.Check(err)
	return r
}

// Check ends the test if there is an error.
func (r *Rig) Check(err error) {
	r.T.Helper()
	if err != nil {
		r.T.Fatal(err)
	}
}

// Pass moves the clock on.
func (r *Rig) Pass(d time.Duration) { r.Clock = r.Clock.Add(d) }

// Add stores a personal note.
func (r *Rig) Add(draft memory.Note) store.Note {
	r.T.Helper()
	added, err := edit.Add(r.T.Context(), r.Store, r.Project, memory.Personal, draft, reason.ByHand)
	r.Check(err)
	return added.Note
}

// Notes returns the texts of the notes that have a status, newest first.
func (r *Rig) Notes(status memory.Status) (texts []string) {
	r.T.Helper()
	notes, _, err := store.Notes(r.Project)
	r.Check(err)
	for _, n := range notes {
		if n.Status == status {
			texts = append(texts, n.Text)
		}
	}
	return texts
}

// Turns makes a conversation that alternates between the person and the agent, a minute apart.
func (r *Rig) Turns(session string, texts ...string) (turns []memory.Turn) {
	for i, text := range texts {
		r.Pass(time.Minute)
		key := memory.NewKey(session, text, r.Clock.String())
		turns = append(turns, memory.Turn{Key: key, ID: key, Host: "claude", Session: session, Role: []memory.Role{memory.User, memory.Assistant}[i%2], Time: r.Clock, Text: text,
			Author: []memory.Author{memory.Person, memory.Agent}[i%2]})
	}
	return turns
}

// Append stores turns in history.
func (r *Rig) Append(turns ...memory.Turn) store.Appended {
	r.T.Helper()
	appended, err := store.Write(r.T.Context(), r.Store, r.Project, func(u *store.Update) (store.Appended, error) { return u.AppendTurns(turns...) })
	r.Check(err)
	return appended
}

// Holds reports whether any file of the store has some text.
func (r *Rig) Holds(text string) bool {
	r.T.Helper()
	return Holding(r.T, r.Home, text) != ""
}

// Holding returns a file below a folder that has some text, or "". The settings do not count.
func Holding(t *testing.T, dir, text string) (holder string) {
	t.Helper()
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || entry.Name() == "config.json" {
			return err
		}
		// SQLite's own files go when a store is closed.
		if data, _ := os.ReadFile(path); bytes.Contains(data, []byte(text)) {
			holder = path
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return holder
}
