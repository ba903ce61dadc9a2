// Package remote is what every place that keeps a project's memory off this machine has in common.
package remote

import (
	"context"
	"errors"
)

// ErrNoKey is wrapped by the error for a service that cannot be called for want of a key.
var ErrNoKey = errors.New("there is no key")

// ErrAway is wrapped by the error for a database that cannot be reached.
var ErrAway = errors.New("cannot reach PostgreSQL")

// Peer is one project's place on one kind of remote.
type Peer interface {
	// LockPath is the lock that keeps a project's syncs apart.
	LockPath() string
	Sync(ctx context.Context, synced *Synced, progress func(done, total int64)) error
	Pull(ctx context.Context, synced *Synced, progress func(done, total int64)) error
	// Find leaves out what has been changed here since it was sent.
	Find(ctx context.Context, query Query) ([]Fact, error)
	// Waiting counts the changes that have not been sent, and uses no network.
	Waiting(ctx context.Context) (int, error)
}

// Synced is what went to a remote and came from it.
type Synced struct {
	Pushed
	Received  Received `json:"received"`
	Conflicts []Clash  `json:"conflicts"`
}

// Pushed counts what a push did, and what is left.
type Pushed struct {
	Sent     `json:"sent"`
	Waiting  int      `json:"waiting"`
	Warnings []string `json:"warnings"`
}

// Sent counts the changes that a remote has confirmed.
type Sent struct {
	Added    int `json:"added"`
	Replaced int `json:"replaced"`
	Deleted  int `json:"deleted"`
}

// Received counts what came down and changed something.
type Received struct {
	Notes     int `json:"notes"`
	Turns     int `json:"turns"`
	Deletions int `json:"deletions"`
	Documents int `json:"documents"`
	Facts     int `json:"facts"`
	// Known is the number of a service's items that are here already, or were deleted here.
	Known int `json:"known"`
	// Folder holds the documents and facts.
	Folder string `json:"folder,omitempty"`
}

// Clash says that a text which another machine's change would have replaced is now a note of its own.
type Clash struct {
	ID   string `json:"id"`
	Copy string `json:"copy"`
	// Held says that the copy waits for review. Otherwise the two notes name each other in conflicts_with.
	Held bool `json:"held"`
}
