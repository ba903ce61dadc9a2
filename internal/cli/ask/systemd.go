package ask

import (
	"fmt"
	"strconv"
	"strings"
)

// systemdUnit returns a user unit that keeps a command running.
func systemdUnit(command []string) string {
	words := make([]string, len(command))
	for i, word := range command {
		// systemd reads C's escapes in quotes. It expands % everywhere, and $ in all but the program's path.
		if words[i] = strconv.Quote(strings.ReplaceAll(word, "%", "%%")); i > 0 {
			words[i] = strings.ReplaceAll(words[i], "$", "$$")
		}
	}
	// The server's first line of output holds its token, which the journal should not.
	return fmt.Sprintf(`[Unit]
Description=Remora, long-term memory for coding agents

[Service]
ExecStart=%s
StandardOutput=null
StandardError=journal
Restart=on-failure
RestartSec=5

[Install]
WantedBy=default.target
`, strings.Join(words, " "))
}
