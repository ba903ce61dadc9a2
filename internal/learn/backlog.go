package learn

import (
	"cmp"
	"os"
	"time"

	"github.com/remora/remora/internal/store/inbox"
	"github.com/remora/remora/internal/system/state"
)

// backlog is a live session's progress through distillation. Only the worker writes it.
type backlog struct {
	Project string `json:"project"`
	Session string `json:"session"`
	// Transcript is the session's own, as against those of its subagents.
	Transcript string `json:"transcript,omitempty"`
	// Heard is when it was last heard from, and Ended whether that was its end.
	Heard time.Time `json:"heard"`
	Ended bool      `json:"ended,omitempty"`
	// Pending says that it may have turns besides those that are Done.
	Pending bool     `json:"pending,omitempty"`
	Done    []string `json:"done,omitempty"`
	// Failures counts the useless replies to its next turns.
	Failures int `json:"failures,omitempty"`
}

func (d Distiller) backlog(project, session string) backlog {
	b, _ := state.Get[backlog](d.Store.State.Keyed("distill", project, session))
	b.Project, b.Session = project, session
	return b
}

func (d Distiller) putBacklog(b backlog) error {
	return state.Put(d.Store.State.Keyed("distill", b.Project, b.Session), b)
}

// Queue notes that a live session has more to distil. Imported history is never queued: nobody asked to pay for that.
func (d Distiller) Queue(m inbox.Message) error {
	if !d.enabled() || m.Session == "" {
		return nil
	}
	b := d.backlog(m.Project, m.Session)
	b.Transcript = cmp.Or(b.Transcript, m.Transcript)
	b.Pending, b.Heard, b.Ended = true, cmp.Or(m.Time, d.Now().UTC()), m.Ended && m.Transcript == b.Transcript
	return d.putBacklog(b)
}

// finishedSessions returns those that wait, and forgets those too old to be resumed.
func (d Distiller) finishedSessions() (finished []backlog) {
	// A session that never says it has ended counts as finished after the first.
	const finishedAfter, forgottenAfter = 30 * time.Minute, 60 * 24 * time.Hour
	for _, path := range state.List(d.Store.State.Path("distill")) {
		b, _ := state.Get[backlog](path)
		switch quiet := d.Now().Sub(b.Heard); {
		case quiet > forgottenAfter:
			_ = os.Remove(path) // tried again next time
		case b.Pending && (b.Ended || quiet > finishedAfter):
			finished = append(finished, b)
		}
	}
	return finished
}
