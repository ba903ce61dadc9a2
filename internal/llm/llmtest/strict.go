package llmtest

import (
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/remora/remora/internal/ident"
)

// Strict binds each reply to all that came before it, as Anthropic does with thinking blocks, and
// refuses a request that brings a reply back after a different prefix. Each reply's text gets a tag
// at its end, by which it is known again.
func Strict(answer func(Request) Reply) func(Request) Reply {
	var mu sync.Mutex
	prefixes := map[string][]string{}
	return func(r Request) Reply {
		mu.Lock()
		defer mu.Unlock()
		sent := canonical(r)
		for tag, prefix := range prefixes {
			at := slices.IndexFunc(sent, func(item string) bool {
				return strings.Contains(item, tag) && strings.Contains(item, `"role":"assistant"`)
			})
			if at >= 0 && (at < len(prefix) || !slices.Equal(sent[:len(prefix)], prefix)) {
				return Reply{Status: http.StatusBadRequest, Text: "a reply is bound to a different conversation"}
			}
		}
		reply, tag := answer(r), "#"+ident.Random(10)
		reply.Text, prefixes[tag] = reply.Text+" "+tag, sent
		return reply
	}
}

// canonical lists the messages of a request without what the servers disregard.
func canonical(r Request) (items []string) {
	for _, item := range append(r.Get("messages").Array(), r.Get("input").Array()...) {
		fields, _ := item.Value().(object)
		if text, ok := fields["content"].(string); ok {
			fields["content"] = []any{object{"type": "text", "text": text}}
		}
		blocks, _ := fields["content"].([]any)
		for _, block := range blocks {
			if block, ok := block.(object); ok {
				delete(block, "cache_control")
			}
		}
		data, _ := json.Marshal(fields) // it came from JSON
		items = append(items, string(data))
	}
	return items
}
