package proxy

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/remora/remora/internal/app"
	"github.com/remora/remora/internal/host/all"
	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/model/llm/llmtest"
	"github.com/remora/remora/internal/recall/browse"
	"github.com/remora/remora/internal/store"
	"github.com/remora/remora/internal/store/edit"
	"github.com/remora/remora/internal/text/reason"
)

const (
	messages, completions, responses = "/v1/messages", "/v1/chat/completions", "/v1/responses"

	deploys, askDeploy = "The project deploys with Docker Compose", "how does the project deploy?"
	rounding, askRound = "Invoices are rounded half to even", "how are invoices rounded?"
)

type rig struct {
	*testing.T
	upstream *llmtest.Server
	remora   *app.App
	project  store.Project
	url      string
}

func says(text string) func(llmtest.Request) llmtest.Reply {
	return func(llmtest.Request) llmtest.Reply { return llmtest.Reply{Text: text} }
}

func newRig(t *testing.T, answer func(llmtest.Request) llmtest.Reply) *rig {
	r := &rig{T: t, upstream: llmtest.Start(answer)}
	t.Cleanup(r.upstream.Close)
	var err error
	r.remora, err = app.Open(app.Options{Home: t.TempDir(), Now: time.Now})
	r.check(err)
	t.Cleanup(func() { r.remora.Close() })
	r.project, err = r.remora.Project(t.Context(), "shop", "")
	r.check(err)
	r.restart(r.upstream.URL)
	return r
}

func (r *rig) check(err error) {
	if r.Helper(); err != nil {
		r.Fatal(err)
	}
}

func (r *rig) restart(upstream string) {
	p, err := New("shop", Options{Place: app.Place{Options: r.remora.Options, Project: "shop"}, Upstream: upstream,
		Callers: all.Callers()})
	r.check(err)
	server := httptest.NewServer(p)
	r.Cleanup(server.Close)
	r.url = server.URL
}

func (r *rig) add(text string) string {
	added, err := edit.Add(r.Context(), r.remora.Store, r.project, memory.Personal, memory.Note{Text: text}, reason.ByHand)
	r.check(err)
	return added.ID
}

func (r *rig) erase(id string) {
	_, err := edit.Delete(r.Context(), r.remora.Store, r.project, []string{id}, nil)
	r.check(err)
}

func (r *rig) retire(id string) { r.check(edit.Retire(r.Context(), r.remora.Store, r.project, id)) }

func (r *rig) open(ctx context.Context, route, body string, header ...string) (*http.Response, error) {
	request, _ := http.NewRequestWithContext(ctx, http.MethodPost, r.url+route, strings.NewReader(body))
	for pair := range slices.Chunk(header, 2) {
		request.Header.Set(pair[0], pair[1])
	}
	return http.DefaultClient.Do(request)
}

// post returns the reply, which must be a success.
func (r *rig) post(route, body string, header ...string) string {
	r.Helper()
	response, err := r.open(r.Context(), route, body, header...)
	r.check(err)
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	if err != nil || response.StatusCode != http.StatusOK {
		r.Fatalf("%d %s %v", response.StatusCode, data, err)
	}
	return string(data)
}

func (r *rig) sent() string {
	requests := r.upstream.Requests()
	return requests[len(requests)-1].Body
}

// history returns the stored turns of each session, in no order of sessions.
func (r *rig) history() (sessions []string) {
	r.check(r.remora.Worker().Settle(r.Context(), false, nil))
	listed, err := browse.Sessions(r.Context(), r.remora.Store, []store.Project{r.project}, browse.SessionFilter{}, 1000)
	r.check(err)
	for _, session := range listed {
		turns, err := browse.Conversation(r.Context(), r.remora.Store, r.project, session.ID)
		r.check(err)
		var texts []string
		for _, turn := range turns {
			text, _, _ := strings.Cut(turn.Text, " #")
			texts = append(texts, text)
		}
		sessions = append(sessions, strings.Join(texts, " | "))
	}
	return sessions
}

func (r *rig) wantHistory(want ...string) {
	if r.Helper(); !slices.Equal(r.history(), want) {
		r.Errorf("history is %q, want %q", r.history(), want)
	}
}

func listAt(route string) string { return listOf(httptest.NewRequest(http.MethodPost, route, nil)) }

// body alternates the user's and the assistant's texts.
func body(route string, stream bool, texts ...string) string {
	var list []map[string]any
	for i, text := range texts {
		list = append(list, map[string]any{"role": []string{"user", "assistant"}[i%2], "content": text})
	}
	data, _ := json.Marshal(map[string]any{listAt(route): list, "stream": stream})
	return string(data)
}

// textOf reads a reply of any kind as a client would.
func textOf(reply string) (text string) {
	for line := range strings.Lines(reply) {
		event := gjson.Parse(strings.TrimPrefix(line, "data: "))
		text += cmp.Or(event.Get("content.0.text").Str, event.Get("choices.0.message.content").Str, event.Get("output.0.content.0.text").Str,
			event.Get("delta.text").Str, event.Get("choices.0.delta.content").Str, event.Get("delta").Str)
	}
	return text
}

func eachKind(t *testing.T, test func(t *testing.T, route string, stream bool)) {
	for _, route := range []string{messages, completions, responses} {
		for _, stream := range []bool{false, true} {
			t.Run(fmt.Sprint(filepath.Base(route), ",stream=", stream), func(t *testing.T) { test(t, route, stream) })
		}
	}
}
