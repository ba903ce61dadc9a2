package rank

import (
	"slices"
	"strings"
	"unicode"
)

// selfContained reports whether a prompt seems to need nothing but what is in front of the agent. It points at
// something ("this regex"), asks for a textbook explanation, or is about wording. Such a prompt still gets
// a memory that matches it well.
func selfContained(text string) bool {
	words := " " + strings.Join(strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) }), " ") + " "
	has := func(phrases string) bool {
		return slices.ContainsFunc(strings.Split(phrases, "|"), func(phrase string) bool { return strings.Contains(words, phrase) })
	}
	const (
		pointing = " this | that | these | those |这个|这段|这里|这行|这几|这些|那个|那段|刚才"
		textbook = " what does | what is | what are | what s | whats | difference | explain |区别|是什么|啥意思|什么意思|解释"
		wording  = " readme | typo| spelling | comment| docstring| rename |注释|错别字|改名"
		// "How does this ship?" and "what is our port?" are about the project, whatever else they hold.
		ours = " our |我们的|这个项目| this project| this repo| this codebase"
	)
	first, _, _ := strings.Cut(strings.TrimSpace(words), " ")
	asksProcedure := first == "how" || first == "where" || first == "when"
	return !has(ours) && (has(pointing) && !asksProcedure || has(textbook) || has(wording))
}
