package transcript

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/remora/remora/internal/history"
	"github.com/remora/remora/internal/when"
)

// Plain is the host-neutral format, one turn a line:
//
//	{"session":"s1","id":"t1","role":"user","speaker":"Ada","time":"2026-03-02T10:00:00Z","text":"…"}
var Plain Format = Lines{Name: "plain", Recognise: isPlain, Parse: parsePlain}

type plainLine struct {
	session, id, role, speaker, time, text gjson.Result
}

func plainFields(record gjson.Result) (line plainLine) {
	record.ForEach(func(name, value gjson.Result) bool {
		switch strings.ToLower(name.Str) {
		case "session":
			line.session = value
		case "id":
			line.id = value
		case "role":
			line.role = value
		case "speaker":
			line.speaker = value
		case "time":
			line.time = value
		case "text":
			line.text = value
		}
		return true
	})
	return line
}

func isPlain(_ string, record gjson.Result) bool {
	line := plainFields(record)
	return line.session.Exists() && line.role.Exists() && line.text.Exists()
}

func parsePlain(c *Conversation, record gjson.Result) error {
	c.fresh = true
	line := plainFields(record)
	turn := history.Turn{Session: asGiven(line.session), ID: asGiven(line.id), Speaker: asGiven(line.speaker), Text: asGiven(line.text)}
	switch strings.ToLower(strings.TrimSpace(line.role.Str)) {
	case "user", "human", "用户":
		turn.Role = history.User
	case "assistant", "ai", "bot", "model", "agent", "gpt", "助手":
		turn.Role = history.Assistant
	case "system", "developer", "tool", "function", "系统":
		return nil
	default:
		return fmt.Errorf(`the role %.40q is neither "user" nor "assistant"`, line.role.String())
	}
	switch {
	case turn.Session == "":
		return errors.New(`no "session"`)
	case !line.text.Exists() || line.text.Type == gjson.JSON:
		return errors.New(`no "text" that is a string`)
	case strings.TrimSpace(turn.Text) == "":
		return nil
	}
	if date := strings.TrimSpace(asGiven(line.time)); date != "" {
		var err error
		if turn.Time, err = when.Parse(date); err != nil {
			return err
		}
	}
	if turn.ID == "" {
		turn.ID = deriveID(c, turn)
	}
	turn.Key = history.NewKey("plain", turn.Session, turn.ID)
	c.Emit(Entry{Turn: turn})
	return nil
}

// asGiven returns a string, or a number as it is spelled.
func asGiven(value gjson.Result) string {
	if value.Type == gjson.Number {
		return value.Raw
	}
	return value.Str
}

// deriveID names a turn by its content. Turns in a row that share a session and a time are chained,
// which tells a second "yes" from the first.
func deriveID(c *Conversation, turn history.Turn) string {
	if turn.Session != c.Session || !turn.Time.Equal(c.Time) {
		c.State = State{Session: turn.Session, Time: turn.Time}
	}
	c.Memo = history.NewKey(c.Memo, string(turn.Role), turn.Speaker, strconv.FormatInt(turn.Time.UnixMilli(), 10), turn.Text)
	return c.Memo
}
