package main

import (
	"fmt"
	"math/rand"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/remora/remora/internal/share/postgres/postgrestest"
)

// shared is one database of a real server.
type shared struct {
	*testing.T
	cluster       *postgrestest.Cluster
	name, address string
}

func startPostgres(t *testing.T) *postgrestest.Cluster {
	bin := os.Getenv(postgrestest.Variable)
	if bin == "" && os.Getenv("CI") == "" {
		t.Skipf("set %s to the folder of PostgreSQL's programs", postgrestest.Variable)
	}
	cluster, err := postgrestest.Start(bin, "fsync=off")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { cluster.Close() })
	return cluster
}

func TestPostgres(t *testing.T) {
	cluster := startPostgres(t)
	for name, test := range map[string]func(shared){
		"travel": changesTravel, "history": historyIsAFurtherChoice, "clash": twoEditsKeepBoth, "broken": brokenConnectionsResume,
		"late": lateCommitsAreSeen, "away": serverAway, "roles": accessIsByRole, "search": searchOnTheServer,
		"idle": idleSyncIsConstant, "restored": restoredDatabase, "random": randomChangesConverge, "refused": refusedNotesStayInTheDatabase,
		"pooled": behindAPooler, "modes": otherQueryModes, "meanwhile": anEditDuringASyncIsKept,
		"overtaken": anEditThatArrivedFirstIsHeldByItsAuthor, "unmounted": anEmptyMountErasesNothing, "origins": aChangedOriginSplitsNothing, "undeleted": aRestorationTravels,
	} {
		t.Run(name, func(t *testing.T) {
			s := shared{t, cluster, name, cluster.Address}
			s.sql("postgres", "CREATE DATABASE "+name)
			test(s)
		})
	}
}

func (s shared) sql(database string, statements ...string) {
	s.Helper()
	if err := s.cluster.Exec(s.Context(), database, statements...); err != nil {
		s.Fatal(err)
	}
}

// dump returns all the text that the server holds.
func (s shared) dump() (text string) {
	conn, err := s.cluster.Connect(s.Context(), s.name)
	if err == nil {
		defer conn.Close(s.Context())
		err = conn.QueryRow(s.Context(), "SELECT coalesce(string_agg(body, ' '), '') FROM remora.item").Scan(&text)
	}
	if err != nil {
		s.Fatal(err)
	}
	return text
}

func (s shared) relayed() (shared, *postgrestest.Relay) {
	relay, err := s.cluster.Relay()
	if err != nil {
		s.Fatal(err)
	}
	s.Cleanup(func() { relay.Close() })
	s.address = relay.Addr().String()
	return s, relay
}

func (s shared) machine() *user {
	u := newUser(s.T)
	u.write(".remora/password", postgrestest.Password+"\n")
	u.write(".remora/config.json", fmt.Sprintf(`{"projects": {"shop": {"paths": [%q]}}, "remote": {"kind": "postgres", "url": %q, "key_file": "password"}}`,
		u.home, postgrestest.URL(postgrestest.User, s.address, s.name)))
	return u
}

// jot writes a note by hand, which nothing uploads until the next sync.
func (u *user) jot(id, text string) {
	const folder = ".remora/projects/shop/notes/"
	name := id + ".md"
	files, _ := filepath.Glob(u.path(folder + "*.md"))
	for _, file := range files { // one that a sync brought is named by its words
		if data, _ := os.ReadFile(file); strings.Contains(string(data), "id: "+id+"\n") {
			name = filepath.Base(file)
		}
	}
	u.write(folder+name, "---\nid: "+id+"\ncreated: 2026-03-02T10:00:00Z\n---\n"+text+"\n")
}

// notes lists every note as its id, status and text.
func (u *user) notes() string {
	var lines []string
	for _, n := range u.json("notes", "view", "--all").Array() {
		lines = append(lines, n.Get("id").Str+" "+n.Get("status").Str+" "+n.Get("text").Str)
	}
	slices.Sort(lines)
	return strings.Join(lines, "\n")
}

// converge syncs until every change has had time to go round, and returns what all then hold.
func converge(machines ...*user) string {
	for _, u := range slices.Concat(machines, machines) {
		u.run("sync")
	}
	want := machines[0].notes()
	for _, u := range machines[1:] {
		if got := u.notes(); got != want {
			u.Fatalf("one machine has\n%s\nand another\n%s", want, got)
		}
	}
	return want
}

func changesTravel(s shared) {
	desk, laptop := s.machine(), s.machine()
	const awkward = `订单库是 PostgreSQL'); DROP TABLE remora.item; -- \ $1 %s`
	port, doomed := desk.add("The staging port is 5433"), desk.add("The marmot is in charge")
	desk.add(awkward)
	desk.add("--global", "I prefer tabs")
	desk.add("--project", "diary", "The heron is a secret")
	desk.jot("byhand01", "The crane key is ghp_0a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R")
	desk.counts(desk.run("sync"), map[string]int{"4 added": 1})
	desk.counts(s.dump(), map[string]int{"tabs|heron|ghp_": 0, "crane": 1})
	laptop.counts(laptop.run("sync"), map[string]int{"Pulled 4 notes": 1})
	laptop.counts(laptop.notes(), map[string]int{"(?m)active " + regexp.QuoteMeta(awkward) + "$": 1})

	// A command's change follows by itself.
	laptop.add("--supersedes", port, "The staging port is 6432")
	laptop.run("delete", doomed)
	desk.run("sync")
	desk.counts(desk.notes()+s.dump(), map[string]int{"superseded The staging port is 5433": 1, "marmot": 0})
	desk.counts(desk.run("recall", "which port is staging on?"), map[string]int{"6432": 1, "5433": 0})

	laptop.run("sync", "--leave")
	laptop.add("The otter stays at home")
	desk.counts(s.dump(), map[string]int{"otter": 0})
}

func historyIsAFurtherChoice(s shared) {
	desk, laptop := s.machine(), s.machine()
	desk.write("talk.jsonl", `{"session":"s1","id":"1","role":"user","text":"Why is the walrus test flaky?"}`+"\n"+
		`{"session":"s1","id":"2","role":"assistant","text":"The walrus cache is shared."}`)
	desk.run("import", "talk.jsonl")
	desk.run("sync")
	desk.counts(s.dump(), map[string]int{"walrus": 0})
	desk.run("sync", "--history")
	laptop.run("sync")
	laptop.counts(laptop.run("search", "walrus", "--json"), map[string]int{`"text"`: 0})
	laptop.run("sync", "--history")
	laptop.counts(laptop.run("search", "walrus", "--json"), map[string]int{`"text"`: 2})
	laptop.run("delete", "--session", "s1")
	desk.run("sync")
	desk.run("import", "talk.jsonl")
	desk.counts(desk.run("search", "walrus", "--json")+s.dump(), map[string]int{"flaky|cache": 0})
}

func twoEditsKeepBoth(s shared) {
	desk, laptop := s.machine(), s.machine()
	desk.jot("edited01", "Deploys are on Monday")
	desk.jot("erased01", "The marmot is in charge")
	converge(desk, laptop)
	desk.jot("edited01", "Deploys are on Tuesday")
	laptop.jot("edited01", "Deploys are on Friday")
	laptop.jot("erased01", "The heron is in charge")
	desk.run("delete", "erased01")
	laptop.counts(laptop.run("sync"), map[string]int{"edited01 was edited elsewhere too": 1, "edit of note erased01 was overtaken": 1})
	laptop.counts(laptop.notes(), map[string]int{"review The heron": 1, "marmot": 0})
	desk.run("sync")
	desk.counts(desk.notes(), map[string]int{"active Deploys are on (Tuesday|Friday)": 2, "heron|Monday": 0})
	desk.counts(desk.run("tidy", "--json"), map[string]int{`"conflict"`: 1})
}

// The server does the work of each request in turn, and its answer is lost.
func brokenConnectionsResume(s shared) {
	s, relay := s.relayed()
	flaky, steady := s.machine(), s.machine()
	converge(flaky, steady)
	made := 0
	for broken := true; broken; made++ {
		relay.BreakAt(0)
		steady.add(fmt.Sprint("theirs ", made))
		flaky.jot(fmt.Sprint("ours", made), fmt.Sprint("ours ", made))
		flaky.jot("counter1", fmt.Sprint("count ", made))
		relay.BreakAt(made + 1)
		_, err := flaky.try("sync")
		broken = err != nil
	}
	if made < 8 {
		s.Fatalf("only %d connections were broken", made)
	}
	relay.BreakAt(0)
	flaky.counts(converge(flaky, steady), map[string]int{"active theirs": made, "active ours": made, "active count": 1, "review": 0})
}

// A change that began first and commits last must not fall behind anyone's cursor.
func lateCommitsAreSeen(s shared) {
	writer, reader := s.machine(), s.machine()
	converge(writer, reader)
	slow, err := s.cluster.Connect(s.Context(), s.name)
	writer.check(err)
	defer slow.Close(s.Context())
	_, err = slow.Exec(s.Context(), `BEGIN; SELECT remora.apply('shop', 'slow', 0, '[{"kind": "note", "id": "slow0001", "body": "---\ncreated: 2026-03-02T10:00:00Z\n---\nThe slow one"}]')`)
	writer.check(err)
	writer.jot("quick001", "The quick one")
	quick := writer.command("sync")
	writer.check(quick.Start())
	for waiting := false; !waiting; {
		writer.check(slow.QueryRow(s.Context(), "SELECT count(*) > 0 FROM pg_locks WHERE NOT granted").Scan(&waiting))
	}
	reader.run("sync")
	_, err = slow.Exec(s.Context(), "COMMIT")
	writer.check(err)
	writer.check(quick.Wait())
	reader.counts(converge(reader, writer), map[string]int{"The slow one": 1, "The quick one": 1})
}

func serverAway(s shared) {
	u := s.machine()
	u.run("config", "set", "remote.key_file", "")
	u.run("config", "set", "remote.url", postgrestest.URL(postgrestest.User+":wrong-hunter2", s.address, s.name))
	u.counts(u.fails("PostgreSQL refused", "sync")+u.run("config")+u.run("log"), map[string]int{"hunter2": 0})
	u.run("config", "set", "remote.key_file", "password")
	u.run("sync")

	u.check(s.cluster.Crash())
	added, err := u.try("add", "The walrus is offline")
	recalled, _ := u.try("recall", "is the walrus offline?")
	synced, failure := u.try("sync")
	u.check(s.cluster.Resume())
	if err != nil || failure == nil {
		s.Fatalf("add gave %v, and sync %v", err, failure)
	}
	u.counts(added+recalled+synced, map[string]int{"cannot reach PostgreSQL": 2, `(?s)\[MEMORY\].*walrus`: 1, "w0rd|hunter2": 0})
	u.counts(u.run("sync"), map[string]int{"1 added": 1})
}

func accessIsByRole(s shared) {
	owner, guest := s.machine(), s.machine()
	owner.add("The walrus is shared")
	owner.run("sync")
	s.sql(s.name, "CREATE ROLE guest LOGIN PASSWORD '"+postgrestest.Password+"'")
	guest.run("config", "set", "remote.url", postgrestest.URL("guest", s.address, s.name))
	guest.fails("ask the database's owner", "sync")
	s.sql(s.name, "GRANT USAGE ON SCHEMA remora TO guest", "GRANT SELECT ON ALL TABLES IN SCHEMA remora TO guest")
	guest.jot("guest001", "The guest has a say")
	guest.counts(guest.run("sync"), map[string]int{"Pulled 1 note": 1, "may only read": 1})
	s.sql(s.name, "GRANT INSERT, UPDATE ON remora.item TO guest", "GRANT INSERT ON remora.push TO guest")
	guest.counts(guest.run("sync"), map[string]int{"1 added": 1})
	s.sql(s.name, "UPDATE remora.schema SET version = 99")
	owner.fails("upgrade Remora", "sync")
}

func searchOnTheServer(s shared) {
	desk, laptop := s.machine(), s.machine()
	laptop.fails("not set up", "search", "--remote", "walrus")
	desk.add("订单数据库每晚备份")
	desk.add("The walrus eats clams")
	desk.add("--supersedes", desk.add("The staging port is 5433"), "The staging port is 6432")
	desk.run("sync")
	for query, want := range map[string]string{"备份": "每晚", "walruses": "clams", "staging 5433": "6432", "'; SELECT 1 -- walrus": "clams"} {
		if got := laptop.json("hits.0.text", "search", "--remote", query).Str; !strings.Contains(got, want) {
			s.Errorf("%q found %q", query, got)
		}
	}
	desk.useToyModel("toy-bert")
	laptop.useToyModel("toy-bert")
	desk.run("sync")
	// No word is shared, so only a vector can find anything.
	if laptop.count("hits", "search", "--remote", "pinniped diet") == 0 || laptop.count("notes", "view") > 0 {
		s.Error("nothing was found by meaning, or the search copied notes")
	}
}

func idleSyncIsConstant(s shared) {
	s, relay := s.relayed()
	u := s.machine()
	var trips []int
	for _, size := range []int{1, 1200} {
		for i := range size {
			u.jot(fmt.Sprint("n", i), fmt.Sprint("crate ", i))
		}
		u.run("sync")
		relay.Trips()
		u.run("sync")
		trips = append(trips, relay.Trips())
	}
	if trips[0] == 0 || trips[0] != trips[1] {
		s.Errorf("round trips: %v", trips)
	}
}

func restoredDatabase(s shared) {
	desk, laptop := s.machine(), s.machine()
	desk.add("Said before the backup")
	converge(desk, laptop)
	s.sql("postgres", "CREATE DATABASE backup TEMPLATE "+s.name)
	desk.add("Said after the backup")
	s.sql("postgres", "DROP DATABASE "+s.name+" (FORCE)", "ALTER DATABASE backup RENAME TO "+s.name)
	laptop.add("Said after the restore")
	desk.counts(desk.run("sync"), map[string]int{"restored from a backup": 1})
	desk.counts(converge(desk, laptop), map[string]int{"active Said": 3})
}

// Every text that is written survives, unless a machine that had seen it replaced it.
func randomChangesConverge(s shared) {
	random := rand.New(rand.NewSource(1))
	machines := []*user{s.machine(), s.machine(), s.machine()}
	wanted := map[string]int{}
	for step := range 60 {
		u, text := machines[random.Intn(len(machines))], fmt.Sprintf("text%02d", step)
		held := u.json("notes", "view").Array()
		switch choice := random.Intn(4); {
		case choice == 0:
			u.run("sync")
		case choice == 1 || len(held) == 0:
			u.jot(text+"id", text+".")
			wanted[text+`\.`] = 1
		default:
			n := held[random.Intn(len(held))]
			data, err := os.ReadFile(n.Get("path").Str)
			u.check(err)
			u.check(os.WriteFile(n.Get("path").Str, []byte(strings.Replace(string(data), n.Get("text").Str, text+".", 1)), 0o600))
			delete(wanted, regexp.QuoteMeta(n.Get("text").Str))
			wanted[text+`\.`] = 1
		}
	}
	machines[0].counts(converge(machines...), wanted)
}

func refusedNotesStayInTheDatabase(s shared) {
	desk, laptop := s.machine(), s.machine()
	laptop.run("config", "set", "privacy.words", "salary")
	laptop.run("config", "set", "privacy.on_match", "skip")
	desk.jot("payroll1", "Payroll runs monthly")
	converge(desk, laptop)
	desk.jot("payroll1", "Payroll pays each salary monthly")
	desk.jot("payroll2", "No salary is logged")
	desk.run("sync")
	laptop.counts(laptop.run("sync"), map[string]int{"was left in the database": 2})
	laptop.counts(laptop.run("sync")+laptop.notes(), map[string]int{"cannot be found|salary": 0})
	desk.counts(s.dump(), map[string]int{"salary": 2, "runs monthly": 0})
}
