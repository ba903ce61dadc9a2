//go:build unix

package invariants

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/remora/remora/internal/app"
	"github.com/remora/remora/internal/intake"
	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/store"
	"github.com/remora/remora/internal/store/backup"
	"github.com/remora/remora/internal/store/edit"
	"github.com/remora/remora/internal/system/disk"
	"github.com/remora/remora/internal/text/reason"
)

// operations has the commoner ones more than once.
var operations = []func(*machine){
	(*machine).add, (*machine).state, (*machine).state, (*machine).chat, (*machine).echo, (*machine).editByHand, (*machine).amend, (*machine).supersede,
	(*machine).erase, (*machine).erase, (*machine).removeFile, (*machine).eraseSession, (*machine).importAgain, (*machine).export, (*machine).loseAll,
	(*machine).rebuild, (*machine).sync, (*machine).sync, (*machine).sync, (*machine).sync,
}

func (w *world) letters(alphabet string, count int) string {
	made := make([]byte, count)
	for i := range made {
		made[i] = alphabet[w.IntN(len(alphabet))]
	}
	return string(made)
}

func (w *world) word() string { return "Q" + w.letters("bcdfgklmnprtvz", 9) + "ok" }

func (w *world) secret() string {
	w.secrets = append(w.secrets, w.letters("abcdefghkmnpqrstuvwxyzABCDEFGHKLMNPQRSTUVWXYZ0123456789", 36))
	return "ghp_" + w.secrets[len(w.secrets)-1]
}

// ending closes every note, so that one which was cut short can be told.
const ending = "nightly"

// newVersion returns a word and a note's text that has it. Notes share too few words for one to replace another.
func (m *machine) newVersion(of *lineage) (word, text string) {
	word = m.word()
	m.versions[word] = version{of, m.name}
	return word, fmt.Sprintf("The %s %s runs on %s %s", strings.ToLower(m.word()), strings.ToLower(m.word()), word, ending)
}

func newLineage() *lineage { return &lineage{echoed: map[string]bool{}} }

// withNote does something to one of the machine's notes that suits it, if there is any.
func (m *machine) withNote(suits func(store.Note, version) bool, do func(n store.Note, word string)) {
	wordOf := func(n store.Note) string {
		return n.Text[strings.LastIndex(n.Text, " on ")+len(" on ") : len(n.Text)-len(" "+ending)]
	}
	notes := slices.DeleteFunc(m.notes(), func(n store.Note) bool { return !suits(n, m.versions[wordOf(n)]) })
	if len(notes) == 0 {
		m.state()
		return
	}
	n := pick(m.world, notes)
	do(n, wordOf(n))
}

func anyNote(store.Note, version) bool { return true }

// unechoed leaves out a note whose echo could no longer be known by its words, were it edited while another machine deleted it.
func unechoed(_ store.Note, v version) bool { return len(v.echoed) == 0 }

func (m *machine) addNote(draft memory.Note, unsure ...string) {
	var word string
	word, draft.Text = m.newVersion(newLineage())
	draft.Text, draft.Tags = "With "+m.secret()+", "+draft.Text, []string{m.secret()}
	m.run("adds "+word, unsure, func(a *app.App, p store.Project) error {
		_, err := edit.Add(m.Context(), a.Store, p, memory.Personal, draft, reason.ByHand)
		return err
	})
	m.knows.add(written, word)
}

func (m *machine) add() { m.addNote(memory.Note{}) }

func (m *machine) supersede() {
	m.withNote(anyNote, func(n store.Note, word string) {
		m.addNote(memory.Note{Supersedes: []string{n.ID}}, word)
		m.knows.add(retired, word)
	})
}

// converse imports one exchange of Claude Code's, with a command that fails on a secret.
func (m *machine) converse(what, prompt, answer string) (session string) {
	type object = map[string]any
	session = m.letters("abcdef0123456789", 12)
	var lines []byte
	for i, message := range []object{
		{"role": "user", "content": prompt},
		{"role": "assistant", "content": []object{{"type": "tool_use", "id": "t", "name": "Bash", "input": object{"command": "deploy --token " + m.secret()}}}},
		{"role": "user", "content": []object{{"type": "tool_result", "tool_use_id": "t", "is_error": true, "content": "error: bad token " + m.secret()}}},
		{"role": "assistant", "content": []object{{"type": "text", "text": answer}}},
	} {
		line, err := json.Marshal(object{"type": message["role"], "uuid": fmt.Sprint(session, i), "promptId": session, "sessionId": session,
			"timestamp": m.clock.Add(time.Duration(i) * time.Second), "message": message})
		m.must(err)
		lines = append(append(lines, line...), '\n')
	}
	path := filepath.Join(m.dir, session+".jsonl")
	m.must(os.WriteFile(path, lines, disk.FileMode))
	m.transcripts = append(m.transcripts, path)
	m.importFiles(what, nil, path)
	return session
}

func (m *machine) importFiles(what string, unsure []string, paths ...string) {
	m.run(what, unsure, func(a *app.App, p store.Project) error {
		_, err := a.Intake().Import(m.Context(), intake.Import{Into: p, Only: strings.HasSuffix(paths[0], ".jsonl")}, paths)
		return err
	})
}

// state asks an agent to remember something, amid other work. The agent echoes it.
func (m *machine) state() {
	of, result := newLineage(), m.word()
	word, text := m.newVersion(of)
	of.aside = m.word()
	prompt, second := "Why is "+of.aside+" slow?\nRemember: "+text, ""
	if m.IntN(4) == 0 {
		second, text = m.newVersion(&lineage{aside: of.aside, echoed: map[string]bool{}})
		prompt += "\nRemember: " + text
	}
	m.converse("states "+word+" "+second, prompt, "Noted, it is on "+word+". The cause was "+result+".")
	if second != "" {
		m.knows.add(written, second)
	}
	m.knows.add(written, word)
	m.knows.add(said, of.aside)
	m.knows.add(said, result)
}

func (m *machine) chat() {
	word := m.word()
	m.chats[m.converse("chats of "+word, "What about "+word+"? Use "+m.secret(), "It is fine.")] = word
	m.knows.add(said, word)
}

// echo has an agent repeat a note in a later session.
func (m *machine) echo() {
	m.withNote(func(n store.Note, v version) bool { return v.aside != "" && !v.edited && n.Status == memory.Active }, func(n store.Note, word string) {
		other := m.word()
		m.versions[word].echoed[m.name] = true
		m.converse("echoes "+word, "Where does it run?", "As I recall, "+n.Text+". See also "+other+".")
		m.knows.add(said, other)
	})
}

func (m *machine) reword(n store.Note, old string, write func(text string)) {
	of := m.versions[old].lineage
	word, text := m.newVersion(of)
	of.edited = true
	m.Log(m.name, "rewords", n.ID, old, "as", word)
	write(text)
	m.knows.add(replaced, old)
	m.knows.add(written, word)
}

func (m *machine) editByHand() {
	m.withNote(unechoed, func(n store.Note, old string) {
		m.reword(n, old, func(text string) {
			content, err := disk.ReadText(n.Path, 1<<20)
			m.must(err)
			content = strings.Replace(strings.Replace(content, n.Text, text, 1), "---\n", "---\n# mine\n", 1)
			m.must(os.WriteFile(n.Path, []byte(strings.ReplaceAll(content, "\n", "\r\n")), disk.FileMode))
			m.comments[n.ID] = "# mine\r\n"
		})
	})
}

func (m *machine) amend() {
	m.withNote(unechoed, func(n store.Note, old string) {
		m.reword(n, old, func(text string) {
			m.run("amends", []string{old}, func(a *app.App, p store.Project) error {
				_, err := edit.Amend(m.Context(), a.Store, p, n.ID, edit.Change{Text: &text})
				return err
			})
		})
	})
}

func (m *machine) delete(word string, ids, sessions []string) {
	tried := false
	m.run("deletes", []string{word}, func(a *app.App, p store.Project) error {
		again := tried
		tried = true
		if _, err := edit.Delete(m.Context(), a.Store, p, ids, sessions); !again || !errors.Is(err, store.ErrNotFound) {
			return err
		}
		return nil // the first try had got that far
	})
	m.knows.add(deleted, word)
}

func (m *machine) erase() {
	m.withNote(anyNote, func(n store.Note, word string) {
		m.versions[word].deleted = true
		m.delete(word, []string{n.ID}, nil)
	})
}

// removeFile leaves out a note whose prompt may have gone with another, since only that tells what the file said.
func (m *machine) removeFile() {
	m.withNote(func(_ store.Note, v version) bool { return !m.promptMayBeGone(v.aside) }, func(n store.Note, word string) {
		m.versions[word].deleted = true
		m.must(os.Remove(n.Path))
		m.run("removes the file of", []string{word}, func(a *app.App, p store.Project) error {
			return a.Store.Update(m.Context(), p, (*store.Update).CompactIndex) // as the worker does
		})
		m.knows.add(deleted, word)
	})
}

func (m *machine) eraseSession() {
	for _, session := range slices.Sorted(maps.Keys(m.chats)) {
		if word := m.chats[session]; m.knows.has(said, word) && !m.knows.has(deleted, word) {
			m.delete(word, nil, []string{session})
			return
		}
	}
	m.chat()
}

// importAgain reads all that the machine has ever read or exported, which must bring nothing back.
func (m *machine) importAgain() {
	m.must(os.RemoveAll(filepath.Join(m.home(), "state", "bookmarks")))
	for _, paths := range [][]string{m.transcripts, m.exports} {
		if len(paths) > 0 {
			m.importFiles("imports again", nil, paths...)
		}
	}
}

func (m *machine) exportTo(w io.Writer, a *app.App, p store.Project, asJSON bool) error {
	_, err := backup.Export{Projects: a.Store.WithOthers(p), Whole: true, JSON: asJSON}.Write(m.Context(), a.Store, w)
	return err
}

func (m *machine) export() {
	path, asJSON := filepath.Join(m.dir, "exports", m.word()), m.IntN(2) == 0
	m.run("exports", nil, func(a *app.App, p store.Project) error {
		return disk.Stream(path, func(w io.Writer) error { return m.exportTo(w, a, p, asJSON) })
	})
	m.exports = append(m.exports, path)
}

// loseAll exports, loses the store and imports. The notes and turns are then the same.
func (m *machine) loseAll() {
	contents := func() string {
		var out bytes.Buffer
		m.must(m.command(func(a *app.App, p store.Project) error { return m.exportTo(&out, a, p, true) }))
		notesAndTurns, _, _ := strings.Cut(out.String(), `"projects"`)
		notesAndTurns, _, _ = strings.Cut(notesAndTurns, `"books"`)
		return notesAndTurns
	}
	m.export()
	before := contents()
	m.must(os.RemoveAll(m.home()))
	m.setUp()
	comments := m.comments
	m.comments = nil
	m.importFiles("restores", slices.Concat(m.knows.words(written), m.knows.words(said)), m.exports[len(m.exports)-1])
	if m.comments = comments; contents() != before {
		m.Fatalf("it was\n%s\nand is\n%s", before, contents())
	}
}

func (m *machine) rebuild() {
	indexes, _ := filepath.Glob(filepath.Join(m.home(), "cache", "index", "*.db"))
	if len(indexes) > 0 && m.IntN(2) == 0 {
		m.must(os.WriteFile(indexes[0], []byte("damaged"), disk.FileMode))
	} else {
		m.must(os.RemoveAll(filepath.Join(m.home(), "cache")))
	}
	m.run("rebuilds", nil, func(a *app.App, p store.Project) error {
		return a.Store.Update(m.Context(), p, (*store.Update).CompactIndex)
	})
}

func (m *machine) sync() {
	var arriving []string
	for e := range m.server {
		if !m.knows[e] {
			arriving = append(arriving, e.word)
		}
	}
	m.run("syncs", arriving, func(a *app.App, p store.Project) error {
		r, err := a.Remotes().Open(p, "")
		if err == nil {
			err = r.ShareHistory(true)
		}
		if err == nil {
			_, err = r.Sync(m.Context(), func(_, _ int64) {})
		}
		return err
	})
	m.knows.exchange(m.server, m.name)
	m.checkServer()
}
