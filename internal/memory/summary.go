package memory

import (
	"context"
	"errors"
	"fmt"
	"unicode/utf8"

	"github.com/remora/remora/internal/distill"
	"github.com/remora/remora/internal/inject"
	"github.com/remora/remora/internal/llm"
	"github.com/remora/remora/internal/note"
	"github.com/remora/remora/internal/redact"
)

func (s *Store) tooLong(n note.Note) bool {
	return utf8.RuneCountInString(n.Text) > s.Config.Recall.MaxChars
}

// brief is a note as it is injected: whole, or else its summary, or else its most relevant sentences.
func (s *Store) brief(n note.Note, relevance func(string) float64) string {
	text := n.Text
	if s.tooLong(n) {
		if summary, _ := n.Summary(); summary != "" {
			text = summary
		}
	}
	return inject.Cut(redact.Text(text), s.Config.Recall.MaxChars, relevance)
}

func (s *Store) wantsSummary(n note.Note) bool {
	if !s.distilling() || n.Status != note.Active || n.Problem != "" || !s.tooLong(n) {
		return false
	}
	_, taken := n.Summary()
	return !taken
}

// summarise gives each long note a summary, in its own front matter, where it can be read, corrected and deleted with it.
func (s *Store) summarise(ctx context.Context) error {
	if !s.distilling() {
		return nil
	}
	notes, _, err := Notes(s.Projects())
	if err != nil {
		return err
	}
	failures := s.State.SummaryFailures()
	var jobs []func(*llm.Client) error
	for _, n := range notes {
		if !s.wantsSummary(n.Note) || failures[n.TextHash()] >= modelTries || n.Scope != Personal && n.Scope != Global {
			continue
		}
		jobs = append(jobs, func(model *llm.Client) error {
			summary, err := distill.Summary(ctx, model, n.Text, s.Config.Recall.MaxChars)
			if errors.Is(err, distill.ErrUseless) {
				failures[n.TextHash()]++
				return errors.Join(fmt.Errorf("note %s, try %d of %d: %w", n.ID, failures[n.TextHash()], modelTries, err), s.State.PutSummaryFailures(failures))
			}
			if err != nil {
				return err
			}
			return s.putSummary(ctx, n.Note, summary)
		})
	}
	return s.withModel(ctx, "summary", jobs)
}

// putSummary leaves alone a note that was edited or deleted while the model was reading it.
func (s *Store) putSummary(ctx context.Context, read note.Note, summary string) error {
	unlock, err := s.lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	n, err := note.Read(read.Path)
	if err != nil || n.Text != read.Text || !s.wantsSummary(n) {
		return nil //nolint:nilerr // If it is still there, the next round reads it again.
	}
	if err := n.SetSummary(s.mask(summary)); err != nil {
		return err
	}
	return n.Write()
}
