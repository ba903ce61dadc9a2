package recall

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/remora/remora/internal/rank"
	"github.com/remora/remora/internal/recall/gate"
	"github.com/remora/remora/internal/store"
	"github.com/remora/remora/internal/store/index"
	"github.com/remora/remora/internal/text/analyze"
	"github.com/remora/remora/internal/text/reason"
	"github.com/remora/remora/internal/work"
)

// Concluded is an exchange that a prompt's match leads to.
type Concluded struct {
	Conclusion store.Record
	Case       gate.Passage
}

// Conclusions returns where a prompt's likeliest matches lead, whether or not they pass the gate. Training learns from it.
func (r Recaller) Conclusions(ctx context.Context, p store.Project, prompt string, to Audience) ([]Concluded, error) {
	query := rank.Parse(prompt, r.Now())
	encoded := r.encode(query)
	return store.Read(ctx, r.Store, p, func(v *store.View) (found []Concluded, err error) {
		query.Meaning = encoded.In(v.Index())
		c := chooser{composer: r.compose(v, to), prompt: prompt, query: query}
		all, err := c.weigh(query)
		var offers []offer
		for _, w := range all {
			if record, err := v.Load(w.Item); err == nil && w.Shelf == index.Turns {
				offers = append(offers, offerOf(w, record))
			}
		}
		if err != nil {
			return nil, err
		}
		passages, err := c.passagesOf(offers, nil, len(offers))
		for _, p := range passages {
			if p.exchange.Conclusion != nil {
				found = append(found, Concluded{p.last(), c.caseOf(p, offers[0].chance)})
			}
		}
		return found, err
	})
}

// worthTelling returns the passages whose conclusions are likely to help, the likeliest first.
// For what a person stated, the gate's word stands.
func (c chooser) worthTelling(passages []passage) (kept []passage) {
	model := gate.ForPassages()
	for _, p := range passages {
		if p.worth = p.chance; p.exchange.Conclusion != nil && !isRemark(&p.exchange) {
			judged := c.caseOf(p, passages[0].chance)
			features := judged.Features()
			if p.worth = model.Chance(&features, model.Lean(gate.Words(judged.Conclusion))); p.worth < model.Threshold {
				c.reject(p.offer, reason.AddsLittle)
				continue
			}
		}
		kept = append(kept, p)
	}
	slices.SortStableFunc(kept, func(a, b passage) int { return cmp.Compare(b.worth, a.worth) })
	return kept
}

func (c chooser) caseOf(p passage, likeliest float64) gate.Passage {
	const longest = 4000
	relevance := func(text string) float64 { return c.query.Relevance(analyze.Clip(text, longest)) }
	x, conclusion := p.exchange, analyze.Clip(p.exchange.Conclusion.Text, longest)
	at := slices.IndexFunc(p.task.Exchanges, func(other *work.Exchange) bool { return other.Prompt == x.Prompt })
	judged := gate.Passage{
		Match: p.match, Chance: p.chance, Likeliest: likeliest, Conclusion: conclusion, InGoal: relevance(p.task.Goal().Text), InConclusion: relevance(conclusion),
		Repeated:  c.shareInPrompt(conclusion),
		Exchanges: len(p.task.Exchanges), Later: len(p.task.Exchanges) - 1 - at, Acted: x.Acted, Ending: p.task.Ending() == p.task.Exchanges[at],
	}
	if x.Prompt != nil {
		judged.Request, judged.InRequest, judged.ByPerson = analyze.Clip(x.Prompt.Text, longest), relevance(x.Prompt.Text), x.Prompt.Turn.ByPerson()
	}
	_, judged.InSentence = c.bestSentence(conclusion)
	return judged
}

// shareInPrompt returns how many of a text's longer words the prompt has, from 0 to 1.
func (c chooser) shareInPrompt(text string) float64 {
	const shortest, sample, searched = 6, 60, 8000
	prompt, held, all := analyze.Clip(c.prompt, searched), 0, 0
	for word := range strings.FieldsSeq(text) {
		if len(word) >= shortest && all < sample {
			if all++; strings.Contains(prompt, word) {
				held++
			}
		}
	}
	return float64(held) / float64(max(1, all))
}
