package block

import (
	"strings"

	"github.com/remora/remora/internal/text/lazy"
)

// foreignOpening matches the tags in which other memories inject, such as <relevant-memories> and
// <claude-mem-context>. A bare <memory> is more likely to be someone's XML.
var foreignOpening = lazy.Regexp(`<((?:[a-z0-9]+[-_])*(?:[a-z]*memories|supermemory|mem0|memos)(?:[-_][a-z]+)*|(?:[a-z0-9]+[-_])+(?:memory|mem)(?:[-_][a-z]+)*|memory[-_](?:context|recall|block)[-_a-z]*)(?: [^<>\n]*)?>`)

// stripForeign removes other memories' blocks. An opening that is never closed stays, as the text may be about it.
func stripForeign(text string) string {
	if !strings.Contains(text, "</") || !strings.Contains(text, "mem") {
		return text
	}
	const mostOpenings = 100
	var kept strings.Builder
	for range mostOpenings {
		at := foreignOpening().FindStringSubmatchIndex(text)
		if at == nil {
			break
		}
		if _, after, closed := strings.Cut(text[at[1]:], "</"+text[at[2]:at[3]]+">"); closed {
			kept.WriteString(text[:at[0]])
			text = after
		} else {
			kept.WriteString(text[:at[1]])
			text = text[at[1]:]
		}
	}
	return kept.String() + text
}
