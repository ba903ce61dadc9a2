package vector

import (
	"github.com/remora/remora/internal/model"
	"github.com/remora/remora/internal/model/embed"
	"github.com/remora/remora/internal/store/index"
)

// Question is a query that is being encoded. The zero value means that words alone must do.
type Question struct {
	encoder *embed.Encoder
	wait    func() []float32
}

// Ask starts on a query, beside whatever the caller does next.
func Ask(embedder *model.Embedder, text string) Question {
	encoder, err := embedder.Open()
	if text = Prose(text); err != nil || text == "" {
		return Question{}
	}
	return Question{encoder, embedder.StartQuery(text)}
}

// In returns what finds an index's nearest items, or nil if there is no encoder.
func (q Question) In(ix *index.Reader) func(shelf index.Shelf, among index.Among, limit int) ([]index.Similar, error) {
	if q.encoder == nil {
		return nil
	}
	return func(shelf index.Shelf, among index.Among, limit int) ([]index.Similar, error) {
		return Nearest(ix, q.encoder, shelf, among, q.wait, limit)
	}
}
