package loopback

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestOnlyTheOwnerIsServed(t *testing.T) {
	handler := Protect("token", http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, r.URL.RequestURI()) }))
	for _, c := range []struct {
		host, origin, path string
		status             int
	}{
		{"127.0.0.1:80", "", "/token/v1/a%2Fb?q", 200}, {"LOCALHOST:80", "http://localhost:80", "/token/v1", 200}, {"[::1]:80", "", "/token/", 200},
		{"127.0.0.1:80", "", "/v1/messages", 401}, {"127.0.0.1:80", "", "/token2/v1", 401}, {"127.0.0.1:80", "", "/", 401},
		{"127.0.0.1:80", "https://example.com", "/token/", 403}, {"127.0.0.1:80", "http://127.0.0.1:81", "/token/", 403}, {"127.0.0.1:80", "null", "/token/", 403},
		{"example.com", "", "/token/", 421}, {"localhost.example.com", "", "/token/", 421},
	} {
		request, got := httptest.NewRequest(http.MethodGet, c.path, nil), httptest.NewRecorder()
		request.Host = c.host
		request.Header.Set("Origin", c.origin)
		if handler.ServeHTTP(got, request); got.Code != c.status || c.status == 200 && "/token"+got.Body.String() != c.path {
			t.Errorf("%v: got %d %s", c, got.Code, got.Body)
		}
	}
}

func TestListenTakesLoopbackAlone(t *testing.T) {
	for _, address := range []string{"0", ":0", "localhost:0"} {
		listener, err := Listen(address)
		if err != nil || !strings.HasPrefix(URL(listener, "t"), "http://127.0.0.1:") {
			t.Fatalf("%s: %v", address, err)
		}
		listener.Close()
	}
	for _, address := range []string{"0.0.0.0:0", "[::]:0", "http://127.0.0.1:0"} {
		if _, err := Listen(address); err == nil || !strings.Contains(err.Error(), "loopback") {
			t.Errorf("%s: %v", address, err)
		}
	}
}

func TestATokenLastsAndIsNeverEmpty(t *testing.T) {
	path := filepath.Join(t.TempDir(), "token")
	first, _ := Token(t.Context(), path)
	if second, err := Token(t.Context(), path); err != nil || first != second || len(first) != tokenLength {
		t.Errorf("%q, then %q, %v", first, second, err)
	}
	if err := os.WriteFile(path, []byte("\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := Token(t.Context(), path); err == nil {
		t.Error("an emptied file gave a token")
	}
}
