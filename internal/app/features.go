package app

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"github.com/remora/remora/internal/code"
	"github.com/remora/remora/internal/host"
	"github.com/remora/remora/internal/host/all"
	"github.com/remora/remora/internal/intake"
	"github.com/remora/remora/internal/learn"
	"github.com/remora/remora/internal/learn/tidy"
	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/model"
	"github.com/remora/remora/internal/recall"
	"github.com/remora/remora/internal/recall/search"
	"github.com/remora/remora/internal/repolog"
	"github.com/remora/remora/internal/report"
	"github.com/remora/remora/internal/session"
	"github.com/remora/remora/internal/session/lookup"
	"github.com/remora/remora/internal/session/replay"
	"github.com/remora/remora/internal/share"
	"github.com/remora/remora/internal/store"
	"github.com/remora/remora/internal/system/config"
	"github.com/remora/remora/internal/worker"
)

// Recaller chooses what agents are told.
func (a *App) Recaller() recall.Recaller {
	return recall.Recaller{Store: a.Store, Embedder: a.Embedder, Budget: a.Config.Recall, Now: a.Now}
}

// Searcher answers searches of memory.
func (a *App) Searcher() search.Searcher {
	return search.Searcher{Store: a.Store, Embedder: a.Embedder}
}

// Learner makes notes of what is said.
func (a *App) Learner() learn.Learner {
	return learn.Learner{Store: a.Store, Settings: a.Config.Capture, Now: a.Now}
}

// Distiller makes notes with a language model.
func (a *App) Distiller() learn.Distiller {
	return learn.Distiller{Learner: a.Learner(), Models: a.Models(), NoteChars: a.Config.Recall.MaxChars}
}

// Tidier finds what only the user can decide.
func (a *App) Tidier() tidy.Tidier { return tidy.Tidier{Store: a.Store} }

// Models connects to language models.
func (a *App) Models() model.Connector {
	settings := a.Config.Model
	settings.APIKeyFile = config.Resolve(a.Home, settings.APIKeyFile)
	return model.Connector{Settings: settings, Mask: a.Store.Privacy.Mask, Meter: model.Meter{State: a.State(), Now: a.Now, DailyTokens: settings.DailyTokens}}
}

// Intake imports and ingests.
func (a *App) Intake() intake.Intake {
	return intake.Intake{
		Store: a.Store, Settings: a.Config.Capture, Now: a.Now, Formats: all.Formats(), Models: a.Models(),
		AgentTranscripts: func() []string { return all.TranscriptPaths(a.hostEnv()) },
		AgentMemos:       func(checkout string) map[string][]memory.Memo { return all.Memos(a.hostEnv(), checkout) },
		Requests:         a.Learner().Requests,
		OnTurns:          a.Learner().CaptureAll,
		OnDocuments: func() {
			if a.Embedder.Wanted() {
				a.WakeWorker()
			}
		},
	}
}

func (a *App) hostEnv() host.Env { return host.Env{Home: a.UserHome, Getenv: os.Getenv} }

// Code reads worktrees.
func (a *App) Code() code.Reader {
	return code.Reader{Store: a.Store, CacheDir: filepath.Join(a.Home, "cache", "code"), Limits: a.Config.Ask, Embedder: a.Embedder, Models: a.Models(),
		FileUse: a.fileUse(), WakeWorker: a.WakeWorker}
}

func (a *App) fileUse() code.FileUse { return code.FileUse{State: a.State(), Now: a.Now} }

// Repos reads commit messages, and what became of work.
func (a *App) Repos() repolog.Reader { return repolog.Reader{Store: a.Store, WakeWorker: a.WakeWorker} }

// Remotes shares projects.
func (a *App) Remotes() share.Remotes {
	settings := a.Config.Remote
	settings.KeyFile = config.Resolve(a.Home, settings.KeyFile)
	return share.Remotes{Store: a.Store, Links: share.Links{State: a.State()}, Settings: settings, Embedder: a.Embedder}
}

// Sessions answers the moments of live sessions.
func (a *App) Sessions() session.Handler {
	return session.Handler{Store: a.Store, Contexts: session.Contexts{State: a.State()}, Recaller: a.Recaller(), Learner: a.Learner(),
		FileUse: a.fileUse(), Repos: a.Repos(), Now: a.Now, Off: a.Off, WakeWorker: a.WakeWorker,
		Instructions:    func(name, checkout string) string { return all.Instructions(a.hostEnv(), name, checkout) },
		ReadTranscripts: func(ctx context.Context, p store.Project) error { return a.Intake().ReadLive(ctx, p) }}
}

// Finder answers searches and questions.
func (a *App) Finder() lookup.Finder {
	return lookup.Finder{Recaller: a.Recaller(), Searcher: a.Searcher(), Code: a.Code()}
}

// Reporter counts and diagnoses.
func (a *App) Reporter() report.Reporter {
	return report.Reporter{Home: a.Home, Config: a.Config, Now: a.Now, Store: a.Store, Embedder: a.Embedder, Meter: a.Models().Meter, Code: a.Code(), Remotes: a.Remotes()}
}

// Worker makes this process the worker, so that it starts no other.
func (a *App) Worker() worker.Worker {
	a.workerStarted = true
	return worker.Worker{
		Store: a.Store, Intake: a.Intake(), Distiller: a.Distiller(), Recaller: a.Recaller(), Embedder: a.Embedder, Code: a.Code(), Repos: a.Repos(), Remotes: a.Remotes(),
		Expire: func() error {
			return errors.Join(replay.Injections{State: a.State()}.Expire(), session.Contexts{State: a.State()}.Expire())
		},
	}
}
