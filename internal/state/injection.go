package state

import (
	"errors"
	"io/fs"
	"os"
	"time"

	"github.com/remora/remora/internal/disk"
)

// InjectionLife is how long an injection is kept after it was last used.
const InjectionLife = 30 * 24 * time.Hour

// Injection is what the proxy added to one prompt, if anything, and where that prompt belongs.
type Injection struct {
	Text     string    `json:"text,omitempty"`
	Session  string    `json:"session,omitempty"`
	Exchange string    `json:"exchange,omitempty"`
	Time     time.Time `json:"time"`
	Answered bool      `json:"answered,omitempty"`
}

// Injection returns the one stored under key, and keeps it from expiring.
func (d Dir) Injection(key string) (Injection, bool) {
	path := d.keyed("injections", key)
	info, err := os.Stat(path)
	if err != nil {
		return Injection{}, false
	}
	if now := time.Now(); now.Sub(info.ModTime()) > time.Hour {
		_ = os.Chtimes(path, now, now) // tried again at the next request
	}
	return get[Injection](path)
}

// PutInjection stores one under key. It outlasts the process but does not wait
// for the disk: a power cut takes with it the client that is waiting for a reply.
func (d Dir) PutInjection(key string, injection Injection) error {
	return put(d.keyed("injections", key), injection)
}

// PinInjection is PutInjection for one that a reply rests on. Its text is stored durably.
func (d Dir) PinInjection(key string, injection Injection) error {
	if injection.Text == "" {
		return d.PutInjection(key, injection)
	}
	return disk.Write(d.keyed("injections", key), lines(injection))
}

// PruneInjections erases those of conversations that have gone quiet.
func (d Dir) PruneInjections() error {
	var errs []error
	for _, path := range paths(d.Path("injections")) {
		if info, err := os.Stat(path); err == nil && time.Since(info.ModTime()) > InjectionLife {
			if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
				errs = append(errs, err)
			}
		}
	}
	return errors.Join(errs...)
}
