package memory

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/dustin/go-humanize/english"

	"github.com/remora/remora/internal/catalog"
	"github.com/remora/remora/internal/disk"
	"github.com/remora/remora/internal/history"
	"github.com/remora/remora/internal/index"
	"github.com/remora/remora/internal/inject"
	"github.com/remora/remora/internal/note"
	"github.com/remora/remora/internal/state"
)

// Live is a conversation that is going on. Its methods are the moments at which a door hands it to memory.
type Live struct {
	Project *Project
	Host    string
	Session string
	// Dir is the agent's working folder, and Transcript its file, if it has one.
	Dir, Transcript string
	// Shared says that Transcript holds other sessions too.
	Shared bool

	hookless bool
}

// Reply is memory's answer to one moment of a conversation.
type Reply struct {
	// Context is for the model.
	Context string
	// Receipt is one line for the user.
	Receipt string
	// Watch holds the files whose changes are worth hearing of.
	Watch []string
}

func (l Live) audience() audience {
	return audience{l.Session, l.Project.store.State.Session(l.Session)}
}

func (l Live) recorded() bool { return !l.Project.store.Excluded(l.Dir) }

// Begin opens a session, or with fresh false, opens it again after a pause or a compaction.
func (l Live) Begin(ctx context.Context, fresh bool) (Reply, error) {
	store := l.Project.store
	const forgotten = time.Minute
	if store.State.Waiting() > forgotten {
		store.wake()
	}
	to := l.audience()
	r, err := l.Project.opening(ctx, to, fresh)
	if err != nil {
		return Reply{}, err
	}
	return Reply{Context: r.Context, Receipt: l.announce(receipt(nil, r), fresh), Watch: l.attended()}, errors.Join(l.claim(to), l.deliver(r, to))
}

// claim tells the proxy that hooks serve the session.
func (l Live) claim(to audience) error {
	if l.hookless {
		return nil
	}
	return to.Hook()
}

// BeginLate is Begin for a door that opens a session with its prompts. After the first, it mostly has nothing to say.
func (l Live) BeginLate(ctx context.Context) (Reply, error) {
	to, opened := l.audience(), catalog.Digest("the opening of "+l.Session)
	fresh := !to.Holds(opened) && to.Compacted.IsZero()
	if fresh {
		if err := to.Show(opened); err != nil {
			return Reply{}, err
		}
	}
	return l.Begin(ctx, fresh)
}

// Prompt keeps what a prompt states, and recalls what bears on it.
func (l Live) Prompt(ctx context.Context, prompt history.Turn) (Reply, error) {
	p, to := l.Project, l.audience()
	prompt.Text, prompt.Time = scrub(prompt.Text), time.Now().UTC()
	var kept []captured
	failure := l.claim(to)
	if l.recorded() {
		// Capture comes first, so that a note which this prompt retires is not recalled for it,
		// and a worker that is running does not capture the same prompt at the same time.
		var err error
		if kept, err = l.capture(ctx, prompt); errors.Is(err, disk.ErrBusy) {
			defer p.store.wake() // the worker captures it from the message
		} else {
			failure = errors.Join(failure, err, l.tieHeard(prompt, kept))
		}
		failure = errors.Join(failure, l.post(state.Message{}, prompt))
	}
	for _, c := range kept {
		failure = errors.Join(failure, to.Show(catalog.Digest(c.note.Text)))
	}
	r, err := p.recall(ctx, prompt.Text, to, false)
	if err == nil && len(r.Hits) == 0 && l.recorded() {
		p.log(state.Event{Kind: state.Silent, Host: l.Host, Session: l.Session})
	}
	return Reply{Context: r.Context, Receipt: l.announce(receipt(kept, r), false)}, errors.Join(failure, err, l.deliver(r, to))
}

// capture leaves half of the time that remains for recall.
func (l Live) capture(ctx context.Context, prompt history.Turn) ([]captured, error) {
	if deadline, ok := ctx.Deadline(); ok {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, time.Until(deadline)/2)
		defer cancel()
	}
	return l.Project.capture(ctx, prompt, true)
}

// Touch recalls the notes about files that the agent has read or changed.
func (l Live) Touch(ctx context.Context, files []string) (Reply, error) {
	p, to := l.Project, l.audience()
	var r Recollection
	err := p.read(ctx, func() error {
		r = Recollection{}
		budget := p.store.Config.Recall
		for _, file := range files {
			items, err := p.catalog.Labelled(index.Notes, catalog.FileLabel(p.Relative(l.Dir, file)))
			if err != nil {
				return err
			}
			p.addNotes(&r, to, items, "About this file:", "about a file that the agent touched", min(inject.MaxChars, budget.MaxItems*budget.MaxChars))
		}
		return nil
	})
	return Reply{Context: r.Context, Receipt: receipt(nil, r)}, errors.Join(err, l.deliver(r, to))
}

// Relative spells a path, given from dir, as notes and turns do: from the top of the checkout if it lies there.
func (p *Project) Relative(dir, file string) string {
	if !filepath.IsAbs(file) {
		file = filepath.Join(dir, file)
	}
	file = filepath.Join(disk.RealPath(filepath.Dir(file)), filepath.Base(file))
	if root := p.Root(); root != "" && disk.Within(root, file) {
		file, _ = filepath.Rel(root, file)
	}
	return filepath.ToSlash(file)
}

// Compact records that the agent's context has been cut down, so that anything may be shown again.
func (l Live) Compact() error {
	return l.audience().Compact()
}

// Forget records that the context has lost what was shown, but not what was said.
func (l Live) Forget() error {
	return l.audience().Forget()
}

// Rest has the worker store what was said, up to the agent's last answer. ended closes the session.
func (l Live) Rest(answer history.Turn, ended bool) error {
	if !l.recorded() {
		return nil
	}
	answer.Time = time.Now().UTC()
	defer l.Project.store.wake()
	return l.post(state.Message{Rested: true, Ended: ended}, answer)
}

// post leaves a turn that has no key to the transcript, if there is one.
func (l Live) post(m state.Message, turn history.Turn) error {
	store := l.Project.store
	m.Project, m.Session, m.Transcript, m.Shared = l.Project.Name, l.Session, l.Transcript, l.Shared
	if turn, ok := store.storable(turn); ok && (turn.Key != "" || l.Transcript == "" && turn.Host != "") && store.Config.Capture.History {
		m.Turn = &turn
	}
	return store.State.Post(m)
}

func (l Live) deliver(r Recollection, to audience) error {
	if len(r.Hits) == 0 {
		return nil
	}
	if l.recorded() {
		l.Project.log(state.Event{Kind: state.Recalled, Host: l.Host, Session: l.Session, Items: r.mentions})
	}
	var notes []string
	for _, hit := range r.Hits {
		if hit.NoteHit != nil {
			notes = append(notes, hit.ID)
		}
	}
	return errors.Join(to.Show(r.digests...), l.Project.store.State.RecalledNotes().Jot(notes...))
}

func receipt(kept []captured, r Recollection) string {
	var parts []string
	for _, c := range kept {
		quoted := fmt.Sprintf("%s “%s”", c.note.ID, inject.Cut(c.note.Text, 60, nil))
		switch {
		case c.withheld:
			parts = append(parts, "kept nothing, because of privacy.words")
		case c.repeated:
			parts = append(parts, "already knew "+quoted)
		case c.note.Status == note.Review:
			parts = append(parts, "held "+quoted+" for review")
		case len(c.note.Supersedes) > 0:
			parts = append(parts, "kept "+quoted+" in place of "+strings.Join(c.note.Supersedes, ", "))
		default:
			parts = append(parts, "kept "+quoted)
		}
	}
	counts := map[string]int{}
	for _, hit := range r.Hits {
		counts[hit.Type]++
	}
	var recalled []string
	for _, kind := range [][2]string{{"note", "note"}, {"document", "document"}, {"turn", "past turn"}} {
		if count := counts[kind[0]]; count > 0 {
			recalled = append(recalled, english.Plural(count, kind[1], ""))
		}
	}
	if len(recalled) > 0 {
		parts = append(parts, "recalled "+english.WordSeries(recalled, "and"))
	}
	if len(parts) == 0 {
		return ""
	}
	return "Remora " + strings.Join(parts, "; ")
}
