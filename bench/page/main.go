// Page times the web page in headless Chromium, from a key to the drawn view, on a small store and a large one.
//
//	go run ./bench/page -turns 100000
package main

import (
	"flag"
	"fmt"
	"path/filepath"

	"github.com/chromedp/chromedp"

	"github.com/remora/remora/bench/internal/corpus"
	"github.com/remora/remora/bench/internal/rig"
	"github.com/remora/remora/internal/web/webtest"
)

func main() {
	turns := flag.Int("turns", 100_000, "turns in the large store")
	rig.Main(func(r *rig.Rig) {
		const small, rounds = 1000, 20
		browser := rig.Must(webtest.Start(r.Home))
		defer browser.Close()
		for _, size := range []int{small, *turns} {
			transcript := filepath.Join(r.Home, fmt.Sprint(size, ".jsonl"))
			rig.Check(corpus.Write(transcript, corpus.Generated(size)))
			r.Run("import", transcript, "--project", fmt.Sprint("p", size))
		}
		server := r.Listen("serve", "--listen", "127.0.0.1:0")
		defer server.Stop()
		rig.Check(browser.Do(chromedp.Navigate(server.URL)))
		rig.Check(browser.Shows("h1", ""))
		babble := corpus.NewBabble(2)
		for _, view := range []string{"search", "conversations", "conversation", "insights"} {
			visit := func(size int) rig.Case {
				return rig.Case{Name: fmt.Sprintf("%s, %d turns", view, size), Work: func(round int) {
					address := fmt.Sprintf("#%s?project=p%d&session=s%d&in=history&q=%s", view, size, round, babble.Text(3))
					rig.Must(webtest.Get(browser, chromedp.Evaluate[string](`document.querySelector("main").replaceChildren(); location.hash = `+webtest.Quote(address))))
					rig.Check(browser.Shows("main [data-item], main .tiles", ""))
				}}
			}
			rig.Compare(rounds, visit(small), visit(*turns))
		}
	})
}
