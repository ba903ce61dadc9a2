package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/tidwall/gjson"

	"github.com/remora/remora/internal/system/disk"
	"github.com/remora/remora/internal/system/ident"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"remora": main})
}

// Each script runs the real program in a scratch home, starting in the empty folder $WORK/shop.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata/script",
		RequireExplicitExec: true,
		Setup:               scratchHome,
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"field": fieldCommand, "hook": hookCommand, "say": sayCommand, "stored": storedCommand,
			"database": databaseCommand, "rows": rowsCommand,
			"append": appendCommand, "event": eventCommand, "record": recordCommand, "turns": turnsCommand, "ran": ranCommand,
			"model": modelCommand, "heard": heardCommand, "tool": toolCommand, "manual": manualCommand,
		},
	})
}

func scratchHome(env *testscript.Env) error {
	home := filepath.Join(env.WorkDir, "home")
	env.Values[modelKey{}] = &scriptedModel{}
	env.Cd = filepath.Join(env.WorkDir, "shop")
	// The machine's own agents must not be found, so PATH has only this program and the system's.
	own, _, _ := strings.Cut(env.Getenv("PATH"), string(os.PathListSeparator))
	env.Vars = append(env.Vars, "HOME="+home, "USERPROFILE="+home, "TZ=UTC", "PATH="+own+":/usr/bin:/bin", "GORACE=atexit_sleep_ms=0",
		"CLAUDE_CODE_MANAGED_SETTINGS_PATH="+filepath.Join(env.WorkDir, "policy"),
		"GIT_AUTHOR_NAME=dev", "GIT_AUTHOR_EMAIL=dev@example.com", "GIT_COMMITTER_NAME=dev", "GIT_COMMITTER_EMAIL=dev@example.com")
	if err := disk.MakeDir(home); err != nil {
		return err
	}
	return disk.MakeDir(env.Cd)
}

// field VAR PATH sets VAR to a value in the last command's JSON, by its gjson path.
func fieldCommand(ts *testscript.TestScript, _ bool, args []string) {
	value := gjson.Get(ts.ReadFile("stdout"), args[1])
	if !value.Exists() {
		ts.Fatalf("no %s in the output", args[1])
	}
	ts.Setenv(args[0], value.String())
}

// hook SESSION EVENT [KEY=VALUE]... fires one of Claude Code's hooks. A value that is a JSON object stays one.
func hookCommand(ts *testscript.TestScript, _ bool, args []string) {
	fields := map[string]any{}
	for _, arg := range args[2:] {
		key, value, _ := strings.Cut(arg, "=")
		if fields[key] = value; strings.HasPrefix(value, "{") {
			fields[key] = json.RawMessage(value)
		}
	}
	fmt.Fprint(ts.Stdout(), fire(ts, args[0], args[1], fields))
}

// say SESSION PROMPT [ANSWER] is one turn in Claude Code: its hooks, its transcript, and the worker's
// part afterwards. The output is the prompt hook's.
func sayCommand(ts *testscript.TestScript, _ bool, args []string) {
	session, prompt, answer := args[0], strings.ReplaceAll(args[1], `\n`, "\n"), append(args, "Done.")[2]
	id := ident.Random(20)
	output := fire(ts, session, "UserPromptSubmit", map[string]any{"prompt": prompt, "prompt_id": id})
	for _, message := range [][2]string{{"user", prompt}, {"assistant", answer}} {
		line, err := json.Marshal(map[string]any{"type": message[0], "uuid": ident.Random(20), "promptId": id, "sessionId": session,
			"cwd": ts.MkAbs("."), "timestamp": time.Now(), "message": map[string]string{"role": message[0], "content": message[1]}})
		ts.Check(err)
		ts.Check(disk.AppendUnsynced(transcriptOf(ts, session), append(line, '\n')))
	}
	if stop := fire(ts, session, "Stop", map[string]any{"last_assistant_message": answer, "prompt_id": id}); stop != "" {
		ts.Fatalf("the Stop hook printed %q, which would force another turn", stop)
	}
	ts.Check(ts.Exec("remora", "index"))
	fmt.Fprint(ts.Stdout(), output)
}

func transcriptOf(ts *testscript.TestScript, session string) string {
	return filepath.Join(ts.Getenv("HOME"), ".claude", "projects", "shop", session+".jsonl")
}

func fire(ts *testscript.TestScript, session, event string, fields map[string]any) string {
	fields["session_id"], fields["hook_event_name"] = session, event
	fields["cwd"], fields["transcript_path"] = ts.MkAbs("."), transcriptOf(ts, session)
	payload, err := json.Marshal(fields)
	ts.Check(err)
	path := filepath.Join(ts.Getenv("WORK"), "payload.json")
	ts.Check(os.WriteFile(path, payload, 0o600))
	ts.Check(ts.Exec("sh", "-c", `remora hook claude <"$0"`, path))
	return ts.ReadFile("stdout")
}

// [!] stored TEXT checks whether any file of the store holds TEXT, in any case.
func storedCommand(ts *testscript.TestScript, negated bool, args []string) {
	holder := ""
	ts.Check(filepath.WalkDir(filepath.Join(ts.Getenv("HOME"), ".remora"), func(path string, _ os.DirEntry, _ error) error {
		if filepath.Base(path) == "bin" { // the copy of this program
			return filepath.SkipDir
		}
		if data, _ := os.ReadFile(path); strings.Contains(strings.ToLower(string(data)), strings.ToLower(args[0])) {
			holder = path
		}
		return nil
	}))
	if (holder == "") != negated {
		ts.Fatalf("%q is in %q", args[0], holder)
	}
}
