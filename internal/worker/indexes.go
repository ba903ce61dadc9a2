package worker

import (
	"context"

	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/store"
	"github.com/remora/remora/internal/store/vector"
)

func (w Worker) compactIndexes() memory.Job {
	return memory.Each(w.Store.Projects, func(p store.Project) memory.Job {
		return memory.Once(func(ctx context.Context) error { return w.Store.Update(ctx, p, (*store.Update).CompactIndex) })
	})
}

// embed is the job that makes the vectors that are missing. The model has been checked just before.
func (w Worker) embed(progress memory.Progress) memory.Job {
	return memory.Each(w.Store.Projects, func(p store.Project) memory.Job {
		var done int
		return func(ctx context.Context) (more bool, err error) {
			encoder, err := w.Embedder.Open()
			if err != nil {
				return false, nil //nolint:nilerr // Words alone will do, and doctor says why.
			}
			batch, err := store.Read(ctx, w.Store, p, func(v *store.View) (vector.Batch, error) { return vector.NextBatch(ctx, v.Index(), encoder, v.Passage) })
			if err != nil || batch.Empty() {
				return false, err
			}
			err = w.Store.Update(ctx, p, func(u *store.Update) error { return u.PutVectors(batch) })
			done += batch.Done
			progress.Of("Embedding "+w.Store.Title(p.Name))(int64(done), int64(done+batch.Left))
			return err == nil && batch.Left > 0, err
		}
	})
}
