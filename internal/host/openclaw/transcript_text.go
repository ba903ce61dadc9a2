package openclaw

import (
	"strings"

	"github.com/remora/remora/internal/text/lazy"
	"github.com/remora/remora/internal/transcript"
)

const (
	contextMark = "⟦openclaw:ctx⟧"
	queueTitle  = "[Queued messages while agent was busy]"
)

var (
	leadingTime = lazy.Regexp(`^\[[A-Za-z]{3} \d{4}-\d\d-\d\d \d\d:\d\d[^\]\n]*\] *`)
	queueItem   = lazy.Regexp(`(?m)^---\nQueued #\d+.*$`)
	external    = lazy.Regexp(`(?s)<<<EXTERNAL_UNTRUSTED_CONTENT.*?(<<<END_EXTERNAL_UNTRUSTED_CONTENT[^>]*>>>|$)`)
	directive   = lazy.Regexp(`\[\[ *(reply_to_current|reply_to *:[^\]\n]*|audio_as_voice) *\]\]`)
)

// cleanPrompt returns what the person wrote, if anything, of a message that OpenClaw gives the model as theirs.
func cleanPrompt(text string) string {
	text = strings.ReplaceAll(text, "\r\n", "\n")
	text = transcript.Strip(text, "<<<BEGIN_OPENCLAW_INTERNAL_CONTEXT>>>", "<<<END_OPENCLAW_INTERNAL_CONTEXT>>>")
	text = stripActiveMemory(text)
	text = external().ReplaceAllString(text, "")

	messages := []string{text}
	if before, queue, ok := strings.Cut(text, queueTitle); ok {
		messages = append([]string{before}, queueItem().Split(queue, -1)...)
	}
	var said []string
	for _, message := range messages {
		if message = stripEnvelope(message); message != "" && !isMachinePrompt(message) {
			said = append(said, message)
		}
	}
	return strings.Join(said, "\n\n")
}

// cleanAnswer returns what the assistant said to the person, if anything.
func cleanAnswer(text string) string {
	text = directive().ReplaceAllString(transcript.StripTags(text, "think", "thinking"), "")
	text = strings.TrimSpace(text)
	if inner, ok := transcript.Inside(text, "final"); ok && strings.HasPrefix(text, "<final>") {
		text = inner
	}
	switch strings.Trim(text, "*`. ") {
	case "HEARTBEAT_OK", "NO_REPLY", "ANNOUNCE_SKIP", "REPLY_SKIP":
		return ""
	}
	return text
}

func isMachinePrompt(text string) bool {
	return transcript.HasPrefix(text,
		"[OpenClaw heartbeat poll]", "[OpenClaw cron wake]", "[OpenClaw exec completion]", "[OpenClaw session event]",
		"Read HEARTBEAT.md if it exists", "[cron:", "A new session was started via /new or /reset",
		"[Inter-session message]", "[Subagent Context]", "Pre-compaction memory flush")
}

// isBrief knows the message with which a parent agent starts a subagent.
func isBrief(text string) bool {
	return strings.HasPrefix(stripEnvelope(text), "[Subagent Context]")
}

// stripActiveMemory removes that plugin's block with its header, which would otherwise read as opening a trailing section.
func stripActiveMemory(text string) string {
	before, rest, opened := strings.Cut(text, "<active_memory_plugin>")
	_, after, closed := strings.Cut(rest, "</active_memory_plugin>")
	if !opened || !closed {
		return text
	}
	before = strings.TrimRight(before, "\n")
	lastLine := strings.LastIndex(before, "\n") + 1
	if header := before[lastLine:]; header == "Context:" || opensTrailingContext(header) {
		before = before[:lastLine]
	}
	return before + transcript.StripTags(after, "active_memory_plugin")
}

// stripEnvelope removes the timestamp, system notices and metadata from around one message.
func stripEnvelope(text string) string {
	var kept []string
	lines := strings.Split(text, "\n")
	for i := 0; i < len(lines); i++ {
		line := lines[i]
		if len(kept) == 0 {
			line = leadingTime().ReplaceAllString(strings.TrimSpace(line), "")
		}
		switch trimmed := strings.TrimSpace(line); {
		case opensTrailingContext(trimmed):
			i = len(lines)
		case isMetadataHeader(trimmed):
			i += metadataLength(lines[i+1:])
		case len(kept) == 0 && (trimmed == "" || transcript.HasPrefix(trimmed, "System: ", "System (untrusted): ")):
			// Only before the message: further down, such a line is part of something pasted.
		default:
			kept = append(kept, line)
		}
	}
	return strings.TrimSpace(strings.Join(kept, "\n"))
}

func opensTrailingContext(line string) bool {
	return strings.HasPrefix(line, "Untrusted context (metadata,") || line == "Context: "+contextMark
}

func isMetadataHeader(line string) bool {
	return strings.HasSuffix(line, contextMark) || strings.HasSuffix(line, "(untrusted metadata):") ||
		strings.HasSuffix(line, "(untrusted, for context):")
}

// metadataLength counts the lines that belong to a header: a fenced block, or else a paragraph.
func metadataLength(lines []string) int {
	end := ""
	if len(lines) > 0 && strings.TrimSpace(lines[0]) == "```json" {
		end = "```"
	}
	for i, line := range lines {
		if strings.TrimSpace(line) == end {
			return i + 1
		}
	}
	return len(lines)
}
