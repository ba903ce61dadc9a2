package git

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
)

// Run runs a git command that only reads, and returns its output.
func Run(ctx context.Context, dir string, args ...string) (string, error) {
	return Feed(ctx, dir, nil, args...)
}

// Feed is Run for a command that is given lines to read.
func Feed(ctx context.Context, dir string, lines []string, args ...string) (string, error) {
	cmd := command(ctx, dir, lines, args...)
	out, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && ctx.Err() == nil {
		return "", fmt.Errorf("git %s in %s: %s", args[0], dir, strings.TrimSpace(string(exit.Stderr)))
	}
	return string(out), cmp.Or(ctx.Err(), err)
}

// command turns off the settings by which a repository could have git run a program, the fetching that a partial
// clone does unasked, and the variables by which a caller inside a git hook would point it at another repository.
func command(ctx context.Context, dir string, lines []string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "git", append([]string{"-C", dir, "--literal-pathspecs", "-c", "core.fsmonitor=false", "-c", "log.showSignature=false"}, args...)...)
	cmd.Env = append(slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return name == "GIT_DIR" || name == "GIT_WORK_TREE" || name == "GIT_INDEX_FILE"
	}), "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=none")
	if len(lines) > 0 {
		cmd.Stdin = strings.NewReader(strings.Join(lines, "\n") + "\n")
	}
	return cmd
}

// PatchIDs returns, by commit, a hash that is the same wherever the same change was made. Each of changes is a whole
// commit id, which may be followed by a space and the commit to compare it with. One that changes nothing is left out.
func PatchIDs(ctx context.Context, dir string, changes []string) (map[string]string, error) {
	ids := map[string]string{}
	if len(changes) == 0 {
		return ids, nil
	}
	// Without context, so that a rebase over changes nearby leaves the id as it was.
	diff := command(ctx, dir, changes, "diff-tree", "--stdin", "--root", "-p", "-U0", "--full-index", "--no-renames", "--no-ext-diff", "--no-textconv")
	patches, err := diff.StdoutPipe()
	if err == nil {
		err = diff.Start()
	}
	if err != nil {
		return nil, err
	}
	hash := command(ctx, dir, nil, "patch-id", "--stable")
	hash.Stdin = patches
	out, err := hash.Output()
	_ = patches.Close() // or the first command would wait for a reader that has failed
	if err := errors.Join(err, diff.Wait()); err != nil {
		return nil, fmt.Errorf("compare commits in %s: %w", dir, err)
	}
	for line := range strings.Lines(string(out)) {
		if id, commit, ok := strings.Cut(strings.TrimSpace(line), " "); ok {
			ids[commit] = id
		}
	}
	return ids, nil
}

// Head returns the commit that is checked out, or "" if there is none or git is missing.
func Head(root string) string {
	out, _ := Run(context.Background(), root, "rev-parse", "--verify", "--quiet", "HEAD")
	return strings.TrimSpace(out)
}

// LacksCommit is true only when git says so.
func LacksCommit(root, commit string) bool {
	if commit == "" {
		return false
	}
	exit, ok := errors.AsType[*exec.ExitError](lookFor(root, commit))
	return ok && exit.ExitCode() == 1
}

// HasCommit is true only when git says so.
func HasCommit(root, commit string) bool {
	return commit != "" && lookFor(root, commit) == nil
}

func lookFor(root, commit string) error {
	return command(context.Background(), root, nil, "cat-file", "-e", "--", commit).Run()
}
