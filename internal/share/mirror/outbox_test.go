package mirror_test

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/share/mirror"
	"github.com/remora/remora/internal/share/remote"
	"github.com/remora/remora/internal/share/supermemory"
	sm "github.com/remora/remora/internal/share/supermemory/supermemorytest"
	"github.com/remora/remora/internal/system/config"
	"github.com/remora/remora/internal/system/ident"
	"github.com/remora/remora/internal/system/seeded"
	"github.com/remora/remora/internal/system/state"
)

// pusher returns a function that pushes notes as a new process would, into a namespace of its own.
func pusher(t *testing.T, server *sm.Server) (namespace string, push func(notes map[string]string) (remote.Pushed, error)) {
	t.Setenv("SUPERMEMORY_API_KEY", sm.Key)
	namespace, dir := ident.Random(8), state.Dir(t.TempDir())
	client, err := supermemory.New(config.Remote{URL: config.Address(server.URL)}, namespace)
	if err != nil {
		t.Fatal(err)
	}
	return namespace, func(notes map[string]string) (remote.Pushed, error) {
		digests, items := map[string]string{}, map[string]remote.Item{}
		for id, text := range notes {
			key := remote.NoteKey(id)
			digests[key], items[key] = ident.Derive(8, text), remote.Item{Text: text, Note: &memory.Note{ID: id}}
		}
		outbox := mirror.Outbox{Manifest: mirror.NewManifest(dir, "p", client.Address()), Local: mirror.Local{Digests: digests,
			Load: func(key string) (remote.Item, bool) { return items[key], true }, Unseen: func(string) bool { return false }}}
		if err := outbox.Manifest.Load(); err != nil {
			return remote.Pushed{}, err
		}
		return outbox.Push(t.Context(), client)
	}
}

func TestOnePushAfterAnyFaultsLeavesAnExactCopy(t *testing.T) {
	server := sm.Start()
	defer server.Close()
	faults := []sm.Fault{{}, {Status: 500, Times: 9}, {Status: 429, Times: 1}, {Status: 402, Times: 9}, {Request: "POST /batch", Times: 1},
		{Request: "POST /document", Times: 1}, {Request: "DELETE /document", Status: 500, Times: 9}, {Request: "POST /batch", Status: 400, Times: 1}}
	seeded.Check(t, func(r *rapid.T) {
		namespace, push := pusher(t, server)
		server.Renames.Store(rapid.Bool().Draw(r, "renames"))
		versions := rapid.MapOfN(rapid.SampledFrom([]string{"a", "b", "c"}), rapid.SampledFrom([]string{"one", "two", "bad one"}), 0, 3)
		for range rapid.IntRange(1, 3).Draw(r, "rounds") {
			server.Fail(rapid.SampledFrom(faults).Draw(r, "fault"))
			server.Reject(rapid.SampledFrom([]string{"", "bad"}).Draw(r, "rejected"))
			if pushed, err := push(versions.Draw(r, "notes")); err == nil && pushed.Waiting > 0 {
				r.Fatalf("%d wait, and nothing says why", pushed.Waiting)
			}
		}
		server.Fail(sm.Fault{})
		server.Reject("")
		notes := versions.Draw(r, "last")
		if _, err := push(notes); err != nil || !slices.Equal(server.Contents(namespace), slices.Sorted(maps.Values(notes))) {
			r.Fatalf("the server has %q for %q (%v)", server.Contents(namespace), notes, err)
		}
	})
}

func TestPushBatchesAndThenIsSilent(t *testing.T) {
	server := sm.Start()
	defer server.Close()
	namespace, push := pusher(t, server)
	notes := map[string]string{"huge": strings.Repeat("字 ", 1<<19), "link": "https://example.com/a"}
	for i := range 248 {
		notes[fmt.Sprint(i)] = fmt.Sprint("fact ", i)
	}
	server.Fail(sm.Fault{Request: "POST /batch", Status: http.StatusTooManyRequests, Times: 1})
	for _, step := range []struct {
		notes            map[string]string
		requests, stored int
	}{{notes, 1 + 1 + 3, 250}, {notes, 0, 250}, {nil, 3, 0}} {
		pushed, err := push(step.notes)
		contents := server.Contents(namespace)
		if requests := server.Requests(); err != nil || len(requests) != step.requests || len(contents) != step.stored || len(pushed.Warnings) != pushed.Added/250 {
			t.Fatalf("got %+v, %v, %d documents and %q", pushed, err, len(contents), requests)
		}
		if slices.Contains(contents, "a fetched page") {
			t.Error("a note was sent as a URL to fetch")
		}
	}
}

func TestADocumentInProcessingWaits(t *testing.T) {
	server := sm.Start()
	defer server.Close()
	namespace, push := pusher(t, server)
	processing := func(on bool) {
		server.With(namespace, func(s *sm.Space) {
			for _, d := range s.Documents {
				d.Processing = on
			}
		})
	}
	if _, err := push(map[string]string{"a": "old", "b": "doomed"}); err != nil {
		t.Fatal(err)
	}
	processing(true)
	after := map[string]string{"a": "new", "c": "other"}
	if pushed, err := push(after); err == nil || !strings.Contains(err.Error(), "still processing") || pushed.Waiting != 2 || pushed.Added != 1 {
		t.Fatalf("got %+v, %v", pushed, err)
	}
	processing(false)
	if _, err := push(after); err != nil || !slices.Equal(server.Contents(namespace), []string{"new", "other"}) {
		t.Fatalf("got %q, %v", server.Contents(namespace), err)
	}
}
