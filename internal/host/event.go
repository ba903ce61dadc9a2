package host

import (
	"cmp"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/transcript"
)

// BeforeTool makes an event a BeforeCommand, if the tool is about to run one.
func BeforeTool(event memory.Event, tool string, arguments []byte) memory.Event {
	calls := transcript.ToolCalls(transcript.Calls("", tool, gjson.ParseBytes(arguments)), transcript.Outcome{})
	if event.Calls = slices.DeleteFunc(calls, func(call memory.ToolCall) bool { return call.Command == "" }); len(event.Calls) > 0 {
		event.Moment = memory.BeforeCommand
	}
	return event
}

// AfterTool makes an event a ToolUse, if the tool ran a command or used a file.
func AfterTool(event memory.Event, tool string, arguments []byte, outcome transcript.Outcome) memory.Event {
	if event.Calls = transcript.ToolCalls(transcript.Calls("", tool, gjson.ParseBytes(arguments)), outcome); len(event.Calls) > 0 {
		event.Moment = memory.ToolUse
	}
	return event
}

// Prompt makes an event a Prompt, if there is a text, in a host that does not tell what its transcript will call that.
func Prompt(event memory.Event, host, text string, via memory.Via) memory.Event {
	if turn := transcript.PromptTurn(host, event.Session, "", text, cmp.Or(transcript.ViaOf(text), via)); turn.Text != "" {
		event.Moment, event.Turn = memory.Prompt, turn
	}
	return event
}

// StartMoment reads the source of a SessionStart event.
func StartMoment(source string) memory.Moment {
	switch source {
	case "resume", "fork":
		return memory.SessionResume
	case "compact":
		return memory.AfterCompaction
	}
	return memory.SessionStart
}
