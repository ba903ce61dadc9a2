package config

import "errors"

// Remote chooses a service that keeps a copy of memory.
type Remote struct {
	Kind string `json:"kind"`
	// URL is empty for the kind's own server.
	URL     string `json:"url"`
	KeyFile string `json:"key_file"`
}

// Supermemory is a value of Remote.Kind, besides None.
const Supermemory = "supermemory"

func (r *Remote) check() error {
	return errors.Join(oneOf("remote.kind", &r.Kind, None, Supermemory), webAddress("remote.url", r.URL))
}
