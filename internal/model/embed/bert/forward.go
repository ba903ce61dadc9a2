package bert

import (
	"github.com/remora/remora/internal/model/embed/flat"
	"github.com/remora/remora/internal/model/embed/kernel"
)

// A pass holds the working memory for one text. Matrices have a row per token,
// padded to whole tiles. No token reads a padding row.
type pass struct {
	*Model
	tokens, rows int

	state     []float32 // rows × Hidden
	update    []float32 // rows × Hidden: what a sublayer adds to the state
	wide      []float32 // queries, keys and values, or the expanded state
	queries   []float32 // head size × Lanes: a block of queries, transposed
	scores    []float32 // rows × Lanes: a column for each of those queries
	quantised []byte

	memory []byte
}

// Encode returns the mean of the final states of the first pooled tokens.
// There must be between pooled and MaxTokens ids, each within the vocabulary.
func (m *Model) Encode(ids []int32, pooled int) []float32 {
	p := m.newPass(len(ids))
	defer m.passes.Put(p)
	p.embed(ids)
	for i := range m.layers {
		l := &m.layers[i]
		p.dense(p.wide, l.qkv, p.state)
		wanted := len(ids)
		if i == len(m.layers)-1 {
			wanted = pooled // the other tokens' final states would not be read
		}
		p.attend(padded(wanted))
		p.tokens, p.rows = wanted, padded(wanted)
		p.dense(p.update, l.mix, p.update)
		p.addNorm(l.mixNorm)

		p.dense(p.wide, l.expand, p.state)
		p.kernels.GELU(p.wide[:p.tokens*p.Intermediate])
		p.dense(p.update, l.contract, p.wide)
		p.addNorm(l.outputNorm)
	}
	mean := make([]float32, m.Hidden)
	for i := range pooled {
		for j, v := range row(p.state, i, m.Hidden) {
			mean[j] += v / float32(pooled)
		}
	}
	return mean
}

func (m *Model) newPass(tokens int) *pass {
	p, ok := m.passes.Get().(*pass)
	if !ok {
		p = &pass{Model: m}
	}
	p.tokens, p.rows = tokens, padded(tokens)
	cursor := flat.Cursor{Data: p.memory}
	if p.layout(&cursor); cursor.Used > len(p.memory) {
		p.memory = flat.Make(p.layout)
	}
	// Bytes left by a text of another length could read as slow denormals.
	clear(p.queries)
	return p
}

func padded(tokens int) int {
	return (tokens + kernel.TileRows - 1) / kernel.TileRows * kernel.TileRows
}

func (p *pass) layout(c *flat.Cursor) {
	p.state = flat.Take[float32](c, p.rows*p.Hidden)
	p.update = flat.Take[float32](c, p.rows*p.Hidden)
	p.wide = flat.Take[float32](c, p.rows*max(3*p.Hidden, p.Intermediate))
	p.queries = flat.Take[float32](c, p.Hidden/p.Heads*kernel.Lanes)
	p.scores = flat.Take[float32](c, p.rows*kernel.Lanes)
	p.quantised = flat.Take[byte](c, p.rows*kernel.RowSize(max(p.Hidden, p.Intermediate)))
}

func (p *pass) embed(ids []int32) {
	for i, id := range ids {
		state, scale := row(p.state, i, p.Hidden), p.wordScales[id]
		for j, q := range row(p.words, int(id), p.Hidden) {
			state[j] = scale * float32(int8(q))
		}
		p.kernels.AddNorm(state, row(p.positions, i, p.Hidden), p.inputNorm.gain, p.inputNorm.bias, p.Epsilon)
	}
}

// dense applies l to in. The result may overwrite it.
func (p *pass) dense(out []float32, l kernel.Linear, in []float32) {
	size := kernel.RowSize(l.In)
	for i := range p.tokens {
		p.kernels.Quantize(row(p.quantised, i, size), row(in, i, l.In))
	}
	clear(p.quantised[p.tokens*size : p.rows*size])
	p.kernels.Apply(out, l, p.quantised, p.rows)
}

func (p *pass) addNorm(n norm) {
	for i := range p.tokens {
		p.kernels.AddNorm(row(p.state, i, p.Hidden), row(p.update, i, p.Hidden), n.gain, n.bias, p.Epsilon)
	}
}

// attend sets the first rows of update to the self-attention of the queries,
// keys and values in wide, a head and a block of queries at a time.
func (p *pass) attend(rows int) {
	size, stride := p.Hidden/p.Heads, 3*p.Hidden
	queries := kernel.Matrix{Data: p.queries, Row: kernel.Lanes}
	scores := kernel.Matrix{Data: p.scores, Row: kernel.Lanes}
	shares := kernel.Matrix{Data: p.scores, Row: 1, Step: kernel.Lanes} // scores, transposed
	for head := 0; head < p.Hidden; head += size {
		keys := kernel.Matrix{Data: p.wide[p.Hidden+head:], Row: stride, Step: 1}
		for first := 0; first < rows; first += kernel.Lanes {
			block := min(kernel.Lanes, rows-first)
			for i := range block {
				for j, v := range p.wide[(first+i)*stride+head:][:size] {
					p.queries[j*kernel.Lanes+i] = v
				}
			}
			p.kernels.Product(scores, keys, queries, p.rows, size)
			p.kernels.Softmax(p.scores, p.tokens)
			for column := head; column < head+size; column += kernel.Lanes {
				values := kernel.Matrix{Data: p.wide[2*p.Hidden+column:], Row: stride}
				out := kernel.Matrix{Data: p.update[first*p.Hidden+column:], Row: p.Hidden}
				p.kernels.Product(out, shares, values, block, p.tokens)
			}
		}
	}
}

func row[T any](matrix []T, i, width int) []T { return matrix[i*width:][:width] }
