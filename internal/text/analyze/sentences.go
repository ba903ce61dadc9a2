package analyze

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

var abbreviations = Set("e.g i.e vs cf dr mr mrs ms approx")

// Sentences splits text at line ends and at sentence marks, which it keeps. A full stop inside
// a path or a version, or after an abbreviation or a list number, ends nothing.
func Sentences(text string) []string {
	var sentences []string
	start := 0
	cut := func(end int) {
		if sentence := strings.TrimSpace(text[start:end]); sentence != "" {
			sentences = append(sentences, sentence)
		}
		start = end
	}
	for at, r := range text {
		switch r {
		case '\n':
			cut(at)
		case '。', '！', '？':
			cut(at + utf8.RuneLen(r))
		case '.', '!', '?':
			next, _ := utf8.DecodeRuneInString(text[at+1:])
			if (unicode.IsSpace(next) || Unspaced(next)) && (r != '.' || !abbreviated(text[start:at])) {
				cut(at + 1)
			}
		}
	}
	cut(len(text))
	return sentences
}

func abbreviated(before string) bool {
	before = strings.TrimSpace(before)
	if len(before) <= 2 && strings.Trim(before, "0123456789") == "" {
		return true
	}
	const longest = 8
	tail := before[max(0, len(before)-longest):]
	return abbreviations()[strings.ToLower(tail[strings.LastIndexAny(tail, " (")+1:])]
}

// Clip returns at most limit characters from the start of text.
func Clip(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	for at := range text {
		if limit--; limit < 0 {
			return text[:at]
		}
	}
	return text
}

// Fingerprint reduces text to its letters, digits and symbols, so that
// two texts that differ only in case, spacing or sentence punctuation agree.
func Fingerprint(text string) string {
	words := strings.Fields(strings.ToLower(strings.Map(func(r rune) rune {
		if strings.ContainsRune("，。！？、；：", r) {
			return ' '
		}
		return r
	}, text)))
	for i, word := range words {
		words[i] = strings.TrimRight(word, ".,!;:")
	}
	return strings.Join(words, " ")
}
