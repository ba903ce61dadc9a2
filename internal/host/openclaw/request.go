package openclaw

import (
	"net/http"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/remora/remora/internal/host"
	"github.com/remora/remora/internal/text/lazy"
	"github.com/remora/remora/internal/transcript"
)

const runtimeLine = "\n\nRuntime: agent="

var sessionField = lazy.Regexp(runtimeLine + `.*\| sessionId=([\w-]+)`)

// Caller recognises OpenClaw's requests to its model. It sends no header of its own,
// but marks its system prompt and names the session below a prompt.
func Caller(_ http.Header, body gjson.Result) (host.Caller, bool) {
	system := transcript.Text(body.Get("system")) + transcript.Text(body.Get("messages.0.content"))
	if !strings.Contains(system, "<!-- openclaw:") && !strings.Contains(system, "running inside OpenClaw") {
		return host.Caller{}, false
	}
	caller := host.Caller{Host: name, Answer: cleanAnswer, Prompt: func(text string) string {
		text, _, _ = strings.Cut(text, runtimeLine)
		return cleanPrompt(text)
	}}
	for _, message := range body.Get(`messages.#(role=="user")#.content`).Array() {
		text := transcript.Text(message)
		if found := sessionField().FindStringSubmatch(text); found != nil {
			caller.Session = found[1]
		}
		caller.Aside = caller.Aside || isBrief(text)
	}
	return caller, true
}
