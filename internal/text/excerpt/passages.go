package excerpt

import (
	"strings"
	"unicode"

	"github.com/remora/remora/internal/text/analyze"
)

// Passages divides text into runs of whole sentences, each on one line and of at most size characters.
// A heading starts a new one, and lines that only draw a table or a rule are left out.
func Passages(text string, size int) (passages []string) {
	const longestText = 40_000
	var run []string
	length := 0
	flush := func() {
		if len(run) > 0 {
			passages = append(passages, joinSentences(run))
		}
		run, length = nil, 0
	}
	for _, sentence := range analyze.Sentences(analyze.Clip(text, longestText)) {
		if !strings.ContainsFunc(sentence, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }) {
			continue
		}
		for _, piece := range pieces(oneLine(sentence), size) {
			if length+chars(piece) > size || length > size/2 && strings.HasPrefix(piece, "#") {
				flush()
			}
			run, length = append(run, piece), length+chars(piece)+1
		}
	}
	flush()
	return passages
}

// pieces breaks a sentence that is longer than size, between words where it has any.
func pieces(sentence string, size int) (all []string) {
	for {
		piece := analyze.Clip(sentence, size)
		if piece == sentence {
			return append(all, piece)
		}
		if space := strings.LastIndexByte(piece, ' '); space > len(piece)/2 {
			piece = piece[:space]
		}
		all, sentence = append(all, piece), strings.TrimSpace(sentence[len(piece):])
	}
}
