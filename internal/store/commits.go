package store

import (
	"context"

	"github.com/remora/remora/internal/store/commit"
	"github.com/remora/remora/internal/store/internal/history"
)

type (
	// Commit is the message of one commit of a project's repository.
	Commit = commit.Commit
	// Bookmark is how far a file of history has been read. The zero value is its start.
	Bookmark = history.Bookmark
)

// PutCommits makes these, newest first, the project's commits, but for what the privacy rules and pauses keep out.
// Those that it holds already are not screened again. A project that has been deleted gets none.
func (s *Store) PutCommits(ctx context.Context, p Project, commits []Commit) error {
	messages, paused := p.GitCache().Messages(), s.Pauses.For(p.Name)
	held := messages.Held()
	var kept []Commit
	for _, c := range commits {
		admitted, ok := held[c.ID]
		if !ok && !paused.CoverTime(c.Time) {
			admitted, ok = s.Privacy.Commit(c)
		}
		if admitted.Reverted = c.Reverted; ok {
			kept = append(kept, admitted)
		}
	}
	return s.Update(ctx, p, func(*Update) error {
		if !p.Exists() {
			return nil
		}
		s.catalog.CloseFiles() // Windows cannot replace a file that is open
		return messages.Replace(kept)
	})
}
