package main

import (
	"fmt"
	"os"
	"os/exec"
)

func anEditThatArrivedFirstIsHeldByItsAuthor(s shared) {
	deleter, editor, third := s.machine(), s.machine(), s.machine()
	deleter.jot("client01", "The client is Bluebird, on port 1111")
	converge(deleter, editor, third)
	editor.run("edit", "client01", "--content", "The client is Bluebird, on port 3333")
	third.run("sync")
	deleter.run("delete", "client01")
	editor.counts(editor.run("sync")+editor.notes(), map[string]int{"was overtaken": 1, "review .*3333": 1})
	third.run("sync")
	deleter.counts(deleter.notes()+third.notes()+s.dump(), map[string]int{"Bluebird": 0})
}

func anEmptyMountErasesNothing(s shared) {
	desk, laptop := s.machine(), s.machine()
	for i := range 4 {
		desk.jot(fmt.Sprint("crate", i), fmt.Sprint("Crate ", i))
	}
	converge(desk, laptop)
	notes := laptop.path(".remora/projects/shop/notes")
	unmount := func() {
		laptop.check(os.Rename(notes, laptop.path("disk")))
		laptop.check(os.Mkdir(notes, 0o700))
	}
	unmount()
	desk.run("edit", "crate0", "--content", "Crate moved")
	laptop.fails("the files of 4 notes have gone", "sync")
	laptop.check(os.Remove(notes))
	laptop.check(os.Rename(laptop.path("disk"), notes))
	desk.counts(converge(laptop, desk), map[string]int{"active Crate": 4, "moved": 1})

	// Only the database remembers them now.
	unmount()
	laptop.check(os.RemoveAll(laptop.path(".remora/cache")))
	laptop.fails("have gone", "sync")
	laptop.run("delete", "--missing")
	desk.counts(converge(laptop, desk)+s.dump(), map[string]int{"Crate": 0})
}

func aChangedOriginSplitsNothing(s shared) {
	git := func(u *user, args ...string) {
		cmd := exec.Command("git", args...)
		cmd.Dir, cmd.Env = u.dir, u.env
		u.check(cmd.Run())
	}
	clone := func(origin, note string) *user {
		u := s.machine()
		u.run("config", "set", "projects.shop.paths", "")
		u.dir = u.path("repo")
		u.check(os.Mkdir(u.dir, 0o700))
		if git(u, "init", "-q"); origin != "" {
			git(u, "remote", "add", "origin", origin)
		}
		u.add(note)
		u.run("sync")
		return u
	}
	first := clone("", "Said before there was an origin")
	git(first, "remote", "add", "origin", "https://example.com/acme/old")
	stays := clone("https://example.com/acme/old", "Said under the old origin")
	converge(first, stays)
	git(first, "remote", "set-url", "origin", "https://example.com/acme/new")
	fresh := clone("https://example.com/acme/new", "Said under the new origin")
	first.counts(converge(first, stays, fresh), map[string]int{"active Said": 3})
	fresh.run("delete", fresh.json(`notes.#(text%"*old origin").id`, "view").Str)
	first.counts(converge(first, stays, fresh)+s.dump(), map[string]int{"old origin": 0})
}

func aRestorationTravels(s shared) {
	desk, laptop := s.machine(), s.machine()
	desk.write("talk.jsonl", `{"session":"s1","id":"1","role":"user","text":"Fix the gate. The marmot is in charge of keys."}`+"\n"+
		`{"session":"s2","id":"1","role":"user","text":"Feed the heron"}`)
	desk.run("import", "talk.jsonl")
	id := desk.add("The marmot is in charge of keys")
	both := func(marmots, herons int) {
		desk.Helper()
		desk.run("sync", "--history")
		laptop.run("sync", "--history")
		desk.run("sync")
		for _, held := range []string{desk.run("export"), laptop.run("export"), s.dump()} {
			desk.counts(held, map[string]int{"marmot": marmots, "heron": herons, "Fix the gate": 1})
		}
	}
	both(2, 1)
	desk.run("export", "--output", "backup.json")
	desk.run("delete", id, "--session", "s2")
	both(0, 0)
	desk.run("import", "--restore", "backup.json")
	both(2, 1)
}

// A sync lists the notes as it begins. These are edited in place later, while it waits for the changes that concern them.
func anEditDuringASyncIsKept(s shared) {
	desk, laptop := s.machine(), s.machine()
	desk.jot("edited01", "Deploys are on Monday")
	desk.jot("erased01", "The marmot is in charge")
	converge(desk, laptop)
	laptop.jot("edited01", "Deploys are on Friday")
	laptop.run("delete", "erased01")

	blocker, err := s.cluster.Connect(s.Context(), s.name)
	desk.check(err)
	defer blocker.Close(s.Context())
	_, err = blocker.Exec(s.Context(), "BEGIN; LOCK remora.item")
	desk.check(err)
	sync := desk.command("sync")
	desk.check(sync.Start())
	for waiting := false; !waiting; {
		desk.check(blocker.QueryRow(s.Context(), "SELECT count(*) > 0 FROM pg_locks WHERE NOT granted").Scan(&waiting))
	}
	for id, text := range map[string]string{"edited01": "Deploys are on Tuesday", "erased01": "The heron is in charge"} {
		desk.check(os.WriteFile(desk.path(".remora/projects/shop/notes/"+id+".md"), []byte("---\nid: "+id+"\n---\n"+text), 0o600))
	}
	_, err = blocker.Exec(s.Context(), "COMMIT")
	desk.check(err)
	desk.check(sync.Wait())
	desk.counts(desk.notes(), map[string]int{"edited01 active Deploys are on Friday": 1, "active Deploys are on Tuesday": 1, "review The heron": 1, "erased01": 0})
}
