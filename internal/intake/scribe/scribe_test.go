package scribe

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/statement"
	"github.com/remora/remora/internal/store/document"
	"github.com/remora/remora/internal/system/ident"
	"github.com/remora/remora/internal/system/state"
)

func TestExtract(t *testing.T) {
	var turns []memory.Turn
	for _, text := range []string{"u hi", "a Hello!", "u Remember: the boat is moored at pier 9", "a Noted.", "u 周五的会议改到几点？",
		"a Let me look.", "a 改到下午三点，在二楼会议室。", "u thanks", "a You're welcome"} {
		role := map[byte]memory.Role{'u': memory.User, 'a': memory.Assistant}[text[0]]
		turns = append(turns, memory.Turn{Role: role, Text: text[2:]})
	}
	got, _ := Extract(statement.Options{Auto: true})(t.Context(), turns)
	if len(got) != 2 || !strings.HasPrefix(got[0].Title, "Fact: ") || !strings.Contains(got[0].Text, "boat is moored at pier 9") ||
		got[1] != (Entry{"周五的会议改到几点？", "User: 周五的会议改到几点？ Assistant: 改到下午三点，在二楼会议室。"}) {
		t.Errorf("got %q", got)
	}
}

func TestParseEntries(t *testing.T) {
	two := []Entry{{"Fact: a", "b: c d"}, {"e", "f"}}
	for reply, want := range map[string][]Entry{
		"TITLE: Fact: a\nCONTENT: b: c\nd\n---\nTITLE: e\nCONTENT: f":                                           two,
		"Here:\n```\n1. **Title:** Fact: a\r\n**Content**:\nb: c d\n\n2. **TITLE：e**\nCONTENT：f\n```\n---\nBye": two,
		"CONTENT: alone": {{"alone", "alone"}},
		"None.":          nil,
	} {
		if got, err := parseEntries(reply); err != nil || !slices.Equal(got, want) {
			t.Errorf("%q: got %q, %v", reply, got, err)
		}
	}
	if _, err := parseEntries("Understood."); err == nil {
		t.Error("a reply with no entries was taken for NONE")
	}
}

// Whatever a model writes, each entry is one section of the daily file.
func FuzzReplyToDailyFile(f *testing.F) {
	f.Add("TITLE: a\nCONTENT: ```\nCONTENT: x\nTITLE: b\nCONTENT: # c\nTITLE: d\nCONTENT: ~~~\nTITLE: e\nCONTENT: f")
	f.Fuzz(func(t *testing.T, reply string) {
		entries, _ := parseEntries(reply)
		path := filepath.Join(t.TempDir(), "day.md")
		if err := os.WriteFile(path, []byte(markdown(Block{Entries: append(entries, Entry{"last", "word"})}, time.Now())), 0o600); err != nil {
			t.Fatal(err)
		}
		d, err := document.Read(path, document.Filter{Scrub: strings.Clone, Screen: func(s string) (string, bool) { return s, true }})
		if err == nil && !slices.ContainsFunc(d.Sections, func(s document.Section) bool { return s.Text() == "last\nword" }) {
			t.Errorf("the last entry was swallowed: %+v", d.Sections)
		}
	})
}

func TestACrashAroundTheAppendNeitherLosesNorDoubles(t *testing.T) {
	for _, appended := range []bool{false, true} {
		job := Job{Dir: t.TempDir(), State: state.Dir(t.TempDir()), Now: time.Now, Within: time.Hour}
		progress, text := progressOf(job.State, job.Dir), markdown(Block{Label: "a", Entries: []Entry{{"t", "x"}}}, time.Now())
		p := passage{Session: "s", Keys: []string{"k"}, File: filepath.Join(job.Dir, "day.md"), Size: len(text), Sum: ident.Derive(sumLength, text)}
		content := "## Scribe [00:00 UTC] other\n"
		if appended {
			content += text
		}
		if progress.intend(p) != nil || os.WriteFile(p.File, []byte(content+"the agent's own line, added since\n"), 0o600) != nil {
			t.Fatal("cannot set up")
		}
		_, err := job.Run(t.Context())
		if written, _ := progress.written("s"); err != nil || written["k"] != appended {
			t.Errorf("appended %t: got %v, %v", appended, written, err)
		}
	}
}
