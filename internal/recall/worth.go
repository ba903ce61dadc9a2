package recall

import (
	"cmp"
	"slices"
	"strings"

	"github.com/remora/remora/internal/recall/gate"
	"github.com/remora/remora/internal/text/analyze"
	"github.com/remora/remora/internal/text/reason"
	"github.com/remora/remora/internal/work"
)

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
