// Package intent works out what kind of answer a question wants, and which symbol or file it is about.
//
// Structure comes first: a question can only ask for callers if it names something that the repository defines.
// Among the kinds that are possible, words that name a relation and likeness of meaning to examples decide.
package intent

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/remora/remora/internal/code/codebase"
	"github.com/remora/remora/internal/code/outline"
	"github.com/remora/remora/internal/code/source"
	"github.com/remora/remora/internal/text/analyze"
	"github.com/remora/remora/internal/text/lazy"
)

// Kind is a sort of question.
type Kind string

// The kinds.
const (
	Where      Kind = "where"
	Value      Kind = "value"
	How        Kind = "how"
	HowTo      Kind = "howto"
	Callers    Kind = "callers"
	Implements Kind = "implements"
	Outline    Kind = "outline"
	Map        Kind = "map"
	Changes    Kind = "changes"
)

// Kinds names them all.
const Kinds = "where, value, how, howto, callers, implements, outline, map, changes"

// ParseKind reads a kind's name. An empty one leaves the kind to be worked out.
func ParseKind(name string) (Kind, error) {
	if name = strings.ToLower(strings.TrimSpace(name)); name != "" && !slices.Contains(strings.Split(Kinds, ", "), name) {
		return "", fmt.Errorf("there is no kind of question %q; choose from %s", name, Kinds)
	}
	return Kind(name), nil
}

// Question is what was asked. Kind and Symbol are set if the asker gave them.
type Question struct {
	Text   string
	Kind   Kind
	Symbol string
}

// Intent is a question as it was understood.
type Intent struct {
	Kind Kind
	// Subjects are what it asks about. There are several if it does not tell namesakes apart.
	Subjects []source.Definition
	// Places are the files, or the folders with a final slash, that the first path in it may mean.
	Places []string
	// Undefined are the names that it asks about if the repository defines none, each with any qualifier.
	Undefined []string
	// Direct asks to leave out what is related only through something else.
	Direct bool
	// Documented means that a document may answer, whatever the kind.
	Documented bool
}

// sign is what speaks for one kind.
type sign struct {
	kind Kind
	// plain names the relation, loose may, and against shows that something else is asked. They match a question's frame.
	plain, loose, against *regexp.Regexp
	// crowding is what each word costs that is about neither the relation nor the subject. A list needs no such words.
	crowding float64
}

var signs = sync.OnceValue(func() []sign {
	words := func(english, chinese string) *regexp.Regexp {
		return regexp.MustCompile(`\b(?:` + english + `)\b|` + chinese)
	}
	const manner, mannerZh = `how (?:do|does|is|are|can|should|to)|why|what happens`, `怎么|如何|怎样|为什么`
	// To speak of changing a symbol is to ask what depends on it.
	const editing = `(?:if|before|(?:i|we)(?:'\w+| am| are| want| plan| need| would)|safe|can (?:i|we))\b[^?]{0,40}\b(?:chang|renam|remov|delet|modif|refactor|deprecat|argument|param)\w*`
	return []sign{
		{Callers, words(editing+`|X (?:\w+ ){0,3}(?:used|called|invoked|referenced)\W*(?:$|[?.;])|(?:every|all|each)(?: \w+)? (?:calls?|uses?)|callers?|consumers of|unused|dead|call.?sites?|usages?|users of|references?|dependents?|(?:what|would|will|could|might|anything)(?: \w+)? breaks?|where (?:do|does) (?:\w+ ){1,2}(?:call|use) \w+\W*$|affect\w*|impact\w*|(?:who|wh\w+(?: \w+){0,3}) (?:calls?|invokes?|uses?|depends? on) (?:the )?(?:[\w-]+ )?(?:X|it|this)`, `调用[方者点处]|(?:谁|哪些|哪里|哪儿).{0,8}(?:调用|在调|调了|用到|用了|使用|引用|依赖)|影响|波及|X.{0,12}(?:参数|签名|改名|删).{0,12}(?:哪|什么)|(?:修改|改了?|删[掉除]|重命名) *X`),
			words(`call(?:s|ed|ing)?|invo\w+|use[sd]?|using|refer\w*|depend\w*|rel(?:y|ies)|chang\w+|renam\w+|remov\w+|delet\w+|signature|param\w*|updat\w+`, `调用|引用|用到|使用|依赖|修改|删除|签名|参数`),
			words(manner+`|(?:does|do) (?:the )?X(?: \w+)? (?:call|use|invoke|depend)|(?:if|when) (?:i|we|you) (?:call|use|pass)|(?:what|which) (?:error|exception|value)`, mannerZh+`|X *(?:调用|使用|用到)了`), 0.2},
		{Implements, words(`implement[eo]rs?|implementations|sub.?(?:class|type|interface|trait)\w*|inherit\w*|deriv\w+ (?:from|class\w*|types?)|descend\w+|satisf\w+|conform\w*|child(?:ren)?|impls?|overrid(?:es|den)|(?:classes|types) based on|(?:implement(?:s|ing)?|extend(?:s|ing)?|embeds?) (?:\w+ ){0,2}X`, `子类|继承|派生|实现类|实现了|(?:哪些|所有|几个|几种)实现`),
			words(`implement\w*|extend\w*|concrete|direct\w*|base|built on|kinds|variants`, `实现|扩展|直接`), words(manner+`|where is X implemented|where does`, mannerZh), 0.25},
		{Outline, words(`overview|outline|rundown|recap|summar\w+|contents?|contains?|structure|tour|what.{0,4} in(?:side)?|(?:methods|members|fields|api) (?:of|on|does)`, `概[览述括要]|大纲|结构|总结|介绍|(?:有|定义了|包含)(?:什么|哪些)`),
			words(`what|list|defin\w+|declar\w+|export\w*|provid\w+|describe|explain|purpose|responsib\w+|main|public`, `什么|哪些|作用|内容|主要`), words(`where|defaults?`, `哪里|默认`), 0.3},
		{Map, words(`architectur\w+|overview|layout|organi[sz]\w+|structured?|laid out|big picture|high.level|tour|map of|main (?:parts|components|modules|packages)`, `架构|概[览述]|结构|组织|整体|总体`),
			words(`what (?:is|does) th\w+ (?:repo\w*|project|codebase)|about|overall`, `这个(?:项目|仓库)|模块`), nil, 0.9},
		{Changes, words(`(?:last|latest|recent|previous|which|what)(?: \w+)? commits?|(?:what|who)(?: \w+)? (?:changed|modified|touched|wrote|added|introduced)|(?:why|when) (?:was|were|did)|recent(?:ly)? \w*chang\w+|changed (?:recently|lately|since|last)|git (?:log|blame|history)|(?:change|commit) history|history of (?:the )?[XF]|uncommitted`,
			`(?:最近|上次|上一次|最后一次|最新).{0,8}(?:提交|改|变)|改了什么|谁改|(?:提交|修改|变更)(?:历史|记录)|为什么.{0,12}(?:改|删)`), nil, nil, 0.05},
		{HowTo, words(`how (?:do|can|should|would|must) (?:i|we|you|one)|how to|(?:should|must) (?:i|we)|(?:i|we) (?:need|have) to (?:run|follow|install)|do (?:i|we) (?:need|run|install)|steps (?:to|for)|(?:recommended|best|right|proper|preferred) way|what command|which command|contribut\w+`, `我.{0,3}(?:怎么|如何|怎样)|^(?:怎么|如何|怎样)|(?:应该|该|要)(?:怎么|如何)|步骤|推荐|什么命令`),
			words(`my|install\w*|locally|releases?|pull request|pr|lint\w*|ci|docs|documentation|supported|toolchain`, `安装|本地|发布|文档|贡献`), words(`where (?:is|does|are)`, `在哪`), 0},
		{How, words(`how (?:do|does|is|are|did|can|\w+ works?)|trac\w+|walk|explain|flows?|what happens|life.?cycle|step by step|end to end|X (?:calls?|invokes?)`, `怎么|如何|怎样|流程|原理|过程|机制`), nil,
			words(`how \w+ (?:i|we|you|one)`, `我.{0,3}(?:怎么|如何)`), 0},
		{Value, words(`defaults?|maximum|minimum|at (?:most|least)|how (?:many|much|long|big|large|often|deep\w*)|what value`, `默认|多少|最[大多小少长]|上限`),
			words(`which|what`, `什么|哪个|哪些`), words(`where|`+manner, `哪里`), 0},
	}
})

// What each sort of evidence adds to a kind's score, and the score that beats Where.
const (
	plainWeight   = 2
	looseWeight   = 1
	againstWeight = 2.5
	meaningWeight = 8
	enough        = 0.5
	// listWeight is for a kind that needs a subject, and has one: it is the more specific reading.
	listWeight = 0.4
)

// Of understands a question.
func Of(v *codebase.View, q Question) Intent {
	r := read(v, q)
	intent := Intent{Kind: q.Kind, Places: r.paths, Direct: directly().MatchString(r.frame)}
	if intent.Kind == "" {
		intent.Kind, intent.Documented = r.kind()
	}
	intent.Subjects, intent.Undefined = r.subjects(intent.Kind)
	return intent
}

var directly = lazy.Regexp(`\b(?:direct(?:ly)?|immediate(?:ly)?)\b|直接`)

// kind also reports whether the question is near enough to HowTo for documents to be worth reading.
func (r *reading) kind() (best Kind, documented bool) {
	meaning := likeness(r.View, r.frame)
	best, most := Where, float64(enough)
	for _, s := range signs() {
		score := meaningWeight * meaning[s.kind]
		switch {
		case s.plain.MatchString(r.frame):
			score = plainWeight + max(score, -enough)
		case s.loose != nil && s.loose.MatchString(r.frame):
			score += looseWeight
		}
		if s.against != nil && s.against.MatchString(r.frame) {
			score -= againstWeight
		}
		if s.kind == HowTo {
			documented = score > -enough/2 && (meaning != nil || score > 0)
		}
		// A clear likeness of meaning has already taken the other words into account.
		const clearMargin = 0.1
		if score -= s.crowding * r.crowd(s) * min(1, max(0, 1-meaning[s.kind]/clearMargin)); s.crowding > 0 && score > enough {
			score += listWeight
		}
		if score > most && r.allows(s.kind) {
			best, most = s.kind, score
		}
	}
	if best == Where && len(r.paths) > 0 && strings.Trim(r.frame, " ?？") == pathMark {
		best = Outline
	}
	return best, documented
}

// allows reports whether the question names what a kind needs.
func (r *reading) allows(kind Kind) bool {
	switch kind {
	case Callers:
		subjects, undefined := r.subjects(kind)
		return len(subjects) > 0 || len(undefined) > 0
	case Implements:
		subjects, undefined := r.subjects(kind)
		return len(subjects) > 0 && subjects[0].Kind != outline.Value || len(undefined) > 0
	case Outline:
		subjects, _ := r.subjects(kind)
		return len(r.paths) > 0 && len(subjects) == 0 && !strings.Contains(r.frame, symbolMark) || len(subjects) > 0 && subjects[0].Kind == outline.Type && signOf(kind).plain.MatchString(r.frame)
	case Map:
		return len(r.paths) == 0 && !strings.Contains(r.frame, symbolMark)
	}
	return true
}

func signOf(kind Kind) sign {
	return signs()[max(0, slices.IndexFunc(signs(), func(s sign) bool { return s.kind == kind }))]
}

// general are the terms that any question about code may have, whatever it is about.
var general = analyze.Set(`code codebas repo repositori project librari packag modul crate folder directori file sourc function method class type
struct interfac trait symbol thing place spot line list show find give tell get everi everywher want need know like look see make add go pleas anyth anywher still outsid besid test plan touch quick helper name defin declar x f`)

// crowd counts the words that a sign does not explain, in the sentences where it shows. The others only say why the question is asked.
func (r *reading) crowd(s sign) (count float64) {
	sentences := slices.DeleteFunc(analyze.Sentences(r.frame), func(sentence string) bool {
		return !s.plain.MatchString(sentence) && (s.loose == nil || !s.loose.MatchString(sentence))
	})
	rest := s.plain.ReplaceAllString(cmp.Or(strings.Join(sentences, " "), r.frame), " ")
	if s.loose != nil {
		rest = s.loose.ReplaceAllString(rest, " ")
	}
	for _, token := range analyze.Tokens(generalChinese().ReplaceAllString(rest, " ")) {
		switch {
		case token.Kind == analyze.Word && !general()[token.Term]:
			count++
		case token.Kind == analyze.Char && !token.Filler:
			count += 0.5
		}
	}
	return count
}

var generalChinese = lazy.Regexp(`代码|项目|仓库|模块|目录|文件|函数|方法|类型|接口|地方|列出|所有|如果|一下|什么|怎么样|怎样|[类里中有会做用]`)

// isFrameWord reports whether a word belongs to the asking, and so is no subject even if something has that name.
func isFrameWord(word string, kind Kind) bool {
	s, word := signOf(kind), strings.ToLower(word)
	return general()[cmp.Or(analyze.Stem(word), "x")] || s.plain.MatchString(word) || s.loose != nil && s.loose.MatchString(word)
}
