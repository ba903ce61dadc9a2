package main

import (
	"context"
	_ "embed" // for the plugin
	"errors"
	"math/rand/v2"
	"strings"
	"unicode"

	"github.com/remora/remora/bench/internal/labelled"

	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/recall"
	"github.com/remora/remora/internal/store/edit"
	"github.com/remora/remora/internal/store/index"
	"github.com/remora/remora/internal/text/analyze"
	"github.com/remora/remora/internal/text/reason"
)

// blanks are model-written prompts with a blank for a note's subject. Those marked + want the note, and those marked - do not.
//
//go:embed blanks.txt
var blanks string

// fillBlanks asks them with the words that each note opens with.
func fillBlanks(ctx context.Context, streams []labelled.Stream, model bool) (all examples, err error) {
	const eachNote, opening = 8, 30
	random, prompts := rand.New(rand.NewPCG(1, 1)), strings.Split(strings.TrimSpace(blanks), "\n")
	for _, stream := range streams {
		err = errors.Join(err, withReplay(ctx, stream, model, func(r *replay) (err error) {
			c := collector{replay: r, examples: &all}
			for _, n := range stream.Labels {
				if n.Kind != labelled.Note {
					continue
				}
				added, failure := edit.Add(ctx, c.Store, c.project, memory.Personal, memory.Note{Text: n.Text}, reason.ByHand)
				err = errors.Join(err, failure, c.append(ctx, nil))
				words := analyze.Terms(analyze.Clip(n.Text, opening))
				for i := 0; i < eachNote && len(words) > 0; i++ {
					mark, prompt, _ := strings.Cut(prompts[random.IntN(len(prompts))], " ")
					prompt = strings.Replace(prompt, "_", spelled(words[random.IntN(len(words))], n.Text), 1)
					sort, helps := aside, nothingHelps
					if mark == "+" {
						sort, helps = onSubject, func(id string) (value, weight float64) {
							if id == added.ID {
								return 1, 1
							}
							return 0, 0 // another note may be on that subject too
						}
					}
					err = errors.Join(err, c.ask(ctx, index.Notes, sort, prompt, recall.Audience{}, helps))
				}
			}
			return err
		}))
	}
	return all, err
}

// spelled returns the word of a text that a stem came from.
func spelled(term, text string) string {
	for _, word := range strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) }) {
		if analyze.Stem(strings.ToLower(word)) == term {
			return word
		}
	}
	return term
}
