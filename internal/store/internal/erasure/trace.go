package erasure

import (
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/store/index"
	"github.com/remora/remora/internal/store/internal/view"
	"github.com/remora/remora/internal/text/analyze"
	"github.com/remora/remora/internal/text/echo"
)

// trace is one claim of a note.
type trace struct {
	echo.Claim
	note string
	made time.Time
	// own holds its values that an agent can have had from nowhere else.
	own []string
}

type tracer struct {
	*view.View
	*Plan
	traces []trace
	// going holds the ids of all that is planned for, and kept those of the notes that another note repeats.
	going, kept map[string]bool
	// exchanges has, by a turn's key, the notes that it or its prompt stated.
	exchanges map[string][]string
	// suspects are the keys of the turns that have enough of a claim's words to be read closely.
	suspects map[string]bool
}

// follow finds where a note may have been repeated.
func (t *tracer) follow(n memory.Note) error {
	stating, err := t.Index().ItemsWithIDs(t.SaidIn(n))
	if err != nil {
		return err
	}
	for _, item := range stating {
		const reach = 200
		after, err := t.Index().Walk(item, reach)
		if err != nil {
			return err
		}
		for _, turn := range append(slices.DeleteFunc(after, func(next index.Item) bool { return next.Lead }), item) {
			t.exchanges[turn.ID] = append(t.exchanges[turn.ID], n.ID)
		}
	}
	// A note that is not in use has no words in the index, and is known only by its whole text.
	twins, err := t.NotesSaying(n.Text)
	if err != nil {
		return err
	}
	for _, twin := range twins {
		if !t.going[twin.ID] && n.Text != "" {
			t.Others = memory.Union(t.Others, []string{twin.ID})
		}
	}
	claims := echo.Claims(n.Text)
	if n.Quote != n.Text {
		claims = append(claims, echo.Claims(n.Quote)...)
	}
	for _, claim := range claims {
		others, err := t.holders(index.Notes, claim)
		if err != nil {
			return err
		}
		records := slices.DeleteFunc(t.LoadAll(others), func(r view.Record) bool { return t.going[r.ID] })
		if same := slices.IndexFunc(records, func(r view.Record) bool { return likeness(claim, r.Text) == echo.Repeats }); same >= 0 {
			t.Others = memory.Union(t.Others, []string{records[same].ID})
			t.kept[n.ID] = true
			continue // the user still keeps it, so history may too
		}
		tr := trace{Claim: claim, note: n.ID, made: n.Created}
		turns, err := t.holders(index.Turns, claim)
		for _, turn := range turns {
			t.suspects[turn.ID] = true
		}
		if err := errors.Join(err, t.findOwnValues(&tr)); err != nil {
			return err
		}
		t.traces, t.claims = append(t.traces, tr), append(t.claims, claim)
	}
	return nil
}

func likeness(claim echo.Claim, text string) (best echo.Likeness) {
	for _, sentence := range analyze.Sentences(text) {
		best = max(best, echo.Best([]echo.Claim{claim}, sentence))
	}
	return best
}

// holders returns the items that have half of a claim's terms.
func (t *tracer) holders(shelf index.Shelf, claim echo.Claim) ([]index.Item, error) {
	lists, err := t.Index().Postings(shelf, claim.Terms)
	if err != nil {
		return nil, err
	}
	counts := map[index.Doc]int{}
	for _, posting := range slices.Concat(lists...) {
		counts[posting.Doc()]++
	}
	maps.DeleteFunc(counts, func(_ index.Doc, count int) bool { return 2*count < len(claim.Terms) })
	return t.Index().Items(slices.Collect(maps.Keys(counts)))
}

// findOwnValues takes those that no other note has, and only a few of the agent's later turns.
func (t *tracer) findOwnValues(tr *trace) error {
	const shortest, mostTurns = 4, 8
	for _, value := range tr.Values {
		notes, unread := t.Index().Labelled(index.Notes, value)
		turns, err := t.Index().Labelled(index.Turns, value)
		if err := errors.Join(err, unread); err != nil {
			return err
		}
		turns = slices.DeleteFunc(turns, func(turn index.Item) bool { return slices.Contains(t.exchanges[turn.ID], tr.note) })
		if len(value) < shortest || len(turns) > mostTurns || slices.ContainsFunc(notes, func(n index.Item) bool { return !t.going[n.ID] }) ||
			slices.ContainsFunc(turns, func(turn index.Item) bool { return turn.Lead || turn.Time < tr.made.Unix() }) {
			continue
		}
		tr.own = append(tr.own, value)
		for _, turn := range turns {
			t.suspects[turn.ID] = true
		}
	}
	return nil
}

// readHistory goes through the files, since the index lacks the words of failures and of turns that are ignored.
func (t *tracer) readHistory() error {
	if len(t.traces)+len(t.exchanges) == 0 {
		return nil
	}
	var found []Trim
	err := t.Project.EachTurn(func(turn memory.Turn) {
		if trim, touched := t.trim(turn); touched && !t.going[turn.Key] {
			t.going[turn.Key], found = true, append(found, trim)
		}
	})
	if err != nil {
		return err
	}
	for _, trim := range found {
		items, err := t.Index().ItemsWithID(trim.Turn.Key)
		if err != nil {
			return err
		}
		for _, trim.Item = range items {
			if len(trim.Struck) == 0 || Void(trim.Turn) {
				t.Turns = append(t.Turns, trim.Item)
			} else {
				t.Trims = append(t.Trims, trim)
			}
		}
	}
	return nil
}

// trim strikes out what a turn repeats. A prompt that stated a note in words which cannot be told from its others is touched, with none struck.
func (t *tracer) trim(turn memory.Turn) (trim Trim, touched bool) {
	stated := t.exchanges[turn.Key]
	whole := t.suspects[turn.Key] || len(stated) > 0 || turn.Ignored()
	trim.Turn = turn.Reworded(func(text string) string {
		if text == "" || !whole && !slices.ContainsFunc(turn.Calls, func(call memory.ToolCall) bool { return call.Error == text }) {
			return text
		}
		return echo.Strike(text, func(sentence string) bool {
			terms := analyze.Terms(sentence)
			gone := slices.ContainsFunc(t.traces, func(tr trace) bool { return tr.echoedBy(turn, sentence, terms, slices.Contains(stated, tr.note)) })
			if gone {
				trim.Struck = append(trim.Struck, sentence)
			}
			return gone
		})
	})
	traced := slices.ContainsFunc(stated, func(id string) bool { return !t.kept[id] && slices.Contains(t.Origins().NotesFrom(turn.Key), id) })
	return trim, len(trim.Struck) > 0 || traced && turn.Role == memory.User && !strings.Contains(turn.Text, echo.Mark)
}

// echoedBy asks least of the exchange that stated the note, and most of turns that cannot have had it from the note.
func (tr trace) echoedBy(turn memory.Turn, sentence string, terms []string, stated bool) bool {
	likeness := tr.In(sentence, terms)
	informed := turn.Role != memory.User && !turn.Time.Before(tr.made)
	owned := slices.ContainsFunc(tr.own, func(value string) bool { return slices.Contains(terms, value) })
	switch {
	case stated:
		return likeness >= echo.Touches || owned
	case informed:
		return likeness >= echo.Recalls || owned
	}
	return likeness == echo.Repeats
}
