package embed

import (
	"encoding/binary"
	"math"

	"github.com/remora/remora/internal/model/embed/kernel"
)

const scaleSize = 4

// QuantizedSize returns the length of Quantize's result for a vector of dims.
func QuantizedSize(dims int) int { return dims + scaleSize }

// Quantize returns v in a form for storing: a signed byte for each element,
// then their scale as a little-endian float32.
func Quantize(v []float32) []byte {
	q := make([]byte, len(v), QuantizedSize(len(v)))
	return binary.LittleEndian.AppendUint32(q, math.Float32bits(kernel.Symmetric(q, v)))
}

// Dots sets out[i] to the dot product of query with the i-th of the quantised
// vectors that lie end to end in packed. There must be len(out) or more, each as
// long as query. For unit vectors the error is about 0.001.
func Dots(query []float32, packed []byte, out []float32) {
	dot, size := DotWith(query), QuantizedSize(len(query))
	for i := range out {
		out[i] = dot(packed[i*size:][:size])
	}
}

// DotWith is Dots for vectors that come one at a time.
func DotWith(query []float32) func(quantised []byte) float32 {
	kernels, q := kernel.Best(), make([]byte, len(query))
	scale := kernel.Symmetric(q, query)
	return func(v []byte) float32 {
		return float32(kernels.DotBytes(q, v)) * scale * math.Float32frombits(binary.LittleEndian.Uint32(v[len(q):]))
	}
}
