//go:build allagents

package e2e

import (
	"database/sql"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/remora/remora/internal/host"
	"github.com/remora/remora/internal/host/all"
)

var record = flag.Bool("record", false, "write each host's testdata/session.txtar anew")

// recorder stands between a client and its hooks.
type recorder struct {
	*rig
	host, calls string
}

const recordingScript = `#!/bin/sh
[ "$1" = hook ] || exec '%[1]s' "$@"
call=%[2]s/$(date +%%s%%N)-$2
env >"$call.env"
tee "$call.in" | '%[1]s' "$@" | tee "$call.out"
`

// recordHooks puts the script in the place of the copy of the program that hooks call.
func (r *rig) recordHooks(host string) recorder {
	rec := recorder{r, host, scratch(r.T)}
	if *record {
		r.write(".remora/bin/remora", fmt.Sprintf(recordingScript, r.program, rec.calls))
	}
	return rec
}

func (r recorder) save(sidecars []string) {
	if !*record || r.Failed() {
		return
	}
	archive := &txtar.Archive{Comment: []byte("Recorded from the real client by `scripts/test-agents -record`. Its own long texts are left out.\n")}
	add := func(name, text string) {
		archive.Files = append(archive.Files, txtar.File{Name: r.portable(name), Data: []byte(r.portable(text))})
	}
	add("hooks", r.hooks())
	named, _ := all.Named([]string{r.host})
	roots := named[0].TranscriptPaths(host.Env{Home: r.home, Getenv: func(string) string { return "" }})
	for _, pattern := range sidecars {
		found, _ := filepath.Glob(filepath.Join(r.home, pattern))
		roots = append(roots, found...)
	}
	for _, root := range roots {
		r.check(filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
			switch name := strings.TrimPrefix(path, r.home+"/"); {
			case err != nil || entry.IsDir():
			case strings.HasPrefix(r.read(name), "SQLite"):
				add(name+".sql", r.dump(path))
			case path == root || filepath.Ext(path) == ".jsonl":
				add(name, abridged(r.read(name)))
			}
			return err
		}))
	}
	r.check(os.MkdirAll(filepath.Dir(recordingOf(r.host)), 0o755))
	r.check(os.WriteFile(recordingOf(r.host), txtar.Format(archive), 0o644))
}

// hooks keeps those variables of each call that its host reads.
func (r recorder) hooks() (lines string) {
	inputs, _ := filepath.Glob(filepath.Join(r.calls, "*.in"))
	for _, input := range inputs {
		stem := strings.TrimSuffix(input, ".in")
		read := func(extension string) string {
			data, _ := os.ReadFile(stem + extension) // a client may have ended before its hook
			return string(data)
		}
		call := hookCall{Host: stem[strings.LastIndex(stem, "-")+1:], Env: map[string]string{}, Payload: []byte(strings.TrimSpace(elided(read(".in"))))}
		call.Told, _ = blockIn(read(".out"))
		named, err := all.Named([]string{call.Host})
		r.check(err)
		_, err = named[0].Decode(call.Payload, func(name string) string {
			if _, rest, found := strings.Cut("\n"+read(".env"), "\n"+name+"="); found {
				call.Env[name], _, _ = strings.Cut(rest, "\n")
			}
			return call.Env[name]
		})
		r.check(err)
		lines += asText(call) + "\n"
	}
	return lines
}

// dump writes as SQL the tables that Remora reads.
func (r recorder) dump(path string) (statements string) {
	db, err := sql.Open("sqlite", path)
	r.check(err)
	defer db.Close()
	column := func(query string, args ...any) (values []string) {
		rows, err := db.Query(query, args...)
		r.check(err)
		defer rows.Close()
		for rows.Next() {
			values = append(values, "")
			r.check(rows.Scan(&values[len(values)-1]))
		}
		r.check(rows.Err())
		return values
	}
	for _, table := range column("SELECT name FROM sqlite_schema WHERE name IN ('session', 'message', 'part', 'transcript_events', 'session_windows')") {
		names := column("SELECT name FROM pragma_table_info(?)", table)
		statements += fmt.Sprintf("CREATE TABLE %s (%s);\n", table, strings.Join(names, ", "))
		for _, row := range column("SELECT quote(" + strings.Join(names, ") || ', ' || quote(") + ") FROM " + table + " ORDER BY rowid") {
			statements += abridged(fmt.Sprintf("INSERT INTO %s VALUES (%s);\n", table, row))
		}
	}
	return statements
}

// portable takes this machine's paths out of a text, also where a client has made a folder's name of them.
func (r recorder) portable(text string) string {
	dashed := strings.NewReplacer("/", "-", "_", "-", ".", "-")
	above := filepath.Dir(r.home)
	return strings.NewReplacer(r.home, "@HOME@", dashed.Replace(above), "", above, "", buildDir, "/tmp", os.Getenv("REMORA_TEST_CLIENTS"), "/clients").Replace(text)
}

var jsonString = regexp.MustCompile(`"(?:[^"\\]|\\.)*"`)

// elided leaves out long strings, which are the client's own prompts, unless they hold something of the session's.
func elided(text string) string {
	const longest = 400
	return jsonString.ReplaceAllStringFunc(text, func(literal string) string {
		if len(literal) > longest && (len(literal) > 8*longest || !strings.Contains(literal, "[MEMORY]") && !strings.Contains(literal, "WALRUS_MODE")) {
			return `"…"`
		}
		return literal
	})
}

// chatter matches the kinds of line that clients write at every step, and that hold no conversation.
var chatter = regexp.MustCompile(`"(sub)?type":"(hook[._]\w+|api-request[\w-]*|(model|llm|usage|step|token_counting)\.\w+|token_count|ui_telemetry|\w+\.(usage_record|turn_\w+|shutdown))"|"agent.message.appended"`)

// abridged also leaves out the lines that are still long, which list the client's tools, and all but the first of each kind of chatter.
func abridged(text string) (kept string) {
	const longest = 4000
	met := map[string]bool{}
	for line := range strings.Lines(elided(text)) {
		if kind := chatter.FindString(line); len(line) <= longest && !met[kind] {
			kept, met[kind] = kept+line, kind != ""
		}
	}
	return kept
}
