package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/rogpeppe/go-internal/testscript"
	"github.com/tidwall/gjson"

	"github.com/remora/remora/internal/system/disk"
	"github.com/remora/remora/internal/system/ident"
)

// filledIn replaces @WORK@ and @NOW@, since a script expands nothing in its files or between quotes.
func filledIn(ts *testscript.TestScript, text string) string {
	return strings.NewReplacer("@WORK@", ts.Getenv("WORK"), "@NOW@", time.Now().UTC().Format(time.RFC3339Nano)).Replace(text)
}

// clock is the script's time: REMORA_NOW, if it has set that.
func clock(ts *testscript.TestScript) string {
	return cmp.Or(ts.Getenv("REMORA_NOW"), time.Now().Format(time.RFC3339Nano))
}

// append FILE PART... adds to a transcript. A part is a line of JSON, or the name of one of the script's files.
func appendCommand(ts *testscript.TestScript, _ bool, args []string) {
	for _, part := range args[1:] {
		text := part + "\n"
		if !strings.HasPrefix(part, "{") {
			text = ts.ReadFile(filepath.Join(ts.Getenv("WORK"), part))
		}
		ts.Check(disk.AppendUnsynced(ts.MkAbs(args[0]), []byte(filledIn(ts, text))))
	}
}

// event HOST PAYLOAD fires any agent's hook.
func eventCommand(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(ts.Exec("sh", "-c", `printf %s "$1" | remora hook "$0"`, args[0], filledIn(ts, args[1])))
	fmt.Fprint(ts.Stdout(), ts.ReadFile("stdout"))
}

// record SESSION ROLE CONTENT [KEY=VALUE]... adds a message to a transcript of Claude Code, as the child
// of the one before. The content and the values may be JSON.
func recordCommand(ts *testscript.TestScript, _ bool, args []string) {
	value := func(text string) any {
		if text = filledIn(ts, text); json.Valid([]byte(text)) {
			return json.RawMessage(text)
		}
		return strings.ReplaceAll(text, `\n`, "\n")
	}
	path := transcriptOf(ts, args[0])
	before, _ := os.ReadFile(path) // there is none at first
	line := map[string]any{"type": args[1], "uuid": ident.Random(20), "parentUuid": gjson.GetBytes(before, "..#.uuid|@reverse|0").Value(),
		"sessionId": args[0], "cwd": ts.MkAbs("."), "timestamp": clock(ts), "message": map[string]any{"role": args[1], "content": value(args[2])}}
	if args[1] == "user" && !strings.Contains(args[2], "tool_result") {
		line["promptId"] = ident.Random(20)
	}
	for _, arg := range args[3:] {
		key, text, _ := strings.Cut(arg, "=")
		line[key] = value(text)
	}
	data, err := json.Marshal(line)
	ts.Check(err)
	ts.Check(disk.AppendUnsynced(path, append(data, '\n')))
}

// ran SESSION COMMAND [OUTPUT] adds a command to such a transcript. With an output it fails, and that hook's answer is printed.
func ranCommand(ts *testscript.TestScript, _ bool, args []string) {
	id, input, failed := ident.Random(20), map[string]string{"command": args[1]}, len(args) > 2
	output := ""
	if failed {
		output = "Exit code 1\n" + args[2]
		fmt.Fprint(ts.Stdout(), fire(ts, args[0], "PostToolUseFailure", map[string]any{"tool_name": "Bash", "tool_input": input, "error": output}))
	}
	for _, block := range []map[string]any{
		{"type": "tool_use", "id": id, "name": "Bash", "input": input},
		{"type": "tool_result", "tool_use_id": id, "is_error": failed, "content": output},
	} {
		content, err := json.Marshal([]any{block})
		ts.Check(err)
		recordCommand(ts, false, []string{args[0], map[any]string{"tool_use": "assistant", "tool_result": "user"}[block["type"]], string(content)})
	}
}

// turns SESSION prints who said what in it, on which branch, with the calls that led up to it.
func turnsCommand(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(ts.Exec("remora", "view", "--session", args[0], "--json"))
	for _, turn := range gjson.Get(ts.ReadFile("stdout"), "turns").Array() {
		for _, call := range turn.Get("calls").Array() {
			fmt.Fprintln(ts.Stdout(), " ", call.Get("@ugly").Raw)
		}
		who := slices.DeleteFunc([]string{turn.Get("author").Str, turn.Get("via").Str, turn.Get("branch").Str}, func(word string) bool { return word == "" })
		fmt.Fprintf(ts.Stdout(), "%s: %q\n", strings.Join(who, " "), turn.Get("text").Str)
	}
}

// tool NAME ARGUMENTS calls one of the MCP server's tools with a JSON object, and prints its answer.
func toolCommand(ts *testscript.TestScript, _ bool, args []string) {
	server := exec.Command("remora", "mcp")
	server.Dir = ts.MkAbs(".")
	for _, name := range []string{"HOME", "PATH", "TZ", "GORACE"} {
		server.Env = append(server.Env, name+"="+ts.Getenv(name))
	}
	ctx := context.Background()
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(ctx, &mcp.CommandTransport{Command: server}, nil)
	ts.Check(err)
	defer session.Close()
	result, err := session.CallTool(ctx, &mcp.CallToolParams{Name: args[0], Arguments: json.RawMessage(args[1])})
	ts.Check(err)
	fmt.Fprintln(ts.Stdout(), result.Content[0].(*mcp.TextContent).Text)
}
