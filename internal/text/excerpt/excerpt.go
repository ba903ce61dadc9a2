// Package excerpt shortens a text to the sentences that matter most.
package excerpt

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/remora/remora/internal/text/analyze"
)

const (
	ellipsis = "…"
	// Only so much of a text is searched for its best sentences.
	searchedChars = 12_000
)

func chars(text string) int { return utf8.RuneCountInString(text) }

// Cut shortens text to at most limit characters on one line. It keeps the whole sentences that
// relevance scores highest, then those that follow them. With no relevance it keeps the first.
func Cut(text string, limit int, relevance func(sentence string) float64) string {
	text = analyze.Clip(text, searchedChars)
	if chars(text) <= 4*limit { // or else no loss of spaces could make it fit
		if flat := oneLine(text); chars(flat) <= limit {
			return flat
		}
	}
	sentences := analyze.Sentences(text)
	scores, order := make([]float64, len(sentences)), make([]int, len(sentences))
	for i, sentence := range sentences {
		order[i] = i
		if relevance != nil {
			scores[i] = relevance(sentence)
		}
		if i > 0 {
			const carried = 0.6 // what follows a match often completes it
			scores[i] = max(scores[i], carried*scores[i-1])
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(scores[b], scores[a]) })
	kept := make([]bool, len(sentences))
	for rank, i := range order {
		kept[i], sentences[i] = true, oneLine(sentences[i])
		if chars(assemble(sentences, kept)) <= limit {
			continue
		}
		if rank == 0 {
			return window(sentences[i], limit, relevance)
		}
		kept[i] = false
		break
	}
	return assemble(sentences, kept)
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// assemble joins the kept sentences and marks each gap.
func assemble(sentences []string, kept []bool) string {
	var parts []string
	for i, sentence := range sentences {
		switch {
		case kept[i]:
			parts = append(parts, sentence)
		case i == 0 || kept[i-1]:
			parts = append(parts, ellipsis)
		}
	}
	return joinSentences(parts)
}

// joinSentences puts no space after a full-width mark, which has its own.
func joinSentences(sentences []string) string {
	var text strings.Builder
	for i, sentence := range sentences {
		if last, _ := utf8.DecodeLastRuneInString(text.String()); i > 0 && !strings.ContainsRune("。！？", last) {
			text.WriteByte(' ')
		}
		text.WriteString(sentence)
	}
	return text.String()
}

// window cuts a sentence that is too long by itself down to its most relevant stretch.
func window(sentence string, limit int, relevance func(string) float64) string {
	runes, width := []rune(sentence), max(1, limit-2)
	start, best := 0, 0.0
	for at := 0; relevance != nil && at < len(runes); at += max(1, width/2) {
		if score := relevance(string(runes[at:min(len(runes), at+width)])); score > best {
			start, best = at, score
		}
	}
	end := min(len(runes), start+width)
	text := string(runes[start:end])
	const longestWord = 20
	if space := strings.LastIndexByte(text, ' '); end < len(runes) && space > 0 && space > len(text)-longestWord {
		text = text[:space]
	}
	if start > 0 {
		if space := strings.IndexByte(text, ' '); space < longestWord {
			text = text[space+1:]
		}
		text = ellipsis + text
	}
	return text + ellipsis
}

// Harmless removes the control characters with which stored text could command a terminal.
func Harmless(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return -1
		}
		return r
	}, text)
}
