package remote

import (
	"context"
)

// Service is one project's space on a remote. An error means that the whole request is in doubt.
type Service interface {
	// Address tells this space from any other.
	Address() string
	// Add stores items whose ids were never used.
	Add(ctx context.Context, items []Item) (Refusals, error)
	// Replace stores an item in place of whatever has its id, if anything does.
	Replace(ctx context.Context, item Item) (Refusals, error)
	// Delete erases items. One that is not there is no refusal.
	Delete(ctx context.Context, ids []string) (Refusals, error)
	// List returns every item, without its text.
	List(ctx context.Context) ([]Item, error)
	// Text returns an item's text, which is empty while the service is still reading it.
	Text(ctx context.Context, id string) (string, error)
	// Facts returns all that the service has worked out and still holds true, and Profile the best of it.
	Facts(ctx context.Context) ([]Fact, error)
	Profile(ctx context.Context) ([]Fact, error)
	Search(ctx context.Context, query Query) ([]Fact, error)
}

// Refusals says, by id, why some items of a request were not dealt with. The others were.
type Refusals map[string]error
