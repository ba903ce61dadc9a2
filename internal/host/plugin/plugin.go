// Package plugin is what agents share that load JavaScript in place of running hooks.
package plugin

import (
	_ "embed"
	"encoding/json"
	"path/filepath"
	"strings"

	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/system/settings"
)

//go:embed remora/ask.mjs
var ask string

// Files puts a plugin into the folder that its agent loads from, and below it the module by which it runs command.
func Files(dir, source string, command []string) []settings.Part {
	literal, _ := json.Marshal(command)            // strings are always JSON
	unixLines := strings.NewReplacer("\r\n", "\n") // as a checkout on Windows may not have them
	return []settings.Part{
		settings.Whole{Path: filepath.Join(dir, "remora", "ask.mjs"), Text: strings.Replace(unixLines.Replace(ask), `["remora", "hook"]`, string(literal), 1)},
		settings.Whole{Path: filepath.Join(dir, "remora.js"), Text: unixLines.Replace(source)},
	}
}

// Encode writes the answer that plugins read, the Answer of ask.mjs.
func Encode(_ memory.Event, out memory.Reply) any {
	return struct {
		Context string `json:"context,omitempty"`
		Message string `json:"message,omitempty"`
		Refusal string `json:"refusal,omitempty"`
	}{out.Context, out.Message, out.Refusal}
}
