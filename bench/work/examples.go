package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/remora/remora/bench/internal/labelled"

	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/recall"
	"github.com/remora/remora/internal/recall/gate"
	"github.com/remora/remora/internal/store/edit"
	"github.com/remora/remora/internal/store/index"
	"github.com/remora/remora/internal/store/privacy"
	"github.com/remora/remora/internal/text/analyze"
	"github.com/remora/remora/internal/text/reason"
)

// The sorts of prompt that training asks.
const (
	// A real prompt in its place, which needs the past or does not.
	needed, needless = "needed", "needless"
	// A prompt that was written to want a note or an answer, or to look as if it did.
	wanted, unwanted = "wanted", "unwanted"
	// A real prompt from another stream, opening a session.
	foreign = "foreign"
	// A prompt that names a note's subject in passing, or is about it.
	aside, onSubject = "aside", "on-subject"
)

// example is one prompt with the matches that one model would be asked about.
type example struct {
	Stream, Sort string
	Prompt       string
	Words        []string
	Matches      []judged
}

type judged struct {
	// Case lacks its words, and features is made from it when training starts.
	Case     gate.Case
	features gate.Features
	// Helps is from 0 to 1, and Weight is lower where that is less sure.
	Helps, Weight float64
}

// examples are those for the two models.
type examples struct{ Notes, Past []example }

// collector asks prompts of a replay.
type collector struct {
	*replay
	*examples
	// notes maps the id of each that has been added to its label.
	notes map[string]labelled.Label
	// turns holds each by its key, with the last words of its exchange added to its text.
	turns   map[string]memory.Turn
	foreign []string
	random  *rand.Rand
}

func newCollector(stream labelled.Stream, streams []labelled.Stream, into *examples) collector {
	c := collector{examples: into, notes: map[string]labelled.Label{}, turns: withConclusions(stream.Turns), random: rand.New(rand.NewPCG(1, 1))}
	for _, other := range streams {
		for _, turn := range other.Turns {
			if other.Name != stream.Name && turn.ByPerson() && !turn.Interjected() && needsNothing(other, turn) {
				c.foreign = append(c.foreign, turn.Text)
			}
		}
	}
	return c
}

func collect(ctx context.Context, streams []labelled.Stream, model bool) (all examples, err error) {
	for _, stream := range streams {
		c := newCollector(stream, streams, &all)
		if err := withReplay(ctx, stream, model, func(r *replay) error {
			c.replay = r
			return errors.Join(c.addNotes(ctx), r.play(ctx, func(prompt memory.Turn) error { return c.askReal(ctx, prompt) }), c.askOfNotes(ctx), c.askOfPast(ctx))
		}); err != nil {
			return all, err
		}
		fmt.Fprintf(os.Stderr, "replayed %s\n", stream.Name)
	}
	return all, nil
}

func withConclusions(turns []memory.Turn) map[string]memory.Turn {
	byKey, last := map[string]memory.Turn{}, map[string]string{}
	for _, turn := range slices.Backward(turns) {
		if last[turn.Session] == "" && turn.Role == memory.Assistant {
			last[turn.Session] = turn.Text
		}
		turn.Text += "\n" + last[turn.Session]
		if byKey[turn.Key] = turn; turn.Role == memory.User {
			last[turn.Session] = ""
		}
	}
	return byKey
}

// ask adds a prompt's matches among notes, or among the past, as helps judges them.
func (c collector) ask(ctx context.Context, shelf index.Shelf, sort, prompt string, to recall.Audience, helps func(id string) (value, weight float64)) error {
	weighed, err := c.Recaller().Weigh(ctx, c.project, privacy.Scrub(prompt), to)
	e := example{Stream: c.stream.Name, Sort: sort, Prompt: analyze.Clip(prompt, 2500), Words: gate.Words(prompt)}
	for _, w := range weighed {
		// The model that would be used for a prompt that cannot be encoded is trained by the replay without one.
		if value, weight := helps(w.Item.ID); w.Shelf == shelf && weight > 0 && c.model == (w.Case.Closest > 0) {
			w.Case.Prompt, w.Case.Terms, w.Case.Words = "", nil, nil
			e.Matches = append(e.Matches, judged{Case: w.Case, Helps: value, Weight: weight})
		}
	}
	if shelf == index.Notes {
		c.Notes = append(c.Notes, e)
	} else {
		c.Past = append(c.Past, e)
	}
	return err
}

func nothingHelps(string) (value, weight float64) { return 0, 1 }

func (c collector) askReal(ctx context.Context, prompt memory.Turn) error {
	to, name := recall.Audience{Session: prompt.Session, Branch: prompt.Branch}, labelled.PromptOf(prompt)
	sort := needless
	for _, n := range c.notes {
		if slices.Contains(n.BearsOn, name) {
			sort = needed
		}
	}
	if err := c.ask(ctx, index.Notes, sort, prompt.Text, to, func(id string) (value, weight float64) {
		switch n := c.notes[id]; {
		case slices.Contains(n.BearsOn, name):
			return 1, 1
		case slices.Contains(n.Arguable, name):
			return 0, 0
		}
		return 0, 1
	}); err != nil {
		return err
	}
	if label, found := c.stream.On(prompt, labelled.Past); found {
		return c.ask(ctx, index.Turns, needed, prompt.Text, to, c.answers(label))
	}
	if needsNothing(c.stream, prompt) {
		return c.ask(ctx, index.Turns, needless, prompt.Text, to, nothingHelps)
	}
	return nil
}

// answers gives full credit to an exchange that has the fact, and half to the rest of a session that a real prompt needed.
func (c collector) answers(label labelled.Label) func(string) (value, weight float64) {
	return func(key string) (value, weight float64) {
		switch turn := c.turns[key]; {
		case label.HeldBy(turn.Text):
			return 1, 1
		case !slices.Contains(label.Sessions, turn.Session):
			return 0, 0.5
		case label.Kind == labelled.Past:
			return 0.5, 1
		}
		return 0, 0.2 // it may answer in other words
	}
}

// askOfPast asks half of the questions, and all the foreign prompts, long after the work.
func (c collector) askOfPast(ctx context.Context) (err error) {
	const later = 120 * 24 * time.Hour
	end := c.now
	for i, label := range c.stream.Labels {
		if label.Kind == labelled.Ask {
			c.now = end.Add(time.Hour + time.Duration(i%2)*later)
			err = errors.Join(err, c.ask(ctx, index.Turns, wanted, label.Text, recall.Audience{}, c.answers(label)))
		}
	}
	c.now = end.Add(later)
	return errors.Join(err, c.askForeign(ctx, index.Turns, 120))
}

func (c collector) askForeign(ctx context.Context, shelf index.Shelf, prompts int) (err error) {
	for range min(prompts, len(c.foreign)) {
		err = errors.Join(err, c.ask(ctx, shelf, foreign, c.foreign[c.random.IntN(len(c.foreign))], recall.Audience{}, nothingHelps))
	}
	return err
}

// addNotes stops to ask while there are few, as there are in a young store.
func (c collector) addNotes(ctx context.Context) error {
	labels := slices.DeleteFunc(slices.Clone(c.stream.Labels), func(l labelled.Label) bool { return l.Kind != labelled.Note })
	for i, label := range labels {
		added, err := edit.Add(ctx, c.Store, c.project, memory.Personal, memory.Note{Text: label.Text}, reason.ByHand)
		if err != nil {
			return err
		}
		if c.notes[added.ID] = label; slices.Contains([]int{1, 2, 4, 12, len(labels)}, i+1) {
			if err := errors.Join(c.append(ctx, nil), c.askOfNotes(ctx)); err != nil {
				return err
			}
		}
	}
	return nil
}

// askOfNotes asks what was written for each note, and now and then for two at once.
func (c collector) askOfNotes(ctx context.Context) (err error) {
	only := func(value float64, texts ...string) func(string) (float64, float64) {
		return func(id string) (float64, float64) {
			if slices.Contains(texts, c.notes[id].Text) {
				return value, 1
			}
			return 0, 0.3 // nobody judged this note for this prompt
		}
	}
	labels := slices.SortedFunc(maps.Values(c.notes), func(a, b labelled.Label) int { return strings.Compare(a.Text, b.Text) })
	for i, n := range labels {
		for _, prompt := range n.Wanted {
			err = errors.Join(err, c.ask(ctx, index.Notes, wanted, prompt, recall.Audience{}, only(1, n.Text)))
		}
		for _, prompt := range n.Unwanted {
			err = errors.Join(err, c.ask(ctx, index.Notes, unwanted, prompt, recall.Audience{}, only(0, n.Text)))
		}
		if other := labels[max(0, i-1)]; i%2 == 1 && len(n.Wanted) > 0 && len(other.Wanted) > 0 {
			err = errors.Join(err, c.ask(ctx, index.Notes, wanted, n.Wanted[0]+" and "+other.Wanted[0], recall.Audience{}, only(1, n.Text, other.Text)))
		}
	}
	return errors.Join(err, c.askForeign(ctx, index.Notes, 20+2*len(labels)))
}
