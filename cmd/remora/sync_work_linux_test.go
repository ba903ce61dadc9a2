package main

import (
	"encoding/binary"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/remora/remora/internal/system/disk"
)

// watch runs a command. It names the files of a folder that the kernel saw opened meanwhile, and counts how often the folder was listed.
func (u *user) watch(dir string, args ...string) (opened string, listings int) {
	watch, err := unix.InotifyInit1(unix.IN_NONBLOCK | unix.IN_CLOEXEC)
	u.check(err)
	defer unix.Close(watch)
	// The reads of one listing come as one event, since they are alike and the next listing opens the folder again.
	_, err = unix.InotifyAddWatch(watch, u.path(dir), unix.IN_OPEN|unix.IN_ACCESS)
	u.check(err)
	u.run(args...)
	names, events := map[string]bool{}, make([]byte, 1<<20)
	size, _ := unix.Read(watch, events) // it fails if there are none
	for events = events[:max(0, size)]; len(events) > 0; {
		mask, end := binary.NativeEndian.Uint32(events[4:]), unix.SizeofInotifyEvent+binary.NativeEndian.Uint32(events[unix.SizeofInotifyEvent-4:])
		if name := strings.TrimRight(string(events[unix.SizeofInotifyEvent:end]), "\x00"); name == "" && mask&unix.IN_ACCESS != 0 {
			listings++
		} else if name != "" && name[0] != '.' {
			names[name] = true
		}
		events = events[end:]
	}
	return strings.Join(slices.Sorted(maps.Keys(names)), " "), listings
}

const shopNotes = ".remora/projects/shop/notes"

// syncs checks which notes a sync reads, and how often it looks at the stamps of them all.
func (u *user) syncs(wantRead string, wantListings int, args ...string) {
	u.Helper()
	time.Sleep(2 * disk.Tick) // a file that has only just changed is read again
	if read, listings := u.watch(shopNotes, args...); read != wantRead || listings != wantListings {
		u.Errorf("the sync read %q in %d listings, and should read %q in %d", read, listings, wantRead, wantListings)
	}
}

func TestASyncReadsOnlyWhatHasChanged(t *testing.T) {
	t.Run("postgres", func(t *testing.T) {
		cluster := startPostgres(t)
		s := shared{t, cluster, "work", cluster.Address}
		s.sql("postgres", "CREATE DATABASE work")
		desk, laptop := s.machine(), s.machine()
		desk.add("The marmot is in charge")
		desk.run("sync")
		laptop.run("sync")
		laptop.add("The otter came from afar")
		desk.counts(desk.run("sync"), map[string]int{"Pulled 1 note": 1})

		// What arrives costs one more listing, by which it is indexed, and leaves nothing for the next sync.
		for _, u := range []*user{desk, laptop} {
			u.jot("crate001", "The crate is full")
			u.run("sync")
		}
		laptop.jot("crate001", "The crate is empty")
		laptop.run("sync")
		desk.syncs("crate001.md", 2, "sync")
		if read, _ := desk.watch(".remora/cache/index", "sync"); read != "" {
			t.Errorf("the sync after that opened %s", read)
		}
		desk.counts(desk.notes(), map[string]int{"crate is empty": 1, "crate is full": 0})

		s.name = "work2"
		s.sql("postgres", "CREATE DATABASE work2")
		syncFollowsChanges(s.machine(), s.dump, "sync")
	})
	t.Run("supermemory", func(t *testing.T) {
		u, _, remote := withSupermemory(t)
		syncFollowsChanges(u, remote, "sync", "--project", "shop", "--sm-container", "ada")
	})
}

func syncFollowsChanges(u *user, remote func() string, sync ...string) {
	reads := func(want string) {
		u.Helper()
		u.syncs(want, 1, sync...)
	}
	for i := range 5 {
		u.jot(fmt.Sprint("n", i), fmt.Sprint("The heron has crate ", i))
	}
	reads("n0.md n1.md n2.md n3.md n4.md")
	reads("")
	if read, _ := u.watch(".remora/cache/index", sync...); read != "" {
		u.Errorf("an idle sync opened %s", read)
	}

	// An edit in place that keeps the file's size and time.
	path := u.path(shopNotes + "/n3.md")
	info, err := os.Stat(path)
	u.check(err)
	content, err := os.ReadFile(path)
	u.check(err)
	u.check(os.WriteFile(path, []byte(strings.Replace(string(content), "crate 3", "crate 9", 1)), disk.FileMode))
	u.check(os.Chtimes(path, info.ModTime(), info.ModTime()))
	reads("n3.md")
	u.counts(remote(), map[string]int{"crate 9": 1, "crate 3": 0})

	caches, _ := filepath.Glob(u.path(".remora/cache/sync/*/*"))
	for _, cache := range caches {
		u.check(os.WriteFile(cache, []byte(strings.Repeat("damaged ", 9)), disk.FileMode))
	}
	reads("n0.md n1.md n2.md n3.md n4.md")
	reads("")

	u.run("config", "set", "privacy.on_match", "redact")
	u.run("config", "set", "privacy.words", "heron")
	u.run(sync...)
	u.counts(remote(), map[string]int{"heron": 0, "crate": 5})

	u.check(os.Remove(u.path(shopNotes + "/n4.md")))
	u.run(sync...)
	u.counts(remote(), map[string]int{"crate 4": 0, "crate": 4})
}
