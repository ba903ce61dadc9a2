package capture

import "strings"

// kindOf returns the kind of lasting knowledge that a statement's first clause holds, or "".
func kindOf(o opening) string {
	main := o.rest.firstClause()
	switch {
	case isPreference(main, o.rest):
		return Preference
	case isDecision(main, o.rest):
		return Decision
	case isHabit(main) && o.rest.substance() >= 2:
		return Convention
	case isTask(main), troubles.in(main):
		return ""
	case isRule(main) && o.rest.substance() >= 2:
		return Convention
	case isFact(main, o):
		return Fact
	case isCorrection(main, o):
		return Correction
	}
	return ""
}

const (
	lasting phrases = `|from now on|from here on|going forward|in future|in the future|in general|as a rule|henceforth|by convention|at all times|from today
|从现在起|从现在开始|从今以后|从今天起|今后|往后`
	prohibitions phrases = `|don't|do not|stop|quit|avoid|no more|别|不要|不用`
	adverbs      phrases = `|really|much|strongly|generally|usually|always|normally|personally|just|also|all|only|now|currently|already|actually|still|finally|officially|mostly|do|have|are|will|个人|一般|一直|通常|比较|更|还是|平时|都|现在|目前|已经`
	speakers     phrases = `|i|i'm|i've|i'd|我`
	teams        phrases = `|we|we're|we've|we'll|the team|our team|team|我们|咱们|团队`
	tastes       phrases = `|prefer|rather|would rather|would prefer|like|love|hate|dislike|don't like|can't stand|not a fan|a fan|tend to|never want|don't ever want
|喜欢|不喜欢|不太喜欢|习惯|不习惯|讨厌|偏好|倾向|偏向|不爱|受不了|最烦`
)

func isPreference(main, whole text) bool {
	if phrases(`|my preference|my style|我的习惯|我的偏好`).opens(main) {
		return true
	}
	if rest, ok := phrases(`|stop|quit`).cut(main); ok { // a habit of the agent's: "stop adding emojis"
		word, object := rest.firstWord()
		return strings.HasSuffix(word, "ing") && !phrases(`|the|it|that|on`).opens(object) && whole.substance() >= 2
	}
	after, ok := speakers.cut(main)
	if !ok || teams.opens(main) {
		return false
	}
	rest := adverbs.skip(after)
	if object, ok := tastes.cut(rest); ok {
		wish := phrases(`|i'd like|i'd love`).opens(main) // a polite order
		return !wish && !phrases(`|the|it|that|how|what|a|b`).opens(object) && object.substance() > 0
	}
	habitual := phrases(`|always|usually|generally|normally|only|一直|一般|通常|平时`).in(after.slice(0, len(after.plain)-len(rest.plain)))
	return habitual && phrases(`|use|work|want|write|run|develop|code|用|写`).opens(rest)
}

const (
	verdicts phrases = `|decided|decision:|settled on|agreed|chose|chosen|opted|standardi*|ruled out|final call|final decision|决定|敲定|定了|定下来|拍板|确定用|确定了|选定|选型|结论是|商量好|说好|达成一致`
	choices  phrases = `|go with|going with|went with|stick with|sticking with|staying on|staying with|picked|adopt*|dropp*|ditch*|switched|switching|moved|moving|migrated|migrating
|upgraded|replaced|deprecated|no longer|not going to|won't be|won't support|going to use|选了|选择|采用|改用|换成|迁到|不再|放弃`
)

func isDecision(main, whole text) bool {
	if whole.substance() < 2 || troubles.in(main) {
		return false
	}
	if start, end := verdicts.index(main); start >= 0 {
		return !isTask(main.slice(0, start)) || phrases(`|let's`).opens(main) && whole.from(end).substance() > 0
	}
	if rest, ok := (teams + `|let's`).cut(main); ok {
		object, chosen := choices.cut(adverbs.skip(rest))
		return chosen && !pronouns.opens(object) && (object.substance() >= 2 || object.hasValue())
	}
	if phrases(`|going with|sticking with`).opens(main) {
		return main.substance() >= 3
	}
	return !isTask(main) && main.hasValue() && phrases(`|就用|不再|迁到|迁移到|弃用|废弃|deprecated`).in(main) && !phrases(`|就用`).opens(main)
}

// isHabit reports whether a clause is an order that holds every time.
func isHabit(t text) bool {
	if rest, ok := phrases(`|always|never|don't ever|do not ever|you should always|you should never|you must always|you must never|永远|千万别|禁止|严禁`).cut(t); ok {
		verb, _ := rest.firstWord()
		isReport := strings.HasSuffix(verb, "ed") || strings.HasSuffix(verb, "s") && !strings.HasSuffix(verb, "ss")
		return !isReport && !phrases(`|mind|seen|heard|had|been|the|a|got|saw|knew|thought`).opens(rest)
	}
	if phrases(`|whenever you|every time you|any time you|anytime you|each time you`).opens(t) {
		return true
	}
	// 以后 means "from now on" where it opens a clause, and "after" behind a verb.
	return !troubles.in(t) && (lasting.in(t) || phrases(`|以后|你以后|我们以后|别再|不要再`).opens(t) || phrases(`|以后都|以后一律|以后统一`).in(t))
}

const (
	universals phrases = `|all|every|each|any|no|everything|所有|每个|每次|任何|凡是|全部`
	duties     phrases = `|must|should|need|needs|have to|has to|require*|go|goes|get|gets|use|uses|live|lives|belong*|follow*|start*|end|ends|are|is|要|必须|需要|都|得`
	norms      phrases = `|convention|conventions|rule is|policy is|team rule|house rule|rule:|policy:|convention:|are named|are prefixed|are suffixed|follow the|not allowed|forbidden|banned|mandatory|go in|go under|goes in|go through|goes through
|一律|统一|禁止|严禁|不准|不许|不允许|不得|必须|规范是|规范要求|规定|约定|惯例|只能|只允许|都要|都用|都放|都走`
)

// isRule reports whether a clause says how a whole class of things is done.
func isRule(t text) bool {
	if rest, ok := teams.cut(t); ok {
		if verb, ok := phrases(`|always|never|only|don't|do not|usually|generally|should always|should never|从不|从来不|不用|一直|一般|都`).cut(rest); ok {
			return !phrases(`|need|have|want|know|see|get|got|care|had|did|seem`).opens(verb) && !pronouns.closes(t)
		}
	}
	switch {
	case norms.in(t):
		return !phrases(`|统一|the user|you|用户`).opens(t) || phrases(`|统一用|统一使用`).opens(t)
	case scopes.in(t):
		return hasVerb(t) || t.hasValue()
	case universals.opens(t):
		return duties.in(t) && t.substance() >= 3 && !phrases(`|now|了`).closes(t)
	}
	// A bare noun speaks of a class: "migrations must be reversible", but "the button must be blue".
	generic := !(determiners + speakers + teams + `|you|my`).opens(t)
	return generic && phrases(`|must|is always|are always|is never|are never|always go*|always use*|should always|should never|never go*|need|require`).in(t) && t.substance() >= 3
}

const (
	// settings are the nouns of configuration, whose values last.
	settings phrases = `|port|version|limit*|timeout|ttl|max|maximum|min|minimum|default|prefix|region|timezone|retention|quota|url|endpoint|domain|host|hostname|bucket|sla|budget|threshold|primary key
|端口|版本|上限|下限|限流|限制|超时时间|超时是|有效期|过期时间|默认|前缀|时区|地址|域名|主键|阈值|最多|最大|最低|单位|格式|编码|包管理|主分支`
	// standing verbs tell how a thing is set up, not what it did.
	standing phrases = `|runs on|run on|runs at|run at|runs in|runs every|listens on|lives in|live in|lives at|lives under|live under|hosted|deployed|deploys|stored|kept|owned by|owns|maintained by|managed
|written in|built with|built on|pinned|targets|expire|expires|means|stands for|only supports|only support|only accepts|only allows|capped|located|served|generated|is at|is called|resets|rotate*
|部署在|跑在|运行在|放在|存在|存放|保留|负责|维护|表示|代表|对应|用的是|走的是|基于|只支持|每天|每周|每月|每晚`
	practices phrases = `|use|using|run|deploy|host|store|keep|target|support|pin|on|build|ship|release|manage|track|log|test|用|使用`
	estates   phrases = `|our|prod|production|staging|ci|the prod|the production|the staging|the project|我们|咱们|公司|线上|生产|测试环境|预发|项目`
)

func isFact(t text, o opening) bool {
	if phrases(`|when|was|were|had|did|got|的时候|了`).in(t) && !changes.in(t) || (speakers+`|you|你`).opens(t) && !teams.opens(t) {
		return false
	}
	if rest, ok := teams.cut(t); ok {
		if object, ok := practices.cut(adverbs.skip(rest)); ok {
			return !(pronouns + `|a|an|into|out`).opens(object) && object.substance() > 0
		}
	}
	if t.substance() < 3 && !estates.opens(t) || !hasVerb(t) && !standing.in(t) {
		return false
	}
	// One sign of permanence is chance; it takes two.
	signs := 0
	for _, sign := range [...]bool{o.rest.hasValue(), settings.in(t), standing.in(t), estates.opens(t), o.aside, o.corrects && contrasts.in(o.rest)} {
		if sign {
			signs++
		}
	}
	return signs >= 2
}

const contrasts phrases = `|not|instead of|rather than|不是|而不是|不要|别用`

func isCorrection(main text, o opening) bool {
	if o.repeat {
		return o.rest.substance() >= 2
	}
	return o.corrects && !phrases(`|i|you|我|你`).opens(main) && hasVerb(main) && main.hasValue() && o.rest.substance() >= 3 && contrasts.in(o.rest)
}

// hasVerb reports whether t looks like a clause rather than the name of a thing.
func hasVerb(t text) bool {
	if (links + teams + speakers + norms + standing + `|must|should|can|can't|cannot|won't|will|doesn't|don't|isn't|aren't|only|always|never|要|会|能|不|只`).in(t) {
		return true
	}
	// An unknown verb shows by its ending and the word after it: "the importer chokes on tabs".
	words := strings.Fields(t.plain)
	for i := 1; i+1 < len(words); i++ {
		if strings.HasSuffix(words[i], "s") && !strings.HasSuffix(words[i], "ss") && determiners.prefix(words[i-1]) == 0 && words[i] != "this" {
			return true
		}
	}
	return false
}
