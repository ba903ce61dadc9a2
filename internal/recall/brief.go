package recall

import (
	"cmp"
	"context"
	"slices"
	"time"
	"unicode/utf8"

	"github.com/remora/remora/internal/store"
	"github.com/remora/remora/internal/store/index"
	"github.com/remora/remora/internal/store/note"
	"github.com/remora/remora/internal/text/block"
	"github.com/remora/remora/internal/text/excerpt"
	"github.com/remora/remora/internal/text/reason"
	"github.com/remora/remora/internal/text/redact"
)

// Occasion is why a context is given a brief.
type Occasion int

// The occasions.
const (
	NewSession Occasion = iota
	// Resumed is a session that has its conversation, and Subagent one that has been told its task. Both get only the standing instructions.
	Resumed
	Subagent
	// Compacted is a session that has lost its conversation, and gets its own work back too.
	Compacted
)

// Opening says what a brief is to hold.
type Opening struct {
	Occasion Occasion
	// Profile adds all that a container knows.
	Profile bool
	// Tools says that the agent has Remora's MCP tools.
	Tools bool
	// Instructions is the text of the files that it reads by itself, such as AGENTS.md.
	Instructions string
}

const (
	// BriefChars is the most that a brief has, unless its pinned notes alone have more.
	BriefChars = 4500
	// Rules leave the rest of a brief to the work, and other notes may take notesChars from it.
	rulesChars, notesChars = 3000, 800
	// After so many notes that do not fit, it is as good as full, and the rest need not be read.
	mostMisses = 5
)

// Open returns the brief: what a context starts with, less what it has.
func (r Recaller) Open(ctx context.Context, p store.Project, to Audience, opening Opening) (Recollection, error) {
	return store.Read(ctx, r.Store, p, func(v *store.View) (Recollection, error) {
		c := r.compose(v, to)
		c.block.Introduce(opening.Tools)
		err := c.brief(opening, r.Now())
		return c.Recollection, err
	})
}

func (c *composer) brief(opening Opening, now time.Time) error {
	if err := c.heedInstructions(opening.Instructions); err != nil {
		return err
	}
	if err := c.addPinned(); err != nil {
		return err
	}
	withWork := opening.Occasion == NewSession || opening.Occasion == Compacted
	limit := BriefChars
	if withWork {
		limit = rulesChars
	}
	if err := c.addRules(limit); err != nil {
		return err
	}
	if opening.Profile {
		if err := c.addProfile(); err != nil {
			return err
		}
	}
	if opening.Occasion == Subagent {
		c.addPractice(c.practice(false, now), BriefChars)
	}
	if !withWork {
		return nil
	}
	notes, err := c.unsettledNotes()
	if err != nil {
		return err
	}
	if c.budget.History {
		const usualNote = 130
		practice, limit := c.practice(true, now), BriefChars-min(notesChars, usualNote*len(notes))
		if err := c.addWork(opening.Occasion == Compacted, limit-practice.chars); err != nil {
			return err
		}
		c.addPractice(practice, limit)
	}
	if opening.Profile {
		return nil
	}
	return c.addNewestNotes(notes)
}

// unsettledNotes returns the active notes that have been neither given nor counted.
func (c *composer) unsettledNotes() (docs []index.Doc, err error) {
	active, err := c.view.Index().Postings(index.Notes, []string{index.ActiveLabel})
	if err != nil {
		return nil, err
	}
	docs = make([]index.Doc, 0, len(active[0]))
	for _, posting := range active[0] {
		if !c.settled[posting.Doc()] {
			docs = append(docs, posting.Doc())
		}
	}
	return docs, nil
}

// addNewestNotes fills the brief, and looks up only as many of the notes as that could take.
func (c *composer) addNewestNotes(docs []index.Doc) error {
	const shortestLine = 35
	ix, all := c.view.Index(), len(docs)
	if enough := max(0, c.block.Room(block.Item{}, BriefChars))/shortestLine + mostMisses; all > enough {
		groups, err := ix.LatestGroups(index.Notes, enough+len(c.settled)+len(c.Digests))
		if err != nil {
			return err
		}
		var newest []index.Doc
		for _, group := range groups {
			if at, found := slices.BinarySearch(docs, group.ID.Doc(0)); found {
				newest = append(newest, docs[at])
			}
		}
		docs = newest
	}
	notes, err := ix.Items(docs)
	newestFirst(notes)
	c.listNotes(notes, reason.NotesHeading, "note", reason.NoteInBrief, BriefChars)
	c.leaveOut("note", all-len(docs))
	return err
}

func (c *composer) addPinned() error {
	items, err := c.view.Index().Labelled(index.Notes, index.PinnedLabel)
	newestFirst(items)
	for _, n := range c.notesInUse(items) {
		if c.settled[n.Doc] = true; c.shown(n) {
			continue
		}
		text, _ := note.Summary(*n.Note)
		// One that no host would take whole is better cut than lost.
		const longest = block.MaxChars * 3 / 4
		text = redact.Text(cmp.Or(text, n.Text))
		if !c.Add(block.Item{Heading: reason.PinnedHeading, Text: excerpt.Cut(text, longest, nil)}, block.MaxChars, reason.Pinned, HitOf(c.view.Project, n), n) {
			c.passOver(n.Item, "pinned note")
			c.ShortPins++
		} else if utf8.RuneCountInString(text) > longest {
			c.ShortPins++
		}
	}
	return err
}

func (c *composer) addRules(limit int) error {
	items, err := c.view.Index().Labelled(index.Notes, index.RuleLabel)
	var rules []index.Item
	said := map[index.Doc]int{}
	for _, n := range c.notesInUse(items) {
		if !n.Note.Pinned && c.isRule(*n.Note) {
			rules, said[n.Doc] = append(rules, n.Item), max(1, len(c.view.SaidIn(*n.Note)))
		}
	}
	newestFirst(rules)
	slices.SortStableFunc(rules, func(a, b index.Item) int { return said[b.Doc] - said[a.Doc] })
	c.listNotes(rules, reason.RulesHeading, "rule", reason.RuleInBrief, limit)
	return err
}

// listNotes gives notes whole or not at all.
func (c *composer) listNotes(items []index.Item, heading, what, why string, limit int) {
	misses, unread := 0, 0
	for _, item := range items {
		if c.settled[item.Doc] = true; c.listed(item) {
			continue
		}
		if misses == mostMisses {
			unread++
			continue
		}
		for _, n := range c.notesInUse([]index.Item{item}) {
			if !c.shown(n) && !c.list(block.Item{Heading: heading, Text: redact.Text(n.Text)}, limit, why, n, n) {
				misses++
			}
		}
	}
	c.leaveOut(what, misses+unread)
}

func (c *composer) passOver(item index.Item, what string) {
	c.settled[item.Doc] = true
	c.leaveOut(what, 1)
}

// list adds a line to the brief. An agent skims those, so it does not count as given when a prompt needs it.
func (c *composer) list(item block.Item, limit int, why string, named, quoted store.Record) bool {
	added := c.Add(item, limit, why, HitOf(c.view.Project, named))
	if added {
		c.Digests = append(c.Digests, listing(quoted.Digest))
	}
	return added
}

// listing is what a context is marked with when a text was in its brief.
func listing(digest int64) int64 { return ^digest }

func (c *composer) listed(item index.Item) bool {
	return c.has(item.Digest) || c.has(listing(item.Digest))
}
