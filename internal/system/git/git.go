// Package git tells where a folder stands in its repository, from git's own files, and runs git commands that only read.
package git

import (
	"io"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/go-git/gcfg"

	"github.com/remora/remora/internal/system/disk"
)

// Checkout is where a folder stands in git. Outside git, both of its paths are the folder.
type Checkout struct {
	// Root is the top of the worktree that holds the folder.
	Root string
	// Main is the top of the repository's main worktree.
	Main string
	// Origin is the normalised address of the remote "origin", if there is one.
	Origin string
	// Birth is the same for one repository wherever it is moved, and zero outside git.
	Birth int64
}

// SameRepository reports whether two checkouts are worktrees of one repository, or clones of one origin.
func (c Checkout) SameRepository(other Checkout) bool {
	return c.Main == other.Main || c.Origin != "" && c.Origin == other.Origin
}

// Locate reads git's own files, since starting git would cost a hook a third of its time.
func Locate(dir string) Checkout {
	dir = disk.RealPath(dir)
	for root := dir; ; root = filepath.Dir(root) {
		if common, ok := commonDir(root); ok {
			main := common
			if filepath.Base(common) == ".git" {
				main = filepath.Dir(common)
			}
			return Checkout{Root: root, Main: main, Origin: NormaliseOrigin(originURL(common), main), Birth: birth(common)}
		}
		if filepath.Dir(root) == root {
			return Checkout{Root: dir, Main: dir}
		}
	}
}

func originURL(gitDir string) string {
	text, _ := disk.ReadText(filepath.Join(gitDir, "config"), 16<<20)
	var address string
	// The error is ours, to stop early, or a config that names no origin before it breaks.
	_ = gcfg.ReadWithCallback(strings.NewReader(text), func(section, subsection, key, value string, _ bool) error {
		if strings.EqualFold(section, "remote") && subsection == "origin" && strings.EqualFold(key, "url") {
			address = value
			return io.EOF
		}
		return nil
	})
	return address
}

// NormaliseOrigin gives the ssh and https addresses of a repository one spelling, without credentials.
func NormaliseOrigin(address, base string) string {
	host, path, scp := strings.Cut(address, ":")
	switch parsed, err := url.Parse(address); {
	case address == "":
		return ""
	case err == nil && parsed.Scheme == "file":
		host, path = "", parsed.Path
	case err == nil && parsed.Host != "":
		host, path = parsed.Hostname(), parsed.Path
	case scp && len(host) > 1 && !strings.Contains(host, "/"):
		host = host[strings.LastIndex(host, "@")+1:]
	case filepath.IsAbs(address):
		host, path = "", address
	default:
		host, path = "", filepath.Join(base, address)
	}
	path = strings.TrimSuffix(strings.Trim(filepath.ToSlash(path), "/"), ".git")
	return strings.ToLower(host + "/" + strings.TrimSuffix(path, "/"))
}
