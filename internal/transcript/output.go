package transcript

import (
	"slices"
	"strings"
	"unicode"

	"github.com/remora/remora/internal/text/analyze"
	"github.com/remora/remora/internal/text/block"
	"github.com/remora/remora/internal/text/lazy"
	"github.com/remora/remora/internal/text/redact"
)

var (
	escapes = lazy.Regexp(`\x1b\[[0-9;?]*[A-Za-z]`)
	// framing matches what hosts put round a command's output.
	framing     = lazy.Regexp(`(?i)^(exit code:? -?\d+|process exited with code -?\d+|\(?command exited with code -?\d+\)?|chunk id: .*|wall time: .*|original token count: .*|process group pgid: .*|output:( \(empty\))?|(</?(untrusted|hook)_context>)+)$`)
	commitLine  = lazy.Regexp(`(?m)\[[^\]\n]+ ([0-9a-f]{7,40})\] `)
	pullRequest = lazy.Regexp(`https://[^\s"']+/(pull|merge_requests|pull-requests)/\d+`)
)

// TellingLines picks from a failure's output the few redacted lines that say what went wrong: the first complaints, or else the last lines.
func TellingLines(output string) string {
	const endBytes, mostLines, lineBytes = 16 << 10, 5, 240
	if len(output) > 2*endBytes {
		_, tail, _ := strings.Cut(output[len(output)-endBytes:], "\n")
		output = analyze.Clip(output, endBytes) + "\n" + tail
	}
	output = strings.NewReplacer("<tool_use_error>", "", "</tool_use_error>", "", "\r", "\n").Replace(block.Strip(output))
	if strings.Contains(output, "\x1b") {
		output = escapes().ReplaceAllString(output, "")
	}
	var all, telling []string
	for line := range strings.Lines(redact.Text(strings.ToValidUTF8(output, ""))) {
		line = analyze.Clip(strings.TrimPrefix(strings.Join(strings.Fields(line), " "), "Output: "), lineBytes)
		if !strings.ContainsFunc(line, unicode.IsLetter) || framing().MatchString(line) {
			continue
		}
		all = append(all, line)
		if len(telling) < mostLines && !slices.Contains(telling, line) && complains(line, spaced(line)) {
			telling = append(telling, line)
		}
	}
	if len(all) <= mostLines || len(telling) == 0 {
		return strings.Join(all[max(0, len(all)-mostLines):], "\n")
	}
	return strings.Join(telling, "\n")
}

// ComplaintsIn is TellingLines for the output of a command that may have worked. It is empty unless that begins or ends in a complaint.
func ComplaintsIn(output string) string {
	const endBytes = 600 // most commands work, and their hooks must be quick
	if !IsComplaint(analyze.Clip(output, endBytes)) && (len(output) <= endBytes || !IsComplaint(output[len(output)-endBytes:])) {
		return ""
	}
	return TellingLines(output)
}

// madeBy finds the commit or pull request that a command's output names.
func madeBy(command, output string) string {
	output = analyze.Clip(output, 64<<10)
	if strings.Contains(command, "pr create") || strings.Contains(command, "mr create") {
		if address := pullRequest().FindString(output); address != "" {
			return strings.Clone(address)
		}
	}
	if strings.Contains(command, "commit") {
		if found := commitLine().FindAllStringSubmatch(output, -1); found != nil {
			return strings.Clone(found[len(found)-1][1])
		}
	}
	return ""
}
