package openclaw

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"github.com/remora/remora/internal/text/lazy"
	"github.com/remora/remora/internal/transcript"
)

// audience is what is known of who a message is from, and who reads the answer.
type audience struct {
	// key is the session's, such as agent:main:telegram:direct:123.
	key                   string
	channel, chat, sender string
	// text is the message with its metadata.
	text string
}

func isIncognito(key string) bool { return strings.Contains(key, ":incognito-") }

var groupMetadata = lazy.Regexp(`"(is_group_chat": ?true|group_subject":|group_channel":|chat_type": ?"(group|channel)")`)

// isGroup is true where several people read along.
func (a audience) isGroup() bool {
	return strings.Contains(a.key, ":group:") || strings.Contains(a.key, ":channel:") ||
		(strings.Contains(a.text, "metadata") || strings.Contains(a.text, contextMark)) && groupMetadata().MatchString(a.text)
}

// isOwner is true only for the owner, alone with the agent. A message
// with no sender comes from this machine. config returns OpenClaw's settings.
func (a audience) isOwner(config func() gjson.Result) bool {
	parts := strings.Split(a.key, ":")
	if at := slices.IndexFunc(parts, func(part string) bool { return part == "direct" || part == "dm" }); at >= 2 && at+1 < len(parts) {
		a.sender = cmp.Or(a.sender, parts[at+1])
		if at > 2 {
			a.channel = cmp.Or(a.channel, parts[2])
		}
	}
	switch {
	case a.isGroup():
		return false
	case a.sender == "" || a.channel == "webchat":
		return true
	}
	settings := config()
	// Where groups share the main session, only a chat that is named for its sender is known to be no group.
	if mergesGroups(settings) && !strings.Contains(a.chat, a.sender) {
		return false
	}
	owners := settings.Get("commands.ownerAllowFrom").Array()
	if allowed := settings.Get("channels." + gjson.Escape(a.channel) + ".allowFrom").Array(); len(owners) == 0 && len(allowed) == 1 {
		owners = allowed
	}
	return slices.ContainsFunc(owners, func(owner gjson.Result) bool {
		channel, id, qualified := strings.Cut(owner.String(), ":")
		return strings.EqualFold(owner.String(), a.sender) || qualified && strings.EqualFold(id, a.sender) && cmp.Or(a.channel, channel) == channel
	})
}

func mergesGroups(settings gjson.Result) bool {
	return settings.Get("session.scope").Str == "global" || settings.Get("session.groupScope").Str == "main" ||
		settings.Get(`bindings.#(session.groupScope=="main")`).Exists()
}

// settingsAbove returns the way to the settings of the OpenClaw that a transcript belongs to.
func settingsAbove(path string) func() gjson.Result {
	stateDir, _, _ := strings.Cut(transcript.Folder(path), string(filepath.Separator)+"agents"+string(filepath.Separator))
	return config(filepath.Join(stateDir, configName)).read
}

// isOwners judges a recorded message. OpenClaw's own verdict counts, where it has given one.
func isOwners(c *transcript.Conversation, message gjson.Result, text string) bool {
	from := audience{key: c.Memo, text: text, sender: message.Get("__openclaw.senderId").Str}
	if verdict := message.Get("__openclaw.senderIsOwner"); verdict.Exists() {
		return verdict.Bool() && !from.isGroup()
	}
	if found := senderMetadata().FindStringSubmatch(text); found != nil {
		from.sender = cmp.Or(from.sender, found[1])
	}
	from.chat = from.sender // a group's message would have said so
	if c.Scratch == nil {
		c.Scratch = sync.OnceValue(settingsAbove(c.Path))
	}
	config := c.Scratch.(func() gjson.Result)
	// With no owner named, one person's old direct chats are not taken for a stranger's.
	if from.sender != "" && !config().Get("commands.ownerAllowFrom").Exists() && !strings.Contains(from.key, ":direct:") && !strings.Contains(from.key, ":dm:") {
		return !from.isGroup()
	}
	return from.isOwner(config)
}

var senderMetadata = lazy.Regexp(`"sender_id": ?"([^"]+)"`)
