package hook

import (
	"io"
	"strings"
	"testing"

	"github.com/remora/remora/internal/host"
	"github.com/remora/remora/internal/host/claude"
	"github.com/remora/remora/internal/host/codex"
	"github.com/remora/remora/internal/host/cursor"
	"github.com/remora/remora/internal/host/gemini"
	"github.com/remora/remora/internal/host/openclaw"
	"github.com/remora/remora/internal/memory"
)

func hosts() []host.Host {
	return []host.Host{claude.Host(), codex.Host(), gemini.Host(), cursor.Host(), openclaw.Host()}
}

// expectFailure runs a hook that must say nothing, and log the cause.
func expectFailure(t *testing.T, h host.Host, in io.Reader, cause string) {
	t.Helper()
	home := t.TempDir()
	var out strings.Builder
	Call{Host: h, Store: memory.Options{Home: home}}.Run(in, &out)
	troubles := memory.StateOf(home).Troubles()
	if said := strings.TrimSpace(out.String()); said != "" && said != "{}" || len(troubles) != 1 || !strings.Contains(troubles[0].Cause, cause) {
		t.Errorf("%s said %q and logged %+v; want nothing, and %q", h.Name, said, troubles, cause)
	}
}

func TestABadPayloadIsOnlyLogged(t *testing.T) {
	for _, h := range hosts() {
		expectFailure(t, h, strings.NewReader(""), "not JSON")
		expectFailure(t, h, strings.NewReader(`{"prompt":`), "not JSON")
		expectFailure(t, h, strings.NewReader(`{"prompt":7}`), "read the payload")
	}
}

func TestAPanicIsOnlyLogged(t *testing.T) {
	broken := codex.Host()
	broken.Decode = func([]byte) (host.Event, error) { panic("oops") }
	expectFailure(t, broken, strings.NewReader("{}"), "panic: oops")
}

func TestAHostThatSendsNothingIsNotKeptWaiting(t *testing.T) {
	in, never := io.Pipe()
	defer never.Close()
	expectFailure(t, codex.Host(), in, "gave up")
}

func FuzzPayloads(f *testing.F) {
	for _, event := range []string{"UserPromptSubmit", "BeforeAgent", "beforeSubmitPrompt", "PostToolUse", "postToolUse"} {
		f.Add(`{"hook_event_name":"` + event + `","event":"prompt","sessionId":"s","workspaceDir":"/w","workspace_roots":["/c:/w"],"prompt":"hi","tool_input":{"file_path":"a"}}`)
	}
	f.Fuzz(func(t *testing.T, payload string) {
		for _, h := range hosts() {
			event, err := h.Decode([]byte(payload))
			if err == nil && (event.Moment == host.Prompt && event.Turn.Text == "" || event.Moment == host.Tool && len(event.Files) == 0) {
				t.Errorf("%s gave %+v, which has nothing to look up", h.Name, event)
			}
		}
	})
}
