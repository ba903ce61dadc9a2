// Package web is the one optional HTTP server, for all projects. Every route lies below the token.
package web

import (
	"encoding/json"
	"net/http"
	"strings"
	"sync/atomic"

	"github.com/remora/remora/internal/app"
	"github.com/remora/remora/internal/report"
	"github.com/remora/remora/internal/system/loopback"
)

// Server is the routes. Each request opens the store anew.
type Server struct {
	App            app.Options
	Token, Version string
	// Project is the one that the page opens with.
	Project string
	// Ticket, if set, is a path that leads to the page once. Unlike the token, it is safe in a command line.
	Ticket string
	// MCP serves /mcp, and Load describes its queue.
	MCP  http.Handler
	Load func() any
}

// Handler returns the routes behind the checks of the token and the origin.
func (s Server) Handler() http.Handler {
	routes := http.NewServeMux()
	routes.Handle("/mcp", s.MCP)
	routes.HandleFunc("GET /health", s.health)
	routes.HandleFunc("GET /stats", s.stats)
	routes.Handle("/", s.page())
	return s.withEntrances(loopback.Protect(s.Token, routes))
}

// withEntrances sends the printed URL, which has no closing slash, and the ticket on to the page.
func (s Server) withEntrances(next http.Handler) http.Handler {
	var used atomic.Bool
	return loopback.Local(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		offered := strings.TrimPrefix(r.URL.Path, "/")
		if loopback.Matches(s.Token, offered) || s.Ticket != "" && loopback.Matches(s.Ticket, offered) && !used.Swap(true) {
			http.Redirect(w, r, "/"+s.Token+"/", http.StatusFound)
			return
		}
		next.ServeHTTP(w, r)
	}))
}

func (s Server) health(w http.ResponseWriter, _ *http.Request) {
	remora, err := app.Open(s.App)
	if err == nil {
		err = remora.Close()
	}
	reply(w, map[string]string{"status": "ok", "version": s.Version}, err)
}

func (s Server) stats(w http.ResponseWriter, r *http.Request) {
	remora, err := app.Open(s.App)
	if err != nil {
		reply(w, nil, err)
		return
	}
	defer remora.Close()
	projects := []report.Stats{}
	for _, project := range remora.Store.Projects() {
		stats, err := remora.Reporter().Stats(r.Context(), project)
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
		code, status := classify(err)
		w.WriteHeader(status)
		result = map[string]string{"error": err.Error(), "code": code}
	}
	_ = json.NewEncoder(w).Encode(result) // the client has gone
}
