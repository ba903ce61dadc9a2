// Package intake brings transcripts, exports and documents into the store.
package intake

import (
	"context"
	"time"

	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/model"
	"github.com/remora/remora/internal/store"
	"github.com/remora/remora/internal/system/config"
	"github.com/remora/remora/internal/transcript"
)

// Intake writes to one store.
type Intake struct {
	Store *store.Store

	Settings config.Capture
	Now      func() time.Time
	// Formats are the transcripts that can be read.
	Formats []transcript.Format
	// AgentTranscripts lists where the agents on this machine keep theirs.
	AgentTranscripts func() []string
	// AgentMemos returns, by host, what agents wrote in their own memories about a repository or, for "", about all.
	AgentMemos func(checkout string) map[string][]memory.Memo
	// Models summarises for Scribe.
	Models model.Connector
	// OnTurns is handed turns once they are stored, and counts the notes that it made of them.
	// It may be handed a turn twice. live marks a conversation in progress.
	OnTurns func(ctx context.Context, p store.Project, turns []memory.Turn, live bool) (notes int, err error)
	// Requests reports whether OnTurns could make anything of a turn that is not live.
	Requests func(memory.Turn) bool
	// OnDocuments is told that some were added or changed.
	OnDocuments func()
}
