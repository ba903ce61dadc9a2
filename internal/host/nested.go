package host

import (
	"strings"

	"github.com/tidwall/gjson"

	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/system/settings"
)

// Claude Code's shapes of hook settings and hook output, which Codex and the Gemini CLI have adopted.

// Handler is one command that a host runs.
type Handler struct {
	Type    string `json:"type,omitempty"`
	Command string `json:"command"`
	// Args, in Claude Code, make Command a program that is run with no shell.
	Args    []string `json:"args,omitempty"`
	Timeout int      `json:"timeout"`
	// ContextLimit, in Codex, is the most tokens of an answer that reach the model whole.
	ContextLimit int `json:"additionalContextLimit,omitempty"`
	// Shell, in Qwen Code, is what runs Command.
	Shell string `json:"shell,omitempty"`
}

// NestedHook registers a host's hook for one event, and for the tools that matcher names, if any.
func NestedHook(file settings.JSON, event, matcher string, handler Handler) settings.Part {
	handler.Type = "command"
	return settings.Element{JSON: file, At: []string{"hooks", event}, Inner: "hooks", Ours: handler.Recognise, Value: struct {
		Matcher string    `json:"matcher,omitempty"`
		Hooks   []Handler `json:"hooks"`
	}{matcher, []Handler{handler}}}
}

// Recognise reports whether found is this handler, perhaps as a Remora at another path wrote it.
func (h Handler) Recognise(found gjson.Result) bool {
	command, own := found.Get("command").Str, strings.Join(append([]string{h.Command}, h.Args...), " ")
	for _, arg := range found.Get("args").Array() {
		command += " " + arg.Str
	}
	call := own[strings.LastIndex(own, " hook "):]
	return command == own || strings.HasSuffix(command, call) && strings.Contains(strings.ToLower(command), "remora")
}

// NestedOutput encodes a hook's answer.
func NestedOutput(event memory.Event, out memory.Reply) any {
	type specific struct {
		Event    string `json:"hookEventName"`
		Context  string `json:"additionalContext,omitempty"`
		Decision string `json:"permissionDecision,omitempty"`
		Reason   string `json:"permissionDecisionReason,omitempty"`
	}
	if out.Context == "" && out.Message == "" && out.Refusal == "" {
		return nil
	}
	answer := struct {
		Message  string    `json:"systemMessage,omitempty"`
		Specific *specific `json:"hookSpecificOutput,omitempty"`
	}{Message: out.Message}
	if out.Refusal != "" {
		answer.Specific = &specific{Event: event.Name, Decision: "deny", Reason: out.Refusal}
	} else if out.Context != "" {
		answer.Specific = &specific{Event: event.Name, Context: out.Context}
	}
	return answer
}
