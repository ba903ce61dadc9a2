// Package passage finds the few functions, declarations or paragraphs that answer a question.
//
// The index gives chunks. These are cut along definitions into passages, which the cross-encoder then reads.
package passage

import (
	"slices"
	"strings"

	"github.com/remora/remora/internal/code/outline"
	"github.com/remora/remora/internal/code/source"
)

// A definition of up to wholeLines of code is one passage. A longer one is cut into parts of about partLines.
const (
	wholeLines = 24
	partLines  = 16
	// proseBytes is the size at which a passage of prose ends with its paragraph.
	proseBytes = 450
)

// Passage is a short definition with its comment, a part of a long one, or a few paragraphs.
type Passage struct {
	*source.File
	Start, End int
	// Symbol is what it is, or is part of. In prose that is the heading above it.
	Symbol outline.Symbol
	Signs  Signs
	Score  float64
}

// Of cuts a whole file into passages.
func Of(file *source.File) (all []Passage) {
	if !outline.Known(file.Path) {
		return ofProse(file)
	}
	holders := holdersOf(file)
	for start := 1; start <= len(file.Lines); {
		end := start
		for end < len(file.Lines) && holders[end+1] == holders[start] {
			end++
		}
		run := Passage{File: file, Start: start, End: end}
		if holders[start] != nil {
			run.Symbol = *holders[start]
		}
		all, start = append(all, run.parts()...), end+1
	}
	return all
}

// holdersOf gives each line the outermost definition around it that is short, or else the innermost.
func holdersOf(file *source.File) []*outline.Symbol {
	holders, symbols, taken := make([]*outline.Symbol, len(file.Lines)+1), file.Symbols(), 0
	for i, symbol := range symbols {
		end := min(symbol.End, len(file.Lines))
		if end <= taken {
			continue
		}
		for n := max(symbol.Start, taken+1); n <= end; n++ {
			holders[n] = &symbols[i]
		}
		if symbol.Kind != outline.Type && symbol.Kind != outline.Extension && len(file.CodeLines(symbol.Line, end)) <= wholeLines {
			taken = end
		}
	}
	return holders
}

// parts cuts a run of lines that one symbol holds, at blank lines where it can.
func (p Passage) parts() (parts []Passage) {
	code := p.CodeLines(p.Start, p.End)
	for len(code) > wholeLines {
		cut := partLines
		for _, near := range []int{0, 1, -1, 2, -2, 3, -3, 4, -4, 5, -5, -6} {
			if code[partLines+near]-code[partLines+near-1] > 1 {
				cut = partLines + near
				break
			}
		}
		part := p
		part.End = code[cut-1]
		parts, p.Start, code = append(parts, part), part.End+1, code[cut:]
	}
	return slices.DeleteFunc(append(parts, p), func(part Passage) bool { return !part.saysAnything() })
}

var preamble = []string{"import", "from", "use", "using", "package", "include", "require"}

// saysAnything is false of closing brackets, imports and licences.
func (p Passage) saysAnything() bool {
	var said, imports int
	for n := p.Start; n <= p.End; n++ {
		if names := source.Names(p.Lines[n-1]); len(names) > 0 && slices.Contains(preamble, names[0]) {
			imports++
		} else if len(names) > 0 {
			said++
		}
	}
	licence := p.Start == 1 && strings.Contains(strings.ToLower(strings.Join(p.Lines[:min(p.End, 5)], "")), "copyright")
	return said > 0 && (p.Symbol.Name != "" || imports == 0 && !licence)
}
