package database

import (
	"context"
	"slices"

	"github.com/remora/remora/internal/share/postgres"
	"github.com/remora/remora/internal/share/remote"
	"github.com/remora/remora/internal/store"
)

// unembedded returns the records that wait for a vector, and this machine's model. Without one it asks for none.
func (c *connection) unembedded(ctx context.Context) (model string, wanted []postgres.Record, err error) {
	encoder, err := c.Embedder.Open()
	if err != nil {
		return "", nil, nil //nolint:nilerr // Another machine may have a model, and words will do until then.
	}
	kinds := []string{remote.NoteKind}
	if c.History {
		kinds = append(kinds, remote.TurnKind)
	}
	wanted, err = c.db.Unembedded(ctx, kinds)
	return encoder.ID(), wanted, err
}

// sendVectors gives the database those of this machine's vectors that it lacks, whoever wrote their texts.
func (c *connection) sendVectors(ctx context.Context) error {
	model, wanted, err := c.unembedded(ctx)
	if err != nil {
		return err
	}
	for records := range slices.Chunk(wanted, pageRecords) {
		embeddings, err := store.Read(ctx, c.Store, c.Project, func(here *store.View) ([]postgres.Embedding, error) {
			return c.embeddings(here, records, model)
		})
		if err == nil && len(embeddings) > 0 {
			err = c.db.Embed(ctx, model, embeddings)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (r *replica) embeddings(here *store.View, records []postgres.Record, model string) (embeddings []postgres.Embedding, err error) {
	ix := here.Index()
	if made, err := ix.Model(); err != nil || made.ID != model {
		return nil, err
	}
	for _, record := range records {
		found := here.ByID(record.ID)
		if !r.holds(record, found) {
			continue
		}
		vector, err := ix.Vector(found.Doc)
		if err != nil {
			return nil, err
		}
		if vector != nil || here.Passage(found.Item).Text == "" {
			embeddings = append(embeddings, postgres.Embedding{Kind: record.Kind, ID: record.ID, Version: record.Version, Vector: vector})
		}
	}
	return embeddings, nil
}

// holds reports whether an item here has the very text that the database has. A vector gives away some of any other.
func (r *replica) holds(record postgres.Record, item store.Record) bool {
	if item.Turn != nil {
		turn, _ := r.Store.Privacy.Turn(*item.Turn)
		return turn.Text == item.Text
	}
	// Past the cursor are this machine's own pushes, but also changes that it has not seen.
	return item.Note != nil && record.Version <= r.journal.Version && fingerprintOf(*item.Note) == r.journal.Bases[record.Key()]
}
