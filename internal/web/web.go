// Package web is the one optional HTTP server, for all projects. Every route lies below the token.
package web

import (
	"encoding/json"
	"errors"
	"net/http"
	"strings"
	"sync/atomic"

	"github.com/remora/remora/internal/guard"
	"github.com/remora/remora/internal/memory"
)

// Server is the routes. Each request opens the store anew.
type Server struct {
	Store          memory.Options
	Token, Version string
	// Project is the one that the page opens with.
	Project string
	// Ticket, if set, is a path that leads to the page once. Unlike the token, it is safe in a command line.
	Ticket string
	// MCP serves /mcp, and Load describes its queue.
	MCP  http.Handler
	Load func() any
}

// Handler returns the routes behind their guard.
func (s Server) Handler() http.Handler {
	routes := http.NewServeMux()
	routes.Handle("/mcp", s.MCP)
	routes.HandleFunc("GET /health", s.health)
	routes.HandleFunc("GET /stats", s.stats)
	routes.Handle("/", s.page())
	return s.withEntrances(guard.Protect(s.Token, routes))
}

// withEntrances sends the printed URL, which has no closing slash, and the ticket on to the page.
func (s Server) withEntrances(next http.Handler) http.Handler {
	var used atomic.Bool
	return guard.Local(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		offered := strings.TrimPrefix(r.URL.Path, "/")
		if guard.Matches(s.Token, offered) || s.Ticket != "" && guard.Matches(s.Ticket, offered) && !used.Swap(true) {
			http.Redirect(w, r, "/"+s.Token+"/", http.StatusFound)
			return
		}
		next.ServeHTTP(w, r)
	}))
}

func (s Server) health(w http.ResponseWriter, _ *http.Request) {
	store, err := memory.Open(s.Store)
	if err == nil {
		err = store.Close()
	}
	reply(w, map[string]string{"status": "ok", "version": s.Version}, err)
}

func (s Server) stats(w http.ResponseWriter, r *http.Request) {
	store, err := memory.Open(s.Store)
	if err != nil {
		reply(w, nil, err)
		return
	}
	defer store.Close()
	projects := []memory.Stats{}
	for _, project := range store.Projects() {
		stats, err := project.Stats(r.Context())
		if err != nil {
			reply(w, nil, err)
			return
		}
		projects = append(projects, stats)
	}
	reply(w, map[string]any{"queue": s.Load(), "projects": projects}, nil)
}

// reply sends a result as JSON, or else the error.
func reply(w http.ResponseWriter, result any, err error) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Cache-Control", "no-store")
	if err != nil {
		w.WriteHeader(statusOf(err))
		result = map[string]string{"error": err.Error()}
	}
	_ = json.NewEncoder(w).Encode(result) // the client has gone
}

// badRequest is an error that the sender can mend.
type badRequest struct{ error }

func (e badRequest) Unwrap() error { return e.error }

func statusOf(err error) int {
	switch {
	case errors.Is(err, memory.ErrConflict):
		return http.StatusConflict
	case errors.Is(err, memory.ErrNotFound):
		return http.StatusNotFound
	case errors.As(err, new(badRequest)):
		return http.StatusBadRequest
	}
	return http.StatusInternalServerError
}
