package host

import (
	"time"
)

// ToolPatience is how long a host should wait for a tool: a little more than an agent may give ask_live_memory.
const ToolPatience = 11 * time.Minute

// Secrets are the variables that hold keys to a model or a remote. Some hosts withhold them from an MCP server unless its entry names them.
var Secrets = []string{"ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "OPENAI_API_KEY", "GEMINI_API_KEY", "GOOGLE_API_KEY", "SUPERMEMORY_API_KEY", "PGPASSWORD"}

// Variables are the others that the server needs, for a host that passes on none unasked.
var Variables = []string{
	"REMORA_OFF", "REMORA_MODELS", "ANTHROPIC_BASE_URL", "OPENAI_BASE_URL", "SUPERMEMORY_BASE_URL", "CLAUDE_CONFIG_DIR", "CODEX_HOME", "GEMINI_CLI_HOME",
	"HTTPS_PROXY", "HTTP_PROXY", "NO_PROXY", "https_proxy", "http_proxy", "no_proxy", "SSL_CERT_FILE", "SSL_CERT_DIR",
}

// Server returns the entry by which hosts start Remora's MCP server.
func (e Env) Server() map[string]any {
	args := e.Args("mcp")
	return map[string]any{"command": args[0], "args": args[1:]}
}
