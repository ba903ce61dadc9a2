package codebase

import (
	"context"
	"math"
	"strings"

	"github.com/remora/remora/internal/code/outline"
	"github.com/remora/remora/internal/code/source"
	"github.com/remora/remora/internal/store/index"
	"github.com/remora/remora/internal/store/vector"
	"github.com/remora/remora/internal/text/analyze"
)

const (
	queryTokens   = 48
	passageTokens = 112
	// commentChars leaves room in a passage for the words of the code.
	commentChars  = 320
	nearestChunks = 200
)

// Compact brings the index up to date and merges it, which a question does not wait for.
func (c *Codebase) Compact(ctx context.Context) error {
	return c.use(ctx, func() error {
		return c.write(ctx, func(tx *index.Tx) error {
			tx.Merge(index.Eagerly, math.MaxInt)
			return nil
		})
	})
}

// EmbedSome makes one batch of the missing vectors, after Compact. It returns how many that was, and how many are left.
func (c *Codebase) EmbedSome(ctx context.Context) (done, left int, err error) {
	if c.Encoder == nil {
		return 0, 0, nil
	}
	batch, err := vector.NextBatch(ctx, &c.ix.Reader, c.Encoder, c.view().passage)
	if err == nil && !batch.Empty() {
		err = c.write(ctx, batch.Put)
	}
	if index.Unusable(c.ix, err) {
		return 0, 0, c.Reset(ctx) // the next question indexes it again
	}
	return batch.Done, batch.Left, err
}

func (c *Codebase) write(ctx context.Context, change func(*index.Tx) error) error {
	unlock, err := c.lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	return c.ix.Update(change)
}

// Unembedded reports whether EmbedSome has vectors to make.
func (c *Codebase) Unembedded() bool {
	return c.Encoder != nil && c.ix != nil && vector.Missing(&c.ix.Reader, c.Encoder)
}

// passage sums a chunk up in words, which is what a sentence encoder understands: the names of the file and of what
// the chunk defines, what their comments say, and the words of the code. Tests and examples get no vectors.
func (v *View) passage(item index.Item) vector.Passage {
	if role := source.RoleOf(item.Path); role == source.Test || role == source.Aside {
		return vector.Passage{}
	}
	chunk, ok := v.load(item)
	if !ok || chunk.RoleAt(chunk.Start) == source.Test {
		return vector.Passage{}
	}
	var names, comments, code []string
	for _, symbol := range chunk.Symbols() {
		holds := symbol.Kind == outline.Function && symbol.Start <= chunk.Start && chunk.Start <= symbol.End
		if (holds || chunk.Start <= symbol.Line && symbol.Line <= chunk.End) && symbol.Kind != outline.Extension && len(names) < 3 {
			names = append(names, source.Spaced(symbol.Name))
		}
	}
	for _, line := range chunk.lines() {
		switch text := source.Remark(line); {
		case strings.Contains(strings.ToLower(text), "licens"):
		case readsAsProse(text):
			comments = append(comments, text)
		default:
			code = append(code, line)
		}
	}
	said := strings.Join(comments, " ")
	if chunk.Role == source.Own {
		said = analyze.Clip(said, commentChars)
	}
	return vector.Passage{Text: source.Spaced(source.Title(item.Path)) + ": " + strings.Join(names, ", ") + ". " + said + " " + source.Gist(strings.Join(code, "\n")), Tokens: passageTokens}
}

// readsAsProse is true of a line of several words and hardly any of code's punctuation.
func readsAsProse(line string) bool {
	const fewestWords = 3
	if strings.ContainsAny(line, "=;") || strings.HasPrefix(line, "@") || strings.HasSuffix(line, "{") || strings.HasSuffix(line, ":") {
		return false
	}
	return strings.Count(line, " ") >= fewestWords || strings.ContainsFunc(line, analyze.Unspaced)
}

func (c *Codebase) nearest(q *Query) ([]index.Similar, error) {
	if c.Encoder == nil {
		return nil, nil
	}
	similar, err := vector.Nearest(&c.ix.Reader, c.Encoder, index.Code, index.Among{}, func() []float32 { return c.Encoder.Query(source.Spaced(q.text), queryTokens) }, nearestChunks)
	if len(similar) > 1 {
		q.farthest = similar[len(similar)-1].Cosine
	}
	return similar, err
}

// closeness measures a chunk's cosine from that of the farthest one found, since models differ in where unrelated texts lie.
func (q *Query) closeness(chunk *chunkScore) float64 { return max(0, chunk.cosine-q.farthest) }
