package git

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"

	"github.com/remora/remora/internal/system/disk"
)

// ownDir returns the git folder of the worktree at root, or "".
func ownDir(root string) string {
	gitDir := filepath.Join(root, ".git")
	if info, err := os.Stat(gitDir); err != nil {
		return ""
	} else if info.IsDir() {
		return gitDir
	}
	if gitDir, err := pointedTo(gitDir, "gitdir:"); err == nil {
		return gitDir
	}
	return ""
}

// Branch returns the one that is checked out at root, or "".
func Branch(root string) string {
	gitDir := ownDir(root)
	if gitDir == "" || root == "" {
		return ""
	}
	head, _ := disk.ReadFile(filepath.Join(gitDir, "HEAD"))
	// With the reftable format, that file names only a stand-in.
	if branch, ok := strings.CutPrefix(strings.TrimSpace(string(head)), "ref: refs/heads/"); ok && branch != ".invalid" {
		return branch
	}
	return ""
}

// Worktrees returns the tops of all the worktrees of root's repository, as far as git has them on record.
func Worktrees(root string) (roots []string) {
	common, ok := commonDir(root)
	if !ok || root == "" {
		return nil
	}
	if filepath.Base(common) == ".git" {
		roots = append(roots, filepath.Dir(common))
	}
	entries, _ := os.ReadDir(filepath.Join(common, "worktrees"))
	for _, entry := range entries {
		if link, err := pointedTo(filepath.Join(common, "worktrees", entry.Name(), "gitdir"), ""); err == nil {
			roots = append(roots, filepath.Dir(link))
		}
	}
	return roots
}

// KnowsBranch reports whether the repository at main has a branch, or had it and remembers.
func KnowsBranch(main, branch string) bool {
	gitDir := filepath.Join(main, ".git")
	if disk.Exists(filepath.Join(gitDir, "refs", "heads", branch)) || disk.Exists(filepath.Join(gitDir, "refs", "remotes", "origin", branch)) {
		return true
	}
	packed, _ := disk.ReadFile(filepath.Join(gitDir, "packed-refs"))
	log, _ := disk.ReadFile(filepath.Join(gitDir, "logs", "HEAD"))
	return bytes.Contains(packed, []byte("/"+branch+"\n")) || bytes.Contains(log, []byte("merge "+branch+":"))
}

// birth is the time of something that `git init` makes and nothing changes. A move keeps it.
func birth(gitDir string) int64 {
	for _, name := range []string{"description", "hooks", "objects/info"} {
		if info, err := os.Stat(filepath.Join(gitDir, name)); err == nil {
			return info.ModTime().UnixNano()
		}
	}
	return 0
}

// commonDir finds the git folder that all worktrees of root's repository share.
func commonDir(root string) (string, bool) {
	gitDir := ownDir(root)
	if gitDir == "" || gitDir == filepath.Join(root, ".git") {
		return gitDir, gitDir != ""
	}
	if common, err := pointedTo(filepath.Join(gitDir, "commondir"), ""); err == nil {
		return common, true
	}
	return gitDir, true
}

func pointedTo(file, prefix string) (string, error) {
	data, err := disk.ReadFile(file)
	target := strings.TrimSpace(strings.TrimPrefix(string(data), prefix))
	if !filepath.IsAbs(target) {
		target = filepath.Join(filepath.Dir(file), target)
	}
	return disk.RealPath(target), err
}
