package scribe

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/remora/remora/internal/analyze"
	"github.com/remora/remora/internal/capture"
	"github.com/remora/remora/internal/history"
	"github.com/remora/remora/internal/inject"
)

const (
	titleChars  = 60
	promptChars = 400
	answerChars = 600
	// An exchange with fewer terms is a greeting or a thank-you.
	fewestTerms = 5
)

// Extract summarises with no model: it quotes what the user laid down, and each exchange that says something.
func Extract(options capture.Options) func(context.Context, []history.Turn) ([]Entry, error) {
	return func(_ context.Context, turns []history.Turn) (entries []Entry, _ error) {
		for len(turns) > 0 {
			var prompt, answer string
			if turns[0].Role == history.User {
				prompt, turns = turns[0].Text, turns[1:]
			}
			for ; len(turns) > 0 && turns[0].Role != history.User; turns = turns[1:] {
				// The last answer is the result, unless it only closes a longer one.
				if len(turns[0].Text) > min(len(answer)/4, titleChars) {
					answer = turns[0].Text
				}
			}
			for _, entry := range extractExchange(prompt, answer, options) {
				if !slices.Contains(entries, entry) {
					entries = append(entries, entry)
				}
			}
		}
		return entries, nil
	}
}

func extractExchange(prompt, answer string, options capture.Options) (entries []Entry) {
	stated := 0
	for _, statement := range capture.Find(prompt, options) {
		if !statement.Tentative {
			kind := statement.Kind
			if kind == capture.Correction {
				kind = capture.Fact
			}
			entries = append(entries, Entry{strings.ToUpper(kind[:1]) + kind[1:] + ": " + title(statement.Text), statement.Text})
			stated += len(statement.Text)
		}
	}
	// A prompt that is all statement has been quoted, and a short answer to it is an acknowledgement.
	const acknowledgement = 120
	if stated > len(prompt)/2 && utf8.RuneCountInString(answer) < acknowledgement ||
		len(analyze.Terms(analyze.Clip(prompt, promptChars)+" "+analyze.Clip(answer, answerChars))) < fewestTerms {
		return entries
	}
	var said []string
	if prompt != "" {
		said = append(said, "User: "+inject.Cut(prompt, promptChars, nil))
	}
	if answer != "" {
		said = append(said, "Assistant: "+inject.Cut(answer, answerChars, nil))
	}
	return append(entries, Entry{title(cmp.Or(prompt, answer)), strings.Join(said, " ")})
}

func title(text string) string {
	return strings.TrimRight(strings.TrimSuffix(inject.Cut(text, titleChars, nil), " …"), ".。")
}
