package edit

import (
	"context"
	"slices"
	"strings"

	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/store"
	"github.com/remora/remora/internal/store/inbox"
	"github.com/remora/remora/internal/store/index"
	"github.com/remora/remora/internal/text/reason"
)

// Deletion is what the user has named for erasing, found in its projects.
type Deletion struct {
	store *store.Store
	parts []*deletion
}

// deletion is its part in one project.
type deletion struct {
	project  store.Project
	items    []index.Item
	sessions []string
	// absent holds notes that the project sees but another holds, such as global ones. It may have repeated them.
	absent []memory.Note
}

// Delete is Find and Erase.
func Delete(ctx context.Context, s *store.Store, p store.Project, ids, sessions []string) (store.Erased, error) {
	d, err := Find(ctx, s, p, ids, sessions)
	if err != nil {
		return store.Erased{}, err
	}
	return d.Erase(ctx)
}

// Find looks up notes and turns by id, and whole sessions. It fails unless it finds them all.
func Find(ctx context.Context, s *store.Store, p store.Project, ids, sessions []string) (*Deletion, error) {
	queued := s.Inbox.Messages()
	if err := StoreQueuedTurns(ctx, s); err != nil {
		return nil, err
	}
	d := &Deletion{store: s}
	for _, id := range ids {
		found, err := s.Find(ctx, p, id)
		if err == nil && found.Turn == nil {
			_, err = found.AsNote()
		}
		if err != nil {
			return nil, err
		}
		part := d.in(found.Project)
		part.items = append(part.items, found.Item)
		if found.Note == nil {
			continue
		}
		for _, other := range s.WithOthers(found.Project)[1:] {
			if other.Sees(found.Note.Path) {
				d.in(other).absent = append(d.in(other).absent, *found.Note)
			}
		}
	}
	for _, id := range sessions {
		session, holder, err := findSession(ctx, s, p, id, queued)
		if err != nil {
			return nil, err
		}
		d.in(holder).sessions = append(d.in(holder).sessions, session)
	}
	// What was named goes last, so that a deletion which was cut short can be asked for again.
	slices.SortStableFunc(d.parts, func(a, b *deletion) int { return len(a.items) + len(a.sessions) - len(b.items) - len(b.sessions) })
	return d, nil
}

func (d *Deletion) in(p store.Project) *deletion {
	at := slices.IndexFunc(d.parts, func(part *deletion) bool { return part.project.Name == p.Name })
	if at < 0 {
		at, d.parts = len(d.parts), append(d.parts, &deletion{project: p})
	}
	return d.parts[at]
}

// Preview is what a Deletion would erase: the texts of whole notes and turns, and single sentences of other turns.
type Preview struct {
	Notes            []memory.Note
	Turns, Sentences []string
}

// Preview changes nothing.
func (d *Deletion) Preview(ctx context.Context) (all Preview, err error) {
	for _, part := range d.parts {
		more, err := store.Read(ctx, d.store, part.project, part.preview)
		if err != nil {
			return all, err
		}
		all = Preview{append(all.Notes, more.Notes...), append(all.Turns, more.Turns...), append(all.Sentences, more.Sentences...)}
	}
	return all, nil
}

func (d *deletion) preview(v *store.View) (preview Preview, err error) {
	items, err := d.named(v)
	if err != nil {
		return preview, err
	}
	plan, err := store.PlanErasure(v, items, d.absent...)
	for _, n := range plan.Notes {
		preview.Notes = append(preview.Notes, *n.Note)
	}
	for _, turn := range v.LoadAll(plan.Turns) {
		preview.Turns = append(preview.Turns, turn.Said())
	}
	for _, trim := range plan.Trims {
		preview.Sentences = append(preview.Sentences, trim.Struck...)
	}
	return preview, err
}

// Erase carries it out. A note takes with it the sentences that stated or repeated it, and a turn the notes that only it stated.
func (d *Deletion) Erase(ctx context.Context) (store.Erased, error) {
	all := store.Erased{Notes: []string{}, Turns: []string{}, Trimmed: []string{}, Others: []string{}}
	for _, part := range d.parts {
		erased, err := store.Write(ctx, d.store, part.project, part.erase)
		if all.Add(erased); err != nil {
			return all, err
		}
	}
	// Their indexes had those notes until just now.
	for _, part := range d.parts {
		if len(part.absent) == 0 {
			continue
		}
		if err := d.store.Update(ctx, part.project, (*store.Update).PurgeIndex); err != nil {
			return all, err
		}
	}
	return all, nil
}

// Projects returns those that it concerns.
func (d *Deletion) Projects() (projects []store.Project) {
	for _, part := range d.parts {
		projects = append(projects, part.project)
	}
	return projects
}

// Retire takes a note out of use and erases nothing. It can be restored.
func Retire(ctx context.Context, s *store.Store, p store.Project, id string) error {
	found, err := s.Find(ctx, p, id)
	if err != nil {
		return err
	}
	return s.Update(ctx, found.Project, func(u *store.Update) error {
		n, err := u.FindNote(found.ID)
		if err != nil {
			return err
		}
		return u.RetireNote(n.Note, reason.RetiredByHand)
	})
}

// StoreQueuedTurns puts what was just said where it can be found. The worker still has the messages, for the rest of its job.
func StoreQueuedTurns(ctx context.Context, s *store.Store) error {
	for _, m := range s.Inbox.Messages() {
		if m.Turn == nil {
			continue
		}
		p, err := s.Named(m.Project)
		if err == nil {
			_, err = store.WriteTurns(ctx, s, p, func(u *store.Update) (store.Appended, error) { return u.AppendTurns(*m.Turn) })
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// findSession also knows a session whose transcript has not been read yet.
func findSession(ctx context.Context, s *store.Store, p store.Project, id string, queued []inbox.Message) (session string, holder store.Project, err error) {
	if at := slices.IndexFunc(queued, func(m inbox.Message) bool { return m.Session == id && id != "" }); at >= 0 {
		holder, err = s.Named(queued[at].Project)
		return id, holder, err
	}
	groups, holder, err := store.ReadFirst(ctx, s, p, func(v *store.View) ([]index.Group, error) { return v.FindSession(id) })
	if err != nil {
		return "", holder, err
	}
	return groups[0].Name, holder, nil
}

// named returns the items that go whole. It looks them up again, since the index may have changed while the user was asked.
func (d *deletion) named(v *store.View) ([]index.Item, error) {
	named := slices.Clone(d.items)
	for _, session := range d.sessions {
		items, err := itemsOfSession(v, session)
		if err != nil {
			return nil, err
		}
		named = append(named, items...)
	}
	return v.WithLinked(named)
}

func (d *deletion) erase(u *store.Update) (store.Erased, error) {
	items, err := d.named(u.View)
	if err == nil {
		err = u.ForbidSessions(d.sessions...)
	}
	if err != nil {
		return store.Erased{}, err
	}
	return u.Erase(items, d.absent...)
}

// itemsOfSession returns its turns, and the notes from those of its prompts that history does not have yet.
func itemsOfSession(v *store.View, session string) ([]index.Item, error) {
	groups, err := v.Index().GroupsCalled(index.Turns, session)
	if err != nil {
		return nil, err
	}
	items, err := v.ItemsOf(groups...)
	if err != nil {
		return nil, err
	}
	notes, _, err := store.Notes(v.Project)
	for _, n := range notes {
		_, source, _ := strings.Cut(n.Source, "/")
		if source != session || len(v.Origins().TurnsOf(n.ID)) > 0 {
			continue
		}
		if record := v.ByID(n.ID); v.InScope(record, memory.Personal) {
			items = append(items, record.Item)
		}
	}
	return items, err
}
