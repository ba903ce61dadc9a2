package git

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func inShell(t *testing.T, dir, script string) string {
	t.Helper()
	cmd := exec.Command("sh", "-ec", script)
	cmd.Dir, cmd.Env = dir, []string{"HOME=" + dir, "PATH=" + os.Getenv("PATH"), "GIT_AUTHOR_NAME=dev", "GIT_COMMITTER_NAME=dev", "EMAIL=dev@example.com"}
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v %s", script, err, out)
	}
	return strings.TrimSpace(string(out))
}

func TestAskingForACommitFetchesNothing(t *testing.T) {
	dir := t.TempDir()
	later := inShell(t, dir, `git init -q origin; cd origin; git config uploadpack.allowFilter true; git commit -qm one --allow-empty
		git clone -q --filter=blob:none "file://$PWD" ../clone; git commit -qm two --allow-empty; git rev-parse HEAD`)
	if HasCommit(filepath.Join(dir, "clone"), later) {
		t.Error("a partial clone fetched the commit")
	}
}

func TestCommitsAreThoseOfTheFolderInsideAGitHook(t *testing.T) {
	dir := t.TempDir()
	head := inShell(t, dir, `git init -q other; git init -q ours; cd ours; git commit -qm one --allow-empty; git rev-parse HEAD`)
	t.Setenv("GIT_DIR", filepath.Join(dir, "other", ".git"))
	if ours := filepath.Join(dir, "ours"); Head(ours) != head || !HasCommit(ours, head) || LacksCommit(ours, head) {
		t.Error("git was asked about the repository that GIT_DIR names")
	}
}
