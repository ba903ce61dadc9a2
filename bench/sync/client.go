package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/remora/remora/bench/internal/rig"
)

// client is one machine's store.
type client struct {
	*bench
	home string
}

func (b *bench) client(name, url string) client {
	c := client{b, filepath.Join(b.Home, name)}
	for key, value := range map[string]string{"remote.kind": "postgres", "remote.url": url, "remote.key_file": b.keyFile} {
		rig.Output(c.command("config", "set", key, value))
	}
	rig.Check(os.MkdirAll(c.notesDir(), 0o700))
	return c
}

func (c client) command(args ...string) *exec.Cmd {
	return c.Command(c.Program, append(args, "--home", c.home, "--project", "shop")...)
}

func (c client) notesDir() string { return filepath.Join(c.home, "projects", "shop", "notes") }

func (c client) write(id string) {
	rig.Check(os.WriteFile(filepath.Join(c.notesDir(), id+".md"), fmt.Appendf(nil, "---\nid: %s\n---\nCrate %[1]s is full.\n", id), 0o600))
}
