// Package vector gives the items of an index their vectors.
package vector

import (
	"context"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/remora/remora/internal/model/embed"
	"github.com/remora/remora/internal/store/index"
)

// Passage is the part of an item that is worth embedding. With no text it gets no vector.
type Passage struct {
	Text string
	// Tokens bounds the cost.
	Tokens int
}

// batchItems takes about a second, which is how long newer work may have to wait.
const batchItems = 200

// Batch is the next vectors that an index lacks. Making one is slow, and needs no lock.
type Batch struct {
	// Done is how many items it covers, and Left how many more wait.
	Done, Left int

	// model is set in place of vectors if the index has another model's.
	model   index.Model
	items   []index.Item
	vectors [][]byte
}

// NextBatch embeds some of the items that have no vector, on every core.
func NextBatch(ctx context.Context, ix *index.Reader, encoder *embed.Encoder, passageOf func(index.Item) Passage) (Batch, error) {
	model, err := ix.Model()
	if err != nil {
		return Batch{}, err
	}
	if model.ID != encoder.ID() {
		return Batch{Left: 1, model: index.Model{ID: encoder.ID(), Space: measureSpace(encoder).bytes()}}, nil
	}
	items, total, err := ix.Unembedded(batchItems)
	if err != nil || len(items) == 0 {
		return Batch{}, err
	}
	docs := make([]index.Doc, len(items))
	for i, item := range items {
		docs[i] = item.Doc
	}
	reused, err := ix.Embedded(docs)
	if err != nil {
		return Batch{}, err
	}
	passages := make([]Passage, len(items))
	for i, item := range items {
		if !slices.Contains(reused, item.Doc) {
			passages[i] = passageOf(item)
		}
	}
	vectors := encode(ctx, encoder, passages, parseSpace(model.Space, encoder.Dims()))
	return Batch{Done: len(items), Left: total - len(items), items: items, vectors: vectors}, ctx.Err()
}

// Empty reports whether there is nothing to store.
func (b Batch) Empty() bool { return b.Done+b.Left == 0 }

// Put stores the batch in the index that it was made from.
func (b Batch) Put(tx *index.Tx) error {
	if b.model.ID != "" {
		tx.UseModel(b.model)
	}
	for i, item := range b.items {
		tx.PutVector(item, b.vectors[i])
	}
	return nil
}

// Missing reports whether an index lacks any of an encoder's vectors.
func Missing(ix *index.Reader, encoder *embed.Encoder) bool {
	model, _ := ix.Model()
	_, left, _ := ix.Unembedded(0)
	totals, _ := ix.Totals()
	return left > 0 || model.ID != encoder.ID() && slices.ContainsFunc(totals[:], func(shelf index.Totals) bool { return shelf.Items > 0 })
}

func encode(ctx context.Context, encoder *embed.Encoder, passages []Passage, s space) [][]byte {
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
				if vector := s.residue(encoder.Passage(passages[i].Text, passages[i].Tokens)); vector != nil {
					vectors[i] = embed.Quantize(vector)
				}
			}
		})
	}
	workers.Wait()
	return vectors
}

// Nearest is index.Nearest for a vector that encoder made. An index of another model's vectors gives nothing.
func Nearest(ix *index.Reader, encoder *embed.Encoder, shelf index.Shelf, among index.Among, query func() []float32, limit int) ([]index.Similar, error) {
	model, err := ix.Model()
	if err != nil || model.ID != encoder.ID() {
		return nil, err
	}
	return ix.Nearest(shelf, among, func() []float32 { return parseSpace(model.Space, encoder.Dims()).residue(query()) }, limit)
}
