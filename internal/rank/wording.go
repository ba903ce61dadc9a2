package rank

import (
	"slices"
	"strings"
	"unicode"
)

// wording is a prompt's letters in lower case, with a space around each word.
type wording string

func wordingOf(text string) wording {
	return wording(" " + strings.Join(strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) }), " ") + " ")
}

// has takes phrases with | between them.
func (w wording) has(phrases string) bool {
	return slices.ContainsFunc(strings.Split(phrases, "|"), func(phrase string) bool { return strings.Contains(string(w), phrase) })
}

// enumerates reports whether a prompt may be about several things.
func enumerates(text string) bool {
	return strings.ContainsAny(text, "、&") || wordingOf(text).has(" and | or | both | vs |和|与|跟|以及|还有")
}

// selfContained reports whether a prompt seems to need nothing but what is in front of the agent. It points at
// something ("this regex"), asks for a textbook explanation, or is about wording. Such a prompt still gets
// a memory that matches it well.
func selfContained(text string) bool {
	words := wordingOf(text)
	has := words.has
	const (
		pointing = " this | that | these | those |这个|这段|这里|这行|这几|这些|那个|那段|刚才"
		textbook = " what does | what is | what are | what s | whats | difference | explain |区别|是什么|啥意思|什么意思|解释"
		editing  = " readme | typo| spelling | comment| rename |注释|错别字|改名"
		// "How does this ship?" and "what is our port?" are about the project, whatever else they hold.
		ours = " our |我们的|这个项目| this project| this repo| this codebase"
	)
	first, _, _ := strings.Cut(strings.TrimSpace(string(words)), " ")
	asksProcedure := first == "how" || first == "where" || first == "when"
	return !has(ours) && (has(pointing) && !asksProcedure || has(textbook) || has(editing))
}
