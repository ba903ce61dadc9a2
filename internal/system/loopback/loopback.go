// Package loopback keeps a local server to its owner: it binds loopback, requires a token that
// survives restarts, and refuses requests that a foreign web page has a browser make.
package loopback

import (
	"context"
	"crypto/subtle"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"time"

	"github.com/remora/remora/internal/system/disk"
	"github.com/remora/remora/internal/system/ident"
)

const tokenLength = 32

// Token returns the token in the file at path, and makes one if there is none.
func Token(ctx context.Context, path string) (string, error) {
	unlock, err := disk.Lock(ctx, path+".lock")
	if err != nil {
		return "", err
	}
	defer unlock()
	text, err := disk.ReadText(path, 1<<10)
	if errors.Is(err, fs.ErrNotExist) {
		text = ident.Random(tokenLength)
		err = disk.Write(path, []byte(text+"\n"))
	}
	token := strings.TrimSpace(text)
	if err == nil && (len(token) < tokenLength || url.PathEscape(token) != token) {
		err = fmt.Errorf("%s holds no token; delete it to get a new one", path)
	}
	return token, err
}

// Listen binds an address, which must be on loopback. A port alone means 127.0.0.1.
func Listen(address string) (net.Listener, error) {
	if !strings.Contains(address, ":") {
		address = ":" + address
	}
	host, port, err := net.SplitHostPort(address)
	if host == "" || strings.EqualFold(host, "localhost") {
		host = "127.0.0.1"
	}
	if err != nil || !isLoopback(host) {
		return nil, fmt.Errorf("--listen must be a loopback address such as 127.0.0.1:8080, not %q", address)
	}
	listener, err := net.Listen("tcp", net.JoinHostPort(host, port))
	if err != nil {
		return nil, fmt.Errorf("%w; choose another port with --listen", err)
	}
	return listener, nil
}

func isLoopback(host string) bool {
	ip, err := netip.ParseAddr(host)
	return err == nil && ip.IsLoopback() || strings.EqualFold(host, "localhost")
}

// Local refuses a request whose Host is not loopback, or whose Origin is not this very server.
func Local(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		origin := r.Header.Get("Origin")
		switch {
		case !isLoopback((&url.URL{Host: r.Host}).Hostname()):
			http.Error(w, "Remora answers only to a loopback host name.", http.StatusMisdirectedRequest)
		case origin != "" && !strings.EqualFold(origin, "http://"+r.Host):
			http.Error(w, "Remora does not answer other web pages.", http.StatusForbidden)
		default:
			next.ServeHTTP(w, r)
		}
	})
}

// Matches compares what a request offers with the token, in constant time.
func Matches(token, offered string) bool {
	return subtle.ConstantTimeCompare([]byte(token), []byte(offered)) == 1
}

// Protect is Local, and requires the token as the first part of the path. next gets the rest.
func Protect(token string, next http.Handler) http.Handler {
	stripped := http.StripPrefix("/"+token, next)
	return Local(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if offered, _, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/"); !Matches(token, offered) {
			http.Error(w, "Use the whole URL that Remora printed when it started, token included.", http.StatusUnauthorized)
			return
		}
		stripped.ServeHTTP(w, r)
	}))
}

// URL returns where Protect serves on listener, with no closing slash.
func URL(listener net.Listener, token string) string {
	return "http://" + listener.Addr().String() + "/" + token
}

// Serve answers requests until ctx ends, and then gives those under way a few seconds.
func Serve(ctx context.Context, listener net.Listener, handler http.Handler) error {
	server := &http.Server{Handler: handler, ReadHeaderTimeout: 30 * time.Second}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), 3*time.Second)
	defer cancel()
	if server.Shutdown(grace) != nil {
		return server.Close()
	}
	return nil
}
