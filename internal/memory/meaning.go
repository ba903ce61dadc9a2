package memory

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/remora/remora/internal/analyze"
	"github.com/remora/remora/internal/config"
	"github.com/remora/remora/internal/disk"
	"github.com/remora/remora/internal/embed"
	"github.com/remora/remora/internal/index"
	"github.com/remora/remora/internal/rank"
	"github.com/remora/remora/internal/redact"
	"github.com/remora/remora/internal/vector"
)

// ErrWordsAlone means that the user has not asked for an embedding model.
var ErrWordsAlone = errors.New("no embedding model is in use")

// modelWanted is the file that records the user's yes to the default model. Models
// are shared between stores, so finding one installed says nothing.
func (s *Store) modelWanted() string { return s.State.Path("embed-wanted") }

func (s *Store) wantsModel() bool {
	model := s.Config.Embed.Model
	return model != config.None && model != "" && (model != config.DefaultEmbedModel || disk.Exists(s.modelWanted()))
}

// InstallModel makes the configured embedding model ready, downloading it if need be, and starts using it.
func (s *Store) InstallModel(ctx context.Context, progress func(done, total int64)) error {
	if model := s.Config.Embed.Model; model == config.None || model == "" {
		return ErrWordsAlone
	}
	dir, err := embed.Dir()
	if err != nil {
		return err
	}
	if err := disk.Write(s.modelWanted(), nil); err != nil {
		return err
	}
	if err := embed.Install(ctx, dir, s.Config.Embed.Model, progress); err != nil {
		return err
	}
	if len(s.Projects()) > 0 {
		s.wake()
	}
	return nil
}

// DeclineModel goes back to words alone, unless the config names a model of the user's own choice.
func (s *Store) DeclineModel() error {
	return disk.Remove(s.modelWanted())
}

// Encoder returns the embedding model. After any error, words alone must do.
func (s *Store) Encoder() (*embed.Encoder, error) {
	if s.encoder != nil {
		return s.encoder, nil
	}
	if !s.wantsModel() {
		return nil, ErrWordsAlone
	}
	dir, err := embed.Dir()
	if err == nil {
		s.encoder, err = embed.Open(dir, s.Config.Embed.Model)
	}
	return s.encoder, err
}

// queryTokens bounds the time that a long prompt costs.
const queryTokens = 48

// meaning starts to encode a query, beside whatever the caller does next, and
// returns the way to its nearest items. That is nil if words alone must do.
func (p *Project) meaning(text string) rank.Meaning {
	encoder, err := p.store.Encoder()
	if text = vector.Prose(text); err != nil || text == "" {
		return nil
	}
	encoded := sync.OnceValue(func() []float32 { return encoder.Query(text, queryTokens) })
	p.store.encoding.Go(func() { encoded() })
	return func(shelf index.Shelf, limit int) ([]index.Similar, error) {
		return vector.Nearest(p.catalog.Index(), encoder, shelf, encoded(), limit)
	}
}

// embed makes the vectors that are missing. It looks at the inbox between batches, since a first run takes minutes.
func (s *Store) embed(ctx context.Context, progress Progress) error {
	encoder, err := s.Encoder()
	if err != nil {
		return nil //nolint:nilerr // Words alone will do, and doctor says why.
	}
	if dir, _ := embed.Dir(); embed.Verify(dir, s.Config.Embed.Model) != nil {
		return nil //nolint:nilerr // Vectors from damaged weights would outlive the repair.
	}
	for _, p := range s.Projects() {
		for done, left := 0, 1; left > 0; {
			var step int
			if err := p.read(ctx, func() (err error) {
				step, left, err = p.filler(ctx, encoder).Step(ctx)
				return err
			}); err != nil {
				return err
			}
			if done += step; progress != nil {
				progress("Embedding "+p.Name, int64(done), int64(done+left))
			}
			s.drainMeanwhile(ctx)
		}
		if err := p.catalog.Close(); err != nil {
			return err
		}
	}
	return nil
}

func (p *Project) filler(ctx context.Context, encoder *embed.Encoder) vector.Filler {
	return vector.Filler{Encoder: encoder, Index: p.catalog.Index(), Passage: p.passage,
		Write: func(change func(*index.Tx) error) error {
			return p.write(ctx, func() error { return p.catalog.Index().Update(change) })
		}}
}

// passage spends least on answers: they are most of the text, and their prompts stand for them.
func (p *Project) passage(item index.Item) vector.Passage {
	const wholeTokens, answerTokens = 128, 48
	record, err := p.catalog.Load(item)
	switch {
	case err != nil || !inUse(record):
		return vector.Passage{}
	case record.Note != nil:
		return vector.Passage{Text: redact.Text(record.Text), Tokens: wholeTokens}
	}
	passage := vector.Passage{Text: vector.Prose(record.Text), Tokens: wholeTokens}
	if turn := record.Turn; turn != nil {
		// A few words, such as "go on" or "好的", are close to every short prompt and mean nothing alone.
		const fewestTerms = 3
		if len(analyze.Terms(analyze.Clip(passage.Text, 100))) < fewestTerms {
			return vector.Passage{}
		}
		if turn.Speaker != "" {
			passage.Text = turn.Speaker + ": " + passage.Text
		}
		if !item.Lead {
			passage.Tokens = answerTokens
		}
	}
	return passage
}

// embedNotes gives new notes their vectors without delay, if there is a model.
func (s *Store) embedNotes() {
	if s.wantsModel() {
		s.wake()
	}
}

func (p *Project) checkModel(ctx context.Context) Finding {
	s := p.store
	encoder, err := s.Encoder()
	if errors.Is(err, ErrWordsAlone) {
		return Finding{"model", Fine, "none, so search is by words alone; `remora init` adds search by meaning", ""}
	}
	if err == nil {
		dir, _ := embed.Dir()
		err = embed.Verify(dir, s.Config.Embed.Model)
	}
	if err != nil {
		return Finding{"model", Warning, err.Error() + "; search is by words alone", "run `remora init --no-hosts`"}
	}
	detail := s.Config.Embed.Model
	_ = p.read(ctx, func() error { // checkIndex reports a broken index
		model, _ := p.catalog.Index().Model()
		if _, left, _ := p.catalog.Index().Unembedded(0); left > 0 || model.ID != encoder.ID() {
			detail = fmt.Sprintf("%s; some vectors are still to be made, which `remora index` does now", s.Config.Embed.Model)
		}
		return nil
	})
	return Finding{"model", Fine, detail, ""}
}
