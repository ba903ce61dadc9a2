package cli

import (
	"fmt"
	"strings"
	"sync"
	"time"
)

// progress shows how far slow work has come: a bar on a terminal, and a line now and then in a pipe.
// Work that is over quickly shows nothing.
type progress struct {
	out   *printer
	mu    sync.Mutex
	next  time.Time
	drawn bool
}

func (a *app) newProgress() *progress {
	p := &progress{out: a.err}
	p.next = time.Now().Add(3 * p.interval())
	return p
}

func (p *progress) interval() time.Duration {
	if p.out.width == 0 {
		return 2 * time.Second
	}
	return 100 * time.Millisecond
}

// of returns a callback for one named piece of work.
func (p *progress) of(work string) func(done, total int64) {
	return func(done, total int64) { p.show(work, done, total) }
}

func (p *progress) show(work string, done, total int64) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if total <= 0 || time.Now().Before(p.next) {
		return
	}
	p.next = time.Now().Add(p.interval())
	percent := int(100 * min(done, total) / total)
	if p.out.width == 0 {
		p.out.linef("%s: %d%%", work, percent)
		return
	}
	const cells = 20
	filled := percent * cells / 100
	fmt.Fprintf(p.out, "\r\x1b[K%s%s %3d%% %s", p.out.paint(cyan, strings.Repeat("━", filled)),
		p.out.paint(dim, strings.Repeat("─", cells-filled)), percent, p.out.fit(work, cells+7))
	p.drawn = true
}

func (p *progress) clear() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.drawn {
		fmt.Fprint(p.out, "\r\x1b[K")
		p.drawn = false
	}
}
