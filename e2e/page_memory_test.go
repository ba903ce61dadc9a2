package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/chromedp/chromedp/kb"
	"github.com/tidwall/gjson"

	"github.com/remora/remora/internal/web/webtest"
)

// readsAs waits for the page to show, to the letter, what an agent was given.
func (p page) readsAs(given string) {
	p.Helper()
	p.until(`(document.querySelector(".verbatim pre")?.textContent ?? "") === ` + webtest.Quote(given))
}

func briefIsTheHooks(p page) {
	p.add("Money is kept as whole cents " + markup)
	p.add("--kind", "convention", "Write commit messages in English")
	p.write("shop/CLAUDE.md", "- Write commit messages in English\n")
	p.open("")
	given := p.begin("one")
	p.readsAs(given)
	p.shows("#host", "Claude Code", "Copilot CLI", "Kimi Code")
	p.lacks(".note", "commit messages") // the agent reads that by itself
	p.shows(".budget", fmt.Sprintf("%d,%03d of 4,500", len([]rune(given))/1000, len([]rune(given))%1000))
	p.counts("[data-item]", strings.Count(given, "\n- ["))
	p.shows(".part", "Latest work on this branch, checkout-retries", "idempotency key")

	p.pressOn("Money is kept", "p")
	p.shows(".part:first-of-type", "Pinned", markup)
	p.press("e!")
	p.save()
	p.shows(".note", markup+"!")
	p.eval(`new MutationObserver(() => window.wasBusy ||= document.body.ariaBusy).observe(document.body, {attributes: true})`)
	p.pressOn("staging port", "r")
	p.until("wasBusy")
	p.lacks(".note", "staging port")
	p.readsAs(p.begin("two"))
	p.press("u")
	p.shows(".note", "staging port")
	p.stored("staging port", "status", "active")
	p.pressOn("idempotency key", kb.Enter)
	p.shows(".turn[data-sought]:focus", "charges a card twice")

	for i := range 8 {
		p.writeNote(fmt.Sprint("pin", i, ".md"), fmt.Sprint("---\npinned: true\n---\nPin ", i, strings.Repeat(" long", 200)))
	}
	p.press("1")
	p.shows(".warning", "pinned notes are cut or left out")
	p.shows(".aside", "No room for:", "pinned notes")
}

func tasksAndConversations(p page) {
	p.open("work")
	p.shows(".branch", "checkout-retries", "charges a card twice", "优惠券")
	p.shows(".branch", "refund-rounding", "a cent short", "rounded each line", "merged", "refund.py", p.git("rev-parse", "--short=7", "refund-rounding"))
	p.choose("#branch", "refund-rounding")
	p.counts(".task", 1)
	p.reload()
	p.counts(".task", 1)

	p.press("j" + kb.Enter)
	p.shows("h1", "Refunds for orders with several lines")
	p.shows("details:not([open]) summary", "ran 3 commands", "1 failed")
	p.inSight(".failures .failed", failingCommand, failure)
	p.until("!" + find(".calls li", workingCommand) + ".checkVisibility()")
	p.click("summary", "1 failed")
	p.until(find(".calls li", workingCommand) + ".checkVisibility()")
	p.shows(".prose .title", "Refunds no longer round twice")
	p.shows(".prose td", "29.97")
	p.shows(".prose li pre", "make test")
	p.lacks(".prose", "```")

	p.press("d")
	p.shows("dialog", "3 turns", "a cent short")
	p.agree()
	p.shows("#view-conversations[aria-current]")
	p.counts(".hit", 4)
	p.shows(".hit", "Product images load slowly")
}

func (p page) propose(id, rule, quote string) {
	turn := gjson.Get(p.remora("search", "--json", "--in", "history", quote), `hits.#(role=="user").id`).Str
	p.writeNote(id+".md", fmt.Sprintf("---\nid: %s\nkind: convention\nstatus: review\nby: model\nquote: %s\nsaid_in: %s\n---\n%s\n", id, quote, turn, rule))
}

func rulesAndProposals(p page) {
	p.propose("proposal", "Make every retry of a payment idempotent", "Make the retry safe")
	p.propose("rejected", "Keep product images light", "make them lighter")
	old := p.add("--kind", "preference", "Indent with tabs")
	p.add("--kind", "preference", "--supersedes", old, "Indent with two spaces")
	p.talk("buried", "main", time.Hour).asks(strings.Repeat("The listing still looks a little off to me. ", 8) + "\nRemember: never commit the build folder").answers("Noted.").store()
	p.importTalks()
	p.open("rules")
	p.shows(".standing blockquote", "never commit the build folder")
	p.shows(".standing .note", "pnpm", "said 2 times", "in your words")
	p.counts(".standing blockquote a", 3)
	p.shows(".standing .note", "two spaces", "Replaced Indent with tabs")
	p.shows(".waiting .note", "idempotent", "worded by a model", "Make the retry safe.")

	p.pressOn("idempotent", "a")
	p.shows(".standing .note", "idempotent")
	p.pressOn("images light", "r")
	p.lacks(".waiting")
	if brief := p.begin("one"); !strings.Contains(brief, "payment idempotent") || strings.Contains(brief, "images light") {
		p.Fatalf("the brief is %s", brief)
	}
	p.click("#toasts button", "Undo")
	p.shows(".waiting", "images light")
	p.click("#show-superseded")
	p.click(".relation a", "two spaces")
	p.shows("h1", "Rule")
	p.click(".relation a", "tabs")
	p.shows(".note.superseded", "Replaced by Indent with two spaces")
	p.press("3")
	p.click(".standing blockquote a")
	p.shows(".turn[data-sought]", "pnpm")
}

func trapsAndRoutines(p page) {
	offer := func(session string) string {
		return p.hook(session, "PostToolUseFailure", map[string]any{"tool_name": "Bash", "tool_input": map[string]any{"command": failingCommand}, "error": "Exit code 1\n" + failure})
	}
	meet := func(session string) {
		p.talk(session, "main", time.Minute).asks("List the files of pull request twelve for "+session).fails(failingCommand, failure).runs(workingCommand, "a").answers("One file.").store()
		p.importTalks()
		p.remora("index")
	}
	if !strings.Contains(offer("one"), workingCommand) {
		p.Fatal("the fix was not offered")
	}
	meet("one")
	p.open("insights")
	p.shows(".effect", "Traps1", "Fixes offered1then 1 worked, 0 failed", "Routines2")
	p.press("8")
	p.shows(".event", "offered", failingCommand, failure)
	p.press("5")
	p.shows(".trap", failingCommand, failure, workingCommand, "met in 3 sessions", "offered 1 time", "then worked 1 time")
	p.shows(".routine", "make test", "worked in 3 sessions")

	p.pressOn(failure, "r")
	p.lacks(".trap")
	p.pressOn("pnpm build", "r")
	p.lacks(".routine", "pnpm build")
	meet("two") // finding it again does not bring it back
	p.check(os.RemoveAll(filepath.Join(p.home, ".remora/cache/work")))
	p.remora("index")
	if told := offer("three") + p.begin("three"); strings.Contains(told, failure) || strings.Contains(told, "pnpm build") || !strings.Contains(told, "make test") {
		p.Fatalf("the agent was told %s", told)
	}
	p.press("u")
	p.shows(".routine", "pnpm build")
	p.click("#show-dismissed")
	p.pressOn(failure, "a")
	p.lacks(".trap")
	if !strings.Contains(offer("four"), workingCommand) {
		p.Fatal("the restored fix was not offered")
	}
}

func tendProjects(p page) {
	p.open("projects")
	p.add("--project", "scratch", "The sketch uses a canvas")
	p.add("--project", "prototype", "The prototype is in Elm")
	p.pressOn("shop", "p")
	p.shows(".project", "shop", "paused", "5 conversations")
	p.shows("#project", "scratch") // with no reload
	if told := p.begin("one"); told != "" {
		p.Fatalf("a paused project told %s", told)
	}
	p.press("1")
	p.shows(".paused")
	p.press("0")
	p.pressOn("shop", "p")
	p.lacks(".badge", "paused")

	p.pressOn("scratch", "m")
	p.choose("dialog select", "shop")
	p.agree()
	p.stored("canvas", "status", "active")
	p.pressOn("prototype", "d")
	p.shows("dialog", "prototype", "1 note")
	p.agree()
	p.counts(".project", 1)

	// A tab that is left open on a project which has gone writes nowhere.
	p.add("--project", "spike", "The spike is thrown away")
	p.open("notes?project=spike")
	p.press("nMeant for the spike")
	p.remora("projects", "merge", "spike", "shop")
	p.save()
	p.shows("dialog .warning", "merged or deleted")
	p.stored("Meant for", "id", "")
	p.press(kb.Escape + kb.Escape)

	p.run("git", "init", "-q", "../blog")
	p.dir = filepath.Join(p.home, "blog")
	p.url, _ = p.listen("serve", "--listen", "127.0.0.1:0")
	p.open("")
	p.shows(".empty", "Nothing to tell yet")
	p.press("nPosts are in Markdown")
	p.shows("dialog h2", "New note in blog")
	p.save()
	p.shows(".note", "Posts")
	p.stored("Posts", "status", "active")
}

func recallIsTheHooks(p page) {
	p.add("The orders database is PostgreSQL 16 " + markup)
	p.add("--pin", "Invoices are numbered by the ledger service")
	p.open("recall")
	for i, c := range []struct{ prompt, selector, shown string }{
		{"which database holds the orders?", ".injected .hit", "shares “database”, “orders”"},
		{"how are invoices numbered by the ledger service?", ".rejected .hit", "already shown"},
		{"为什么切换标签页会清空优惠券？", ".why", "“切换标签页"},
		{"Forget that the orders database is PostgreSQL 16", ".effect", "Would retire"},
		{"The staging port is 6432 now", ".effect", "Would replace the staging port is 5433"},
	} {
		before := p.remora("view", "--all", "--json") + p.remora("log", "--all", "--json")
		p.fill("#prompt", c.prompt)
		p.until(`document.querySelector("#recalled").dataset.prompt === ` + webtest.Quote(c.prompt))
		p.until(find(c.selector) + `.textContent.toLowerCase().includes(` + webtest.Quote(strings.ToLower(c.shown)) + `)`)
		if p.remora("view", "--all", "--json")+p.remora("log", "--all", "--json") != before {
			p.Fatalf("trying %q changed the store", c.prompt)
		}
		session := fmt.Sprint("s", i)
		p.begin(session)
		p.readsAs(p.prompt(session, c.prompt))
		p.hook(session, "SessionEnd", map[string]any{})
		p.remora("index")
	}
	p.lacks(".injected", "5433")
	p.reload()
	p.until(`document.querySelector("#prompt").value.includes("6432")`)
}

func activityLeadsSomewhere(p page) {
	p.write("vault/zoo.md", "# Zoo\n\n## Walrus feeding\nThe walrus is fed clams at noon.\n")
	p.remora("ingest", "--dir", "../vault")
	p.prompt("live", "When is the walrus fed its clams?")
	p.write("vault/zoo.md", "# Zoo\n\n## Walrus feeding\nThe walrus is fed clams at dawn.\n")
	p.begin("wordless")
	p.open("activity")
	p.shows(".event summary", "A brief of")
	p.lacks(`a[href*="wordless"]`)
	p.click(".event a", "at dawn")
	p.shows("h1", "Walrus feeding")
	p.press("8")
	p.click(`.event a[href*="session=live"]`)
	p.shows(".turn", "When is the walrus fed")

	// A conversation that runs past midnight counts towards both days.
	night := p.talk("night", "main", 0)
	year, month, day := time.Now().AddDate(0, 0, -20).Date()
	night.clock = time.Date(year, month, day, 0, 0, -50, 0, time.Local)
	night.asks("First, before midnight").answers("Still before midnight.").asks("Second, after it").answers("Done after midnight.").store()
	p.importTalks()
	p.press("9")
	p.shows(".charts")
	p.eval(`document.querySelectorAll(".charts svg")[1].focus()`)
	p.press(strings.Repeat(kb.ArrowLeft, 20))
	p.shows(".chart output", "4 turns")
	p.press(kb.ArrowLeft)
	p.shows(".chart output", "2 turns")
}
