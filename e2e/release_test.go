package e2e

import (
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// build runs a command of the build in the checkout, with the environment that Go needs.
func (r *rig) build(env []string, program string, args ...string) string {
	r.Helper()
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env = "..", append(os.Environ(), env...)
	out, err := cmd.CombinedOutput()
	if err != nil {
		r.Fatalf("%s %q: %v\n%s", program, args, err, out)
	}
	return strings.TrimSpace(string(out))
}

// What `go install` builds is the last commit, whatever the checkout holds.
func TestReleasedProgramsDoTheMainJob(t *testing.T) {
	need(t, os.Getenv("REMORA_TEST_RELEASE") != "", "REMORA_TEST_RELEASE=1")
	r := newRig(t)
	model := r.startAnthropic()
	const module, version = "github.com/remora/remora", "v0.0.1-test"
	name := fmt.Sprintf("remora_%s_%s_%s", version, runtime.GOOS, runtime.GOARCH)
	r.build([]string{"TARGETS=" + runtime.GOOS + "/" + runtime.GOARCH}, "scripts/release", version, r.home)
	if want := fmt.Sprintf("%x  %s.tar.gz\n", sha256.Sum256([]byte(r.read(name+".tar.gz"))), name); r.read("checksums.txt") != want {
		t.Errorf("checksums.txt is not %q", want)
	}
	r.run("tar", "-xzf", filepath.Join(r.home, name+".tar.gz"), "-C", r.home)
	r.program = filepath.Join(r.home, name, "remora")
	if got := r.remora("--version"); got != "remora version "+version+"\n" {
		t.Errorf("the archive's program is %q", got)
	}
	const settings = "{\n\t\"model\": \"haiku\"\n}\n"
	r.write(".claude/settings.json", settings)
	r.remora("init", "--no-model")
	r.claude("-p", "Remember: every endpoint uses the /api/v2 prefix")
	r.remora("index")

	// Another build takes the first one's place.
	commit, checkout := r.build(nil, "git", "rev-parse", "HEAD"), r.build(nil, "git", "rev-parse", "--show-toplevel")
	r.build([]string{"GOBIN=" + filepath.Dir(r.program), "GOPRIVATE=" + module, "GIT_CONFIG_COUNT=1",
		"GIT_CONFIG_KEY_0=url.file://" + checkout + ".insteadOf", "GIT_CONFIG_VALUE_0=https://" + module},
		"go", "install", module+"/cmd/remora@"+commit)
	if got := r.remora("--version"); !strings.HasPrefix(got, "remora version v") || strings.Contains(got, version) {
		t.Errorf("the installed program is %q", got)
	}
	model.play()
	r.claude("-p", "add an endpoint for listing orders")
	if !strings.Contains(model.heard(), "/api/v2") {
		t.Errorf("the hooks did not outlive the program:\n%s", r.remora("log", "--all"))
	}
	r.remora("uninstall")
	if got := r.read(".claude/settings.json"); got != settings || strings.Contains(r.read(".claude.json"), `"remora"`) {
		t.Errorf("uninstall left a trace; the settings are %s", got)
	}
}
