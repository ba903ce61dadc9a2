package memory

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/remora/remora/internal/catalog"
	"github.com/remora/remora/internal/codebase"
	"github.com/remora/remora/internal/companion"
	"github.com/remora/remora/internal/config"
	"github.com/remora/remora/internal/index"
	"github.com/remora/remora/internal/llm"
	"github.com/remora/remora/internal/redact"
	"github.com/remora/remora/internal/state"
)

// The limits of a question.
const (
	DefaultAskTimeout = 90 * time.Second
	maxQuestionBytes  = 16 << 10
)

// Who gave an answer.
const (
	ByIndex  = "index"
	ByModel  = "model"
	ByLedger = "ledger"
)

// Question is a question about a project's code. Only Text is required.
type Question struct {
	Text string
	// Timeout is how long a model may take, and MaxTokens overrides ask.max_answer_tokens.
	Timeout   time.Duration
	MaxTokens int
	// Model holds what the command line says of the model.
	Model    config.Model
	Progress Progress
}

// Answer is the reply to a Question. It has no citations when the code holds no answer.
type Answer struct {
	Text      string              `json:"answer"`
	Citations []codebase.Citation `json:"citations"`
	By        string              `json:"by"`
	// Warning says why a model that is set gave no answer.
	Warning string `json:"warning,omitempty"`
	// Memory is the notes and past turns that Text ends with.
	Memory []Hit `json:"memory"`

	spent llm.Usage
}

// Ask answers from the code as it is now: by a model if one is set, and otherwise, or if that fails, by quoting.
func (p *Project) Ask(ctx context.Context, q Question) (answer Answer, err error) {
	if err := q.settle(p.store.Config.Ask); err != nil {
		return answer, err
	}
	if err := p.withCode(q.Progress, func(code *codebase.Codebase) (err error) {
		answer, err = p.answer(ctx, code, q)
		return err
	}); err != nil {
		return answer, err
	}
	// Memory is added after the model has answered, so that no note lives on in the ledger once it is deleted.
	r, err := p.bearingOn(ctx, q.Text, answer.Citations, charsPerToken*q.MaxTokens-len(answer.Text))
	answer.Text, answer.Memory = strings.TrimSpace(answer.Text+"\n\n"+r.Context), r.Hits
	p.tally(answer)
	return answer, err
}

// charsPerToken is what llm.Tokens takes it to be.
const charsPerToken = 3

func (q *Question) settle(limits config.Ask) error {
	limits.MaxAnswerTokens = cmp.Or(q.MaxTokens, limits.MaxAnswerTokens)
	switch {
	case len(q.Text) > maxQuestionBytes:
		return fmt.Errorf("a question has at most %d KiB; name files rather than pasting them", maxQuestionBytes>>10)
	case q.Timeout < 0:
		return fmt.Errorf("the timeout must be positive, not %v", q.Timeout)
	}
	if q.Text = strings.TrimSpace(scrub(strings.ToValidUTF8(q.Text, "\uFFFD"))); q.Text == "" {
		return errors.New("the question is empty")
	}
	q.MaxTokens, q.Timeout = limits.MaxAnswerTokens, cmp.Or(q.Timeout, DefaultAskTimeout)
	return limits.Check()
}

func (p *Project) answer(ctx context.Context, code *codebase.Codebase, q Question) (answer Answer, err error) {
	model, err := p.store.Model("ask", q.Model)
	if err == nil {
		if answer, err = p.consult(ctx, code, model, q); err == nil {
			return answer, nil
		}
	}
	if !errors.Is(err, llm.ErrNoModel) {
		answer.Warning = redact.Text("the model gave no answer, so this is the index's: " + err.Error())
	}
	quoted, err := code.Answer(ctx, q.Text, codebase.Brief(charsPerToken*q.MaxTokens))
	answer.Text, answer.Citations, answer.By = quoted.Text, quoted.Citations, ByIndex
	return answer, err
}

func (p *Project) consult(ctx context.Context, code *codebase.Codebase, model *llm.Client, q Question) (Answer, error) {
	// A first indexing is not the model's time, and is not to be broken off by its deadline.
	if err := code.Refresh(ctx); err != nil {
		return Answer{}, err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, q.Timeout, fmt.Errorf("it took over %v", q.Timeout))
	defer cancel()
	given, err := companion.Companion{Model: model, Code: code, Knowledge: p.knowledge(),
		Report: func(err error) { p.store.Report("keeping the ledger", err) },
	}.Ask(ctx, companion.Question{Text: p.store.mask(q.Text), Recent: describe(p.recentTouches(), code.Tree.Holds), MaxTokens: q.MaxTokens})
	answer := Answer{Text: given.Text, Citations: given.Citations, By: ByModel, spent: given.Usage}
	if given.Repeated {
		answer.By = ByLedger
	}
	return answer, err
}

// bearingOn recalls, in up to limit characters, what a prompt would be given for the question, and the notes about the cited files.
func (p *Project) bearingOn(ctx context.Context, question string, cited []codebase.Citation, limit int) (Recollection, error) {
	budget := p.store.Config.Recall
	limit = min(limit, budget.MaxItems*budget.MaxChars)
	recalled, err := p.recall(ctx, question, newcomer(), false)
	r := Recollection{Hits: []Hit{}}
	if err != nil {
		return r, err
	}
	if len(recalled.Context) <= limit {
		r = recalled
	}
	const leading = 3
	err = p.read(ctx, func() error {
		for _, citation := range cited[:min(len(cited), leading)] {
			items, err := p.catalog.Labelled(index.Notes, catalog.FileLabel(citation.Path))
			if err != nil {
				return err
			}
			p.addNotes(&r, newcomer(), items, "About these files:", "about a cited file", limit)
		}
		return nil
	})
	for i := range r.Hits {
		r.Hits[i].Explain = nil
	}
	return r, err
}

func (p *Project) tally(answer Answer) {
	answered := state.Answered{By: answer.By, Spent: answer.spent.Charged(), Given: llm.Tokens(answer.Text)}
	if len(answer.Citations) > 0 {
		if info, err := os.Stat(filepath.Join(p.Root(), answer.Citations[0].Path)); err == nil {
			// An agent's own tool reads no more than this at once.
			const longestRead = 25_000
			answered.File = min(longestRead, int(info.Size())/charsPerToken)
		}
	}
	_ = p.store.State.Tally(p.Name, answered) // the count is a courtesy, and the answer is ready
}
