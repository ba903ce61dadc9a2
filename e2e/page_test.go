package e2e

import (
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/tidwall/gjson"

	"github.com/remora/remora/internal/web/webtest"
)

// markup would show an element, and run a script, wherever it was not kept as text.
const markup = `<img src=x onerror="document.title='run'"><b id="planted">`

type page struct {
	*rig
	*webtest.Browser
	url string
}

func TestPage(t *testing.T) {
	_, err := exec.LookPath("chromium")
	need(t, err == nil, "chromium on PATH")
	browser, err := webtest.Start(scratch(t))
	if err != nil {
		t.Fatal(err)
	}
	defer browser.Close()
	for name, test := range map[string]func(page){
		"notes": tendNotesByKeyboard, "stale": staleEditIsRefused, "search": searchAndRead, "review": reviewQueue,
		"recall": recallLogAndCharts, "settings": languageThemeAndWidth,
	} {
		t.Run(name, func(t *testing.T) {
			p := page{rig: newMachine(t), Browser: browser}
			p.url, _ = p.listen("serve", "--listen", "127.0.0.1:0")
			test(p)
			p.check(p.Until(`!document.querySelector("#planted, main img") && document.title !== "run"`))
			p.check(p.Until(`performance.getEntriesByType("resource").every(({name}) => name.startsWith(location.origin))`))
			p.check(p.Do(chromedp.Navigate("about:blank")))
		})
	}
	for _, fault := range browser.Faults() {
		if !strings.Contains(fault, "status of 409") {
			t.Errorf("the page logged: %s", fault)
		}
	}
}

func (p page) open() {
	p.check(p.Do(chromedp.Navigate(p.url)))
	p.shows("h1", "")
}

func (p page) shows(selector, text string) {
	p.Helper()
	p.check(p.Shows(selector, text))
}

func (p page) lacks(selector string) {
	p.Helper()
	p.check(p.Until("!document.querySelector(" + webtest.Quote(selector) + ")"))
}

// press has each key carry its own text, as a keyboard's does, so that a shortcut types nothing.
func (p page) press(keys string, options ...chromedp.KeyOption) {
	for _, key := range keys {
		text := kb.Encode(key)[1].Text
		p.check(p.Do(chromedp.KeyEvent(string(key), append(options, func(event *input.DispatchKeyEventParams) {
			if event.Type == input.DispatchKeyEventTypeKeyDown {
				event.Text = text
			}
			if event.Type == input.DispatchKeyEventTypeChar {
				event.Type, event.Text, event.UnmodifiedText = input.DispatchKeyEventTypeKeyUp, "", ""
			}
		})...)))
	}
}

func (p page) click(selector string) {
	p.Helper()
	p.shows(selector, "")
	p.check(p.Do(chromedp.Click(chromedp.CSS(selector))))
}

func (p page) save() { p.press(kb.Enter, chromedp.KeyModifiers(kb.ModifierCtrl)) }

func (p page) add(args ...string) (id string) {
	return gjson.Get(p.remora(append([]string{"add", "--json"}, args...)...), "id").Str
}

// stored checks a value of the notes, as the command line gives it.
func (p page) stored(path, want string) {
	p.Helper()
	if got := gjson.Get(p.remora("view", "--json"), path).String(); got != want {
		p.Fatalf("%s is %q, not %q", path, got, want)
	}
}

func tendNotesByKeyboard(p page) {
	p.open()
	p.shows(".empty", "No notes yet")
	p.press("n")
	p.press("订单 " + markup)
	p.save()
	p.shows(".note", "订单 "+markup)
	p.press("jp")
	p.shows(`.note [aria-pressed="true"]`, "")
	p.press("e!")
	p.save()
	p.shows(".note", markup+"!")
	p.stored("notes.#(pinned==true).text", "订单 "+markup+"!")
	p.press("d\t" + kb.Enter)
	p.shows(".empty", "No notes yet")
	p.stored("notes.#", "0")

	old := p.add("The port is 5433")
	p.add("The port is 6432", "--supersedes", old)
	p.click("#show-superseded")
	p.shows(".note.superseded", "5433")
	p.press("ja")
	p.lacks(".note")
	p.stored("notes.#(id=="+old+").status", "active")
}

func staleEditIsRefused(p page) {
	id := p.add("Deploys are on Monday")
	p.open()
	p.press("je, mostly")
	p.remora("edit", id, "--content", "Deploys are on Friday")
	p.save()
	p.shows("dialog blockquote", "Friday")
	p.stored("notes.0.text", "Deploys are on Friday")
	p.save()
	p.lacks("dialog")
	p.stored("notes.0.text", "Deploys are on Monday, mostly")
}

func searchAndRead(p page) {
	var transcript strings.Builder
	for i := range 120 {
		text := fmt.Sprint("Filler number ", i)
		if i == 71 {
			text = "The walrus cache is shared " + markup
		}
		fmt.Fprintf(&transcript, `{"session":"<i>s</i>","id":"%d","role":%q,"text":%s}`+"\n", i, []string{"user", "assistant"}[i%2], webtest.Quote(text))
	}
	p.write("talk.jsonl", transcript.String())
	p.write("vault/zoo.md", "# Zoo\nThe walrus is fed at noon.")
	p.write("shop/feed.py", "def feed_walrus(clams):\n    return '"+markup+"'\n")
	p.remora("import", "../talk.jsonl")
	p.remora("ingest", "--dir", "../vault")
	p.add("海象 walrus 的测试要串行运行")
	p.open()
	p.press("/")
	p.check(p.Until(`performance.getEntriesByType("resource").some(({name}) => name.includes("api/words"))`))
	p.press("walr")
	for _, hit := range []string{".note-hit", ".turn-hit", ".document-hit", "#code"} {
		p.shows(hit+" mark", "walrus")
	}
	p.click(".turn-hit:has(mark)")
	p.shows(".turn[data-sought]:focus", markup)
	p.click(`a[rel="next"]`)
	p.shows(".turn", "number 119")
	p.press("/串行")
	p.shows(".note-hit mark", "串行")
	p.press(kb.Escape + "2")
	p.shows(".hit", "120 turns")
}

func reviewQueue(p page) {
	p.remora("config", "set", "privacy.words", "salary")
	p.remora("config", "set", "privacy.on_match", "review")
	p.add("The salary sheet is in the wiki")
	p.add("The staging port is 5433")
	newer := p.add("The staging port is 6432")
	p.open()
	p.press("3")
	p.click(`[data-concern="conflict"] #note-` + newer + " .button")
	p.lacks(`[data-concern="conflict"]`)
	p.stored("notes.#.text", `["The staging port is 6432"]`)
	p.click(`[data-concern="held"] [data-key="a"]`)
	p.shows(".empty", "Nothing to review")
	p.stored("notes.#", "2")
}

func recallLogAndCharts(p page) {
	p.add("The orders database is PostgreSQL 16 " + markup)
	hook := exec.Command(p.program, "hook", "claude")
	hook.Dir, hook.Env = p.dir, p.env
	hook.Stdin = strings.NewReader(`{"session_id":"s1","hook_event_name":"UserPromptSubmit","prompt":"which database holds the orders?"}`)
	p.check(hook.Run())
	p.open()
	p.press("4")
	p.click("#prompt")
	p.press("which database holds the orders?")
	p.shows(".injected .why", "shares")
	p.shows("pre.card", "[MEMORY]")
	p.press(kb.Escape + "5")
	p.shows(".event:has(.good)", "PostgreSQL 16")
	p.press("6")
	p.shows(".tiles", "Recalls1")
	p.check(p.Until(`document.querySelectorAll(".charts svg").length >= 4`))
}

func languageThemeAndWidth(p page) {
	p.add("--tag", "long", strings.Repeat("unbroken", 40))
	p.open()
	const background = "getComputedStyle(document.documentElement).backgroundColor"
	light, err := webtest.Get(p.Browser, chromedp.Evaluate[string](background))
	p.check(err)
	p.click("#theme")
	p.click("#language")
	p.shows("h1", "笔记")
	p.check(p.Until(background + " !== " + webtest.Quote(light)))
	p.check(p.Do(chromedp.EmulateViewport(360, 640)))
	for key, title := range []string{"笔记", "对话", "审核", "召回", "动态", "统计"} {
		p.press(fmt.Sprint(key + 1))
		p.shows("h1", title)
		p.check(p.Until("document.documentElement.scrollWidth <= innerWidth"))
	}
	p.check(p.Do(chromedp.ResetViewport()))
}
