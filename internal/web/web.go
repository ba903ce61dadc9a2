// Package web is the one optional HTTP server, for all projects. Every route lies below the token.
package web

import (
	"encoding/json"
	"net/http"

	"github.com/remora/remora/internal/guard"
	"github.com/remora/remora/internal/memory"
)

// Server is the routes. Each request opens the store anew.
type Server struct {
	Store          memory.Options
	Token, Version string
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
	return guard.Protect(s.Token, routes)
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
		w.WriteHeader(http.StatusInternalServerError)
		result = map[string]string{"error": err.Error()}
	}
	_ = json.NewEncoder(w).Encode(result) // the client has gone
}
