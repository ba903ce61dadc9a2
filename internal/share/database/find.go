package database

import (
	"context"
	"slices"

	"github.com/remora/remora/internal/model"
	"github.com/remora/remora/internal/share/remote"
	"github.com/remora/remora/internal/store"
	"github.com/remora/remora/internal/store/vector"
)

// find has no profile to give: the pinned notes are here already.
func (r *replica) find(ctx context.Context, query remote.Query) ([]remote.Fact, error) {
	if query.Text == "" || len(query.Kinds) == 0 {
		return nil, nil
	}
	if err := r.journal.load(); err != nil {
		return nil, err
	}
	if encoder, err := r.Embedder.Open(); err == nil {
		query.Model, query.Vector = encoder.ID(), vector.Query(encoder, query.Text, model.QueryTokens)
	}
	conn, err := r.Server.Connect(ctx, r.name, false)
	if err != nil {
		return nil, err
	}
	defer conn.Close()
	facts, err := conn.Search(ctx, query)
	if err != nil {
		return nil, err
	}
	return store.Read(ctx, r.Store, r.Project, func(here *store.View) ([]remote.Fact, error) {
		return slices.DeleteFunc(slices.Clone(facts), func(fact remote.Fact) bool {
			ours := here.ByID(fact.ID).Note
			return fact.Note != nil && ours != nil && r.sideOf(*ours).Fingerprint != r.journal.Bases[fact.Key()]
		}), nil
	})
}
