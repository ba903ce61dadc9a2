// Package vector gives the items of an index their vectors.
package vector

import (
	"context"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/remora/remora/internal/embed"
	"github.com/remora/remora/internal/index"
)

// Passage is the part of an item that is worth embedding. With no text it gets no vector.
type Passage struct {
	Text string
	// Tokens bounds the cost.
	Tokens int
}

// Filler embeds what an index has not embedded yet.
type Filler struct {
	Encoder *embed.Encoder
	Index   *index.Index
	Passage func(index.Item) Passage
	// Write makes a change under whatever lock the index's writers share. It is not held while encoding.
	Write func(change func(*index.Tx) error) error
}

// batchItems takes about a second, which is how long newer work may have to wait.
const batchItems = 200

// Step embeds one batch, on every core. It returns how many items that was, and how many are left.
func (f Filler) Step(ctx context.Context) (done, left int, err error) {
	model, err := f.Index.Model()
	if err != nil {
		return 0, 0, err
	}
	if model != f.Encoder.ID() {
		// The index may have been replaced meanwhile, so the caller starts over.
		return 0, 1, f.Write(func(tx *index.Tx) error {
			tx.UseModel(f.Encoder.ID())
			return nil
		})
	}
	items, total, err := f.Index.Unembedded(batchItems)
	if err != nil || len(items) == 0 {
		return 0, 0, err
	}
	docs := make([]index.Doc, len(items))
	for i, item := range items {
		docs[i] = item.Doc
	}
	reused, err := f.Index.Embedded(docs)
	if err != nil {
		return 0, 0, err
	}
	passages := make([]Passage, len(items))
	for i, item := range items {
		if !slices.Contains(reused, item.Doc) {
			passages[i] = f.Passage(item)
		}
	}
	vectors := f.encode(ctx, passages)
	if err := ctx.Err(); err != nil {
		return 0, 0, err
	}
	return len(items), total - len(items), f.Write(func(tx *index.Tx) error {
		for i, item := range items {
			tx.PutVector(item, vectors[i])
		}
		return nil
	})
}

func (f Filler) encode(ctx context.Context, passages []Passage) [][]byte {
	vectors := make([][]byte, len(passages))
	var next atomic.Int64
	var workers sync.WaitGroup
	const mostCores = 4 // the user is working on this machine too
	for range min(mostCores, runtime.GOMAXPROCS(0)) {
		workers.Go(func() {
			for i := int(next.Add(1)) - 1; i < len(passages) && ctx.Err() == nil; i = int(next.Add(1)) - 1 {
				if passages[i].Text == "" {
					continue
				}
				if vector := f.Encoder.Passage(passages[i].Text, passages[i].Tokens); vector != nil {
					vectors[i] = embed.Quantize(vector)
				}
			}
		})
	}
	workers.Wait()
	return vectors
}

// Nearest is index.Nearest for a vector that encoder made. An index of another model's vectors gives nothing.
func Nearest(ix *index.Index, encoder *embed.Encoder, shelf index.Shelf, query []float32, limit int) ([]index.Similar, error) {
	if model, err := ix.Model(); err != nil || model != encoder.ID() || query == nil {
		return nil, err
	}
	return ix.Nearest(shelf, query, limit)
}
