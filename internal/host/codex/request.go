package codex

import (
	"cmp"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/remora/remora/internal/host"
)

// Caller recognises Codex's requests to its model.
func Caller(header http.Header, _ gjson.Result) (host.Caller, bool) {
	turn := gjson.Parse(header.Get("X-Codex-Turn-Metadata"))
	return host.Caller{
		Host: name, Session: cmp.Or(turn.Get("thread_id").Str, header.Get("Session-Id")), Exchange: turn.Get("turn_id").Str,
		Aside: cmp.Or(turn.Get("request_kind").Str, "turn") != "turn" || cmp.Or(turn.Get("thread_source").Str, "user") != "user" ||
			header.Get("X-Openai-Subagent") != "",
		Prompt: cleanRequest, Answer: strings.TrimSpace,
	}, turn.Exists() || strings.HasPrefix(header.Get("Originator"), "codex")
}

func cleanRequest(raw string) string {
	if text, via := readPrompt(raw); via == "" {
		return text
	}
	return ""
}
