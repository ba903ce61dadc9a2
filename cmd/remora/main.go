// Command remora is long-term memory for coding agents.
package main

import (
	"os"

	"github.com/remora/remora/internal/cli"
)

func main() {
	os.Exit(cli.Main(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}
