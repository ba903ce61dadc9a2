package code

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/remora/remora/internal/code/answer"
	"github.com/remora/remora/internal/code/codebase"
	"github.com/remora/remora/internal/code/companion"
	"github.com/remora/remora/internal/code/intent"
	"github.com/remora/remora/internal/code/source"
	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/model/llm"
	"github.com/remora/remora/internal/store"
	"github.com/remora/remora/internal/store/eventlog"
	"github.com/remora/remora/internal/store/privacy"
	"github.com/remora/remora/internal/system/config"
	"github.com/remora/remora/internal/text/redact"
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

// Question is a question about a project's code. It needs Text, or else Kind or Symbol.
type Question struct {
	Text string
	// Kind, one of intent.Kinds, and Symbol save working those out from Text. Symbol may also be a path.
	Kind, Symbol string
	// Fresh ignores the ledger.
	Fresh bool
	// Timeout is how long a model may take, and MaxTokens overrides ask.max_answer_tokens.
	Timeout   time.Duration
	MaxTokens int
	// Model holds what the command line says of the model.
	Model    config.Model
	Progress memory.Progress
}

// Answer is the reply to a Question. It has no citations when the code holds no answer.
type Answer struct {
	Text      string            `json:"answer"`
	Citations []source.Citation `json:"citations"`
	// Sure is false when the evidence is weak or partial, which Text then opens by saying.
	Sure bool        `json:"sure"`
	Kind intent.Kind `json:"kind"`
	By   string      `json:"by"`
	// Warning says why a model that is set gave no answer.
	Warning string `json:"warning,omitempty"`
	// Advice is for the user, and comes with one unsure answer only.
	Advice string `json:"advice,omitempty"`
	// Question is as it was understood, About the file that it names, and Room how many more characters the answer may have.
	Question string `json:"-"`
	About    string `json:"-"`
	Room     int    `json:"-"`

	spent llm.Usage
}

// Ask answers from the code as it is now: by a model if one is set, and otherwise, or if that fails, by quoting.
func (r Reader) Ask(ctx context.Context, p store.Project, q Question) (reply Answer, err error) {
	if err := q.normalise(r.Limits); err != nil {
		return reply, err
	}
	err = r.withCode(p, q.Progress, func(code *codebase.Codebase) (err error) {
		reply, err = r.answer(ctx, p, code, q)
		return err
	})
	reply.Question, reply.Room = cmp.Or(q.Text, q.Symbol), charsPerToken*q.MaxTokens-len(reply.Text)
	return reply, err
}

// charsPerToken is what llm.Tokens takes it to be.
const charsPerToken = 3

func (q *Question) normalise(limits config.Ask) error {
	limits.MaxAnswerTokens = cmp.Or(q.MaxTokens, limits.MaxAnswerTokens)
	switch {
	case len(q.Text)+len(q.Symbol) > maxQuestionBytes:
		return fmt.Errorf("a question has at most %d KiB; name files rather than pasting them", maxQuestionBytes>>10)
	case q.Timeout < 0:
		return fmt.Errorf("the timeout must be positive, not %v", q.Timeout)
	}
	kind, err := intent.ParseKind(q.Kind)
	if err != nil {
		return err
	}
	clean := func(text string) string { return strings.TrimSpace(privacy.Scrub(strings.ToValidUTF8(text, "\uFFFD"))) }
	if q.Text, q.Symbol, q.Kind = clean(q.Text), clean(q.Symbol), string(kind); q.Text+q.Symbol == "" && kind != intent.Map && kind != intent.Changes {
		return errors.New("the question is empty")
	}
	q.MaxTokens, q.Timeout = limits.MaxAnswerTokens, cmp.Or(q.Timeout, DefaultAskTimeout)
	return limits.Check()
}

func (q Question) asked(mask func(string) string) intent.Question {
	return intent.Question{Text: mask(q.Text), Kind: intent.Kind(q.Kind), Symbol: mask(q.Symbol)}
}

func (a *Answer) take(given answer.Answer, by string) {
	a.Text, a.Citations, a.Sure, a.Kind, a.About, a.By = given.Text, given.Citations, given.Sure, given.Kind, given.About, by
}

func (r Reader) answer(ctx context.Context, p store.Project, code *codebase.Codebase, q Question) (reply Answer, err error) {
	answerer := answer.Answerer{Code: code, Rerank: r.Embedder.Rerank}
	client, err := r.Models.ForRemora("ask", q.Model)
	if err == nil {
		if reply, err = r.consult(ctx, p, answerer, client, q); err == nil {
			return reply, nil
		}
	}
	if !errors.Is(err, llm.ErrNoModel) {
		reply.Warning = redact.Text("the model gave no answer, so this is the index's: " + err.Error())
	}
	const codeShare = 0.85 // the rest is for the notes that bear on it
	given, err := answerer.Answer(ctx, q.asked(strings.Clone), int(codeShare*charsPerToken*float64(q.MaxTokens)))
	if reply.take(given, ByIndex); err == nil && !given.Sure && q.Model.Provider == "" {
		reply.Advice = r.adviseOnce()
	}
	return reply, err
}

func (r Reader) consult(ctx context.Context, p store.Project, answerer answer.Answerer, client *llm.Client, q Question) (Answer, error) {
	// A first indexing is not the model's time, and is not to be broken off by its deadline.
	if err := answerer.Code.Refresh(ctx); err != nil {
		return Answer{}, err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, q.Timeout, fmt.Errorf("it took over %v", q.Timeout))
	defer cancel()
	given, err := companion.Companion{Model: client, Answerer: answerer, Knowledge: r.knowledge(ctx, p),
		Report: func(err error) { r.Store.Log.Report(eventlog.KeepingLedger, err) },
	}.Ask(ctx, companion.Question{Question: q.asked(r.Store.Privacy.Mask), Fresh: q.Fresh, MaxTokens: q.MaxTokens,
		Recent: describe(r.FileUse.recent(p.Root), answerer.Code.Tree.Holds)})
	reply := Answer{spent: given.Usage}
	if reply.take(given.Answer, ByModel); given.Repeated {
		reply.By = ByLedger
	}
	return reply, err
}
