// Package memory holds Remora's use cases: remember, recall, search, forget, import and catch up.
// Every door goes through it, and it owns the order of writes: a tombstone before an erasure,
// a file before its index rows, and a cursor last.
package memory

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/remora/remora/internal/config"
	"github.com/remora/remora/internal/disk"
	"github.com/remora/remora/internal/embed"
	"github.com/remora/remora/internal/project"
	"github.com/remora/remora/internal/state"
	"github.com/remora/remora/internal/transcript"
)

// Options is what a store needs from its surroundings.
type Options struct {
	// Home is the store's folder. It is created on first use.
	Home string
	// Formats are the transcripts that can be read.
	Formats []transcript.Format
	// Wake starts the worker, which calls Work, in another process.
	Wake func() error
	// Hurry is set where an agent is waiting. Slow upkeep is then left to the worker.
	Hurry bool
}

// Store is all of one user's memory. Many processes may use its folder at once,
// but one Store is not safe for concurrent use.
type Store struct {
	Options
	Config config.Config
	State  state.Dir

	registry project.Registry
	marks    *state.Marks
	projects map[string]*Project
	holds    int
	unlock   func()
	woken    bool
	encoder  *embed.Encoder
	encoding sync.WaitGroup
}

// DefaultHome returns $REMORA_HOME, or .remora in the user's home folder.
func DefaultHome() (string, error) {
	if home := os.Getenv("REMORA_HOME"); home != "" {
		return filepath.Abs(disk.ExpandHome(home))
	}
	user, err := os.UserHomeDir()
	if err != nil {
		return "", fmt.Errorf("find the store: %w; set REMORA_HOME", err)
	}
	return filepath.Join(user, ".remora"), nil
}

// ConfigPath returns where the store in home keeps its settings.
func ConfigPath(home string) string { return filepath.Join(home, "config.json") }

// StateOf returns the state of the store in home, which can be used even if the store will not open.
func StateOf(home string) state.Dir { return state.Dir(filepath.Join(home, "state")) }

// Open reads the store's settings. It writes nothing.
func Open(options Options) (*Store, error) {
	var err error
	if options.Home, err = filepath.Abs(options.Home); err != nil {
		return nil, err
	}
	settings, err := config.Load(ConfigPath(options.Home))
	if err != nil {
		return nil, err
	}
	dir := StateOf(options.Home)
	return &Store{Options: options, Config: settings, State: dir, marks: dir.Marks(),
		registry: project.Registry{Path: dir.Path("projects.json")}, projects: map[string]*Project{}}, nil
}

// Init creates the store, private and with its default settings written out.
func (s *Store) Init() error {
	if err := config.WriteDefaults(ConfigPath(s.Home)); err != nil {
		return err
	}
	return os.Chmod(s.Home, disk.DirMode)
}

// Close releases the store's files.
func (s *Store) Close() error {
	var errs []error
	for _, p := range s.projects {
		errs = append(errs, p.catalog.Close())
	}
	if s.encoding.Wait(); s.encoder != nil {
		errs, s.encoder = append(errs, s.encoder.Close()), nil
	}
	return errors.Join(errs...)
}

// No writer holds the lock for more than a batch, so a longer wait means that one is stuck.
const longestWait = 2 * time.Minute

// lock excludes every other writer of notes, history and indexes. Its holder may take it again.
func (s *Store) lock(ctx context.Context) (unlock func(), err error) {
	if s.holds == 0 {
		ctx, cancel := context.WithTimeout(ctx, longestWait)
		defer cancel()
		if s.unlock, err = disk.Lock(ctx, s.State.Path("write.lock")); err != nil {
			return nil, err
		}
	}
	s.holds++
	return func() {
		if s.holds--; s.holds == 0 {
			s.unlock()
		}
	}, nil
}

// wake starts the worker, once.
func (s *Store) wake() {
	if s.woken || s.Wake == nil {
		return
	}
	s.woken = true
	s.Report("starting the worker", s.Wake())
}

// Size returns the bytes that a file or folder of the store takes.
func (s *Store) Size(name string) (bytes int64) {
	// Files come and go under a walk, and an estimate is all that is wanted.
	_ = filepath.WalkDir(filepath.Join(s.Home, name), func(_ string, entry fs.DirEntry, _ error) error {
		if entry != nil && entry.Type().IsRegular() {
			if info, err := entry.Info(); err == nil {
				bytes += info.Size()
			}
		}
		return nil
	})
	return bytes
}
