package redact

import "sync"

// A rule finds a secret at or after its anchor, which is at least three bytes
// long and matches in any letter case.
type rule struct {
	anchor string
	find   func(s string, anchor span) span
	key    uint32 // the anchor's first three bytes, folded
}

// A scanner tries a rule only where the text holds its anchor, so that most
// bytes cost one multiplication and one table look-up.
type scanner struct {
	gate  [1 << gateBits]bool
	rules []rule
}

const gateBits = 14

func slide(window uint32, c byte) uint32 { return (window<<8 | uint32(c|0x20)) & 0xffffff }

func slot(window uint32) uint32 { return window * 0x9e3779b1 >> (32 - gateBits) }

var sharedScanner = sync.OnceValue(func() *scanner {
	sc := new(scanner)
	add := func(find func(string, span) span, anchors ...string) {
		for _, a := range anchors {
			key := slide(slide(slide(0, a[0]), a[1]), a[2])
			sc.gate[slot(key)] = true
			sc.rules = append(sc.rules, rule{a, find, key})
		}
	}
	for i := range formats {
		add(formats[i].find, formats[i].prefix)
	}
	add(findJWT, "eyJ")
	add(findPrivateKey, "-----BEGIN ")
	add(findURLPassword, "://")
	add(findBearer, "bearer ")
	add(findAuthorization, "authorization")
	add(findCookie, "cookie:")
	add(findUserFlag, " -u", " --user")
	add(findPasswordFlag, " -p", " -a ")
	add(findSQLPassword, "identified by ")
	add(findNamed, "pass", "pwd", "secret", "token", "key", "credential", "auth", "sig=", "signature")
	add(findChinese, "密码", "密碼", "口令", "密钥", "秘钥", "密鑰", "私钥", "令牌", "授权码")
	return sc
})

func hideSecrets(s string) string {
	sc := sharedScanner()
	out := rewriter{src: s}
	for i := 0; ; {
		at, key := sc.next(s, i)
		if at < 0 {
			return out.result()
		}
		if found := sc.match(s, at, key); found.end > found.start {
			out.replace(found, Secret)
		}
		i = max(at+1, out.done)
	}
}

// next returns the first place from i on where an anchor may begin, or -1.
func (sc *scanner) next(s string, i int) (at int, key uint32) {
	for ; i < len(s); i++ {
		if key = slide(key, s[i]); sc.gate[slot(key)] && key > 0xffff {
			return i - 2, key
		}
	}
	return -1, 0
}

func (sc *scanner) match(s string, at int, key uint32) span {
	for i := range sc.rules {
		if r := &sc.rules[i]; r.key == key && hasPrefixFold(s[at:], r.anchor) {
			if found := r.find(s, span{at, at + len(r.anchor)}); found.end > found.start {
				return found
			}
		}
	}
	return span{}
}
