// Package typed tells a person's own sentences from what they pasted into the same message.
package typed

import (
	"slices"
	"strings"

	"github.com/remora/remora/internal/text/analyze"
	"github.com/remora/remora/internal/text/lazy"
)

const (
	// longestParagraph is in bytes. Hardly anyone types more without a break.
	longestParagraph = 1200
	// A message that is longer than this is seldom all typed.
	longMessage = 1500
)

// Own returns the lines of a message that its sender wrote. Code, quotations, logs and documents are left out.
func Own(message string) string {
	const most = 32 << 10
	long := len(message) > longMessage
	if len(message) > most {
		_, tail, _ := strings.Cut(message[len(message)-most/8:], "\n")
		message = analyze.Clip(message, most) + "\n" + tail
	}
	lines := withoutEnclosed(strings.Split(strings.ReplaceAll(message, "\r\n", "\n"), "\n"))
	var own []string
	for i, line := range lines {
		trimmed := strings.TrimSpace(line)
		rest := lines[i+1:]
		switch {
		case opensDocument(trimmed) && (long || slices.ContainsFunc(rest, opensDocument)):
			return join(own, closingRemark(rest))
		case isOutput(line) || len(trimmed) > longestParagraph:
		case handsOver(trimmed) && len(rest) > 0:
			return join(append(own, trimmed), closingRemark(rest))
		default:
			own = append(own, trimmed)
		}
	}
	return join(own, "")
}

func join(lines []string, last string) string {
	return strings.TrimSpace(strings.Join(append(lines, last), "\n"))
}

// withoutEnclosed drops fenced code, triple quotes, and elements that open a line.
func withoutEnclosed(lines []string) (kept []string) {
	for i := 0; i < len(lines); i++ {
		before, closer := opener(lines[i])
		end := -1
		if closer != "" {
			if strings.Contains(strings.TrimSpace(lines[i][len(before):])[1:], closer) {
				end = 0
			} else if at := slices.IndexFunc(lines[i+1:], func(line string) bool { return strings.Contains(line, closer) }); at >= 0 {
				end = at + 1
			} else if closer == "```" {
				return append(kept, before)
			}
		}
		if end < 0 {
			kept = append(kept, lines[i])
			continue
		}
		i += end
		kept = append(kept, before+lines[i][strings.LastIndex(lines[i], closer)+len(closer):])
	}
	return kept
}

func opener(line string) (before, closer string) {
	for _, fence := range []string{"```", `"""`} {
		if before, _, found := strings.Cut(line, fence); found {
			return before, fence
		}
	}
	if name, isTag := strings.CutPrefix(strings.TrimSpace(line), "<"); isTag {
		if end := strings.IndexAny(name, " >"); end > 0 {
			return "", "</" + name[:end]
		}
	}
	return "", ""
}

func opensDocument(line string) bool {
	marks, title, _ := strings.Cut(strings.TrimSpace(line), " ")
	return title != "" && marks != "" && (strings.Trim(marks, "#") == "" || marks == "⏺" || marks == "●")
}

var (
	outputLine = lazy.Regexp(`^(\t| {4}|\s*([>|│$❯⎿{}\]]|@@|\+\+\+|at \S+ ?\(|File "|\[?\d{4}[-/]\d\d[-/]\d\d[T ]\d|\[?\d\d:\d\d:\d\d|\[?(ERROR|WARN|WARNING|INFO|DEBUG|FATAL|FAIL|PASS)\b|` +
		`(\w*Error|error|warning|fatal|note|hint|help|panic|npm \w+)(\[\w+\])?[:!]|[\w./-]+\.\w+:\d+|"[^"]+": |//|/\*))`)
	leadIn = lazy.Regexp(`(?i)(\b(says?|said|wrote|writes|replied|reads|review|feedback|comments?|output|error|logs?|message|email|response|ticket|issue|report|docs?|findings?|text|translate|summari[sz]e|prompt)\b|说|說|写道|回复|回覆|评论|意见|输出|輸出|报错|錯誤|日志|邮件|原文|翻译|总结).{0,30}[:：]$`)
)

func isOutput(line string) bool { return outputLine().MatchString(line) }

// handsOver knows a line such as "the reviewer says:", after which someone else speaks.
func handsOver(line string) bool {
	return (strings.HasSuffix(line, ":") || strings.HasSuffix(line, "：")) && leadIn().MatchString(line)
}

// closingRemark returns the short last line that the sender has set off below what they pasted, if any.
func closingRemark(pasted []string) string {
	const longest = 300
	text := strings.TrimSpace(strings.Join(pasted, "\n"))
	for _, gap := range []string{"\n\n\n", "\n---\n"} {
		if at := strings.LastIndex(text, gap); at > 0 {
			if last := strings.TrimSpace(text[at+len(gap):]); len(last) <= longest && !strings.Contains(last, "\n") && !isOutput(last) {
				return last
			}
		}
	}
	return ""
}
