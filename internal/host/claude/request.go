package claude

import (
	"net/http"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/remora/remora/internal/host"
	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/transcript"
)

// Caller recognises Claude Code's requests to its model. The prompt's id and the
// request's class come only with CLAUDE_CODE_GATEWAY_HINT_HEADERS=1.
func Caller(header http.Header, body gjson.Result) (host.Caller, bool) {
	caller := host.Caller{Host: name, Session: header.Get("X-Claude-Code-Session-Id"),
		Exchange: header.Get("X-Claude-Code-Prompt-Id"), Prompt: cleanRequest, Answer: cleanAnswer,
		Command: []string{"<command-message>"}, Interruption: []string{"[Request interrupted by user"}}
	if caller.Session == "" && !strings.HasPrefix(header.Get("User-Agent"), "claude-cli/") {
		return caller, false
	}
	class := header.Get("X-Claude-Code-Request-Class")
	// Its own tools have no type. A web search is a request of its own, which offers only the server's tool.
	tools := body.Get("tools").Array()
	caller.Aside = class != "" && class != "main" || header.Get("X-Claude-Code-Agent-Id") != "" ||
		len(tools) == 0 || len(tools) == 1 && tools[0].Get("type").Exists()
	return caller, true
}

// cleanRequest also knows the questions that Claude Code adds to a copy of the conversation, which no transcript holds.
func cleanRequest(text string) string {
	text, via := readPrompt(text)
	if via.Ignored() || via == memory.Plan || transcript.HasPrefix(text, "CRITICAL: Respond with TEXT ONLY", "[SUGGESTION MODE:") {
		return ""
	}
	return text
}
