// Package app puts Remora together. It reads the settings and hands each feature what it needs, and has no behaviour of its own.
package app

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/remora/remora/internal/code"
	"github.com/remora/remora/internal/host/all"
	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/model"
	"github.com/remora/remora/internal/session/replay"
	"github.com/remora/remora/internal/store"
	"github.com/remora/remora/internal/store/eventlog"
	"github.com/remora/remora/internal/store/place"
	"github.com/remora/remora/internal/system/config"
	"github.com/remora/remora/internal/system/disk"
	"github.com/remora/remora/internal/system/state"
	"github.com/remora/remora/internal/text/echo"
	"github.com/remora/remora/internal/work/practice"
)

// Options is what Remora needs from its surroundings. It is safe for concurrent use.
type Options struct {
	// Home is the store's folder, as an absolute path. It is created on first use.
	Home string
	// UserHome is where agents keep their own files. If it is empty, none are looked for.
	UserHome string
	Now      func() time.Time
	// StartWorker starts one in another process. If it is nil, none is started.
	StartWorker func() error
	// Hurry is set where an agent is waiting. Slow upkeep is then left to the worker.
	Hurry bool
	// Off keeps memory out of the sessions of this run.
	Off bool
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

// ConfigPath returns where the settings are kept.
func (o Options) ConfigPath() string { return filepath.Join(o.Home, "config.json") }

// State returns the folder of Remora's own records, which can be used even if the settings are broken.
func (o Options) State() state.Dir { return store.StateDir(o.Home) }

// Log returns the log, which can be used even if the settings are broken.
func (o Options) Log() eventlog.Log { return eventlog.Log{Dir: o.State(), Now: o.Now} }

// App is one opening of a store, with its settings as they were then. It is not safe for concurrent use.
type App struct {
	Options
	Config   config.Config
	Store    *store.Store
	Embedder *model.Embedder

	workerStarted bool
}

// Open reads the settings. It writes nothing.
func Open(options Options) (*App, error) {
	if err := place.CheckFormat(options.Home); err != nil {
		return nil, err
	}
	settings, err := config.Load(options.ConfigPath())
	if err != nil {
		return nil, err
	}
	a := &App{Options: options, Config: settings, Embedder: &model.Embedder{Name: settings.Embed.Model, State: options.State()}}
	a.Store = store.Open(store.Options{
		Home: a.Home, Privacy: settings.Privacy, Projects: settings.Projects, Now: a.Now, Hurry: a.Hurry, WakeWorker: a.WakeWorker,
		NeedsWorker: func(n memory.Note) bool { return a.Embedder.Wanted() || a.Distiller().WantsSummary(n) },
		OnMerge: func(ctx context.Context, from, to store.Project) error {
			return errors.Join(code.MoveLedger(ctx, from, to), a.Remotes().Links.Move(from.Name, to.Name), practice.MoveVerdicts(a.Store, from, to))
		},
		OnErase: func(p store.Project, gone echo.Gone) error {
			return errors.Join(code.EraseFromLedger(p, gone), replay.Injections{State: a.State()}.Erase(gone))
		},
	})
	return a, nil
}

// Init creates the store, private and with its default settings written out.
func (a *App) Init() error {
	if err := config.WriteDefaults(a.ConfigPath()); err != nil {
		return err
	}
	return os.Chmod(a.Home, disk.DirMode)
}

// Close releases the store's files and the model.
func (a *App) Close() error { return errors.Join(a.Store.Close(), a.Embedder.Close()) }

// WakeWorker starts the worker, once.
func (a *App) WakeWorker() {
	if !a.workerStarted && a.StartWorker != nil {
		a.workerStarted = true
		a.Store.Log.Report(eventlog.StartingWorker, a.StartWorker())
	}
}

// Project returns the project that a name means or, if that is empty, the one that dir belongs to.
// An assistant's name means its workspace too.
func (a *App) Project(ctx context.Context, name, dir string) (store.Project, error) {
	if name == "" {
		return a.Store.Locate(ctx, dir)
	}
	if workspace := all.Workspace(a.hostEnv(), name); workspace != "" {
		if err := a.Store.Join(ctx, name, workspace); err != nil {
			return store.Project{}, err
		}
	}
	return a.Store.Called(name)
}
