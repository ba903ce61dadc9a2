package shell

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestPatterns(t *testing.T) {
	for pattern, lines := range map[string]struct{ matched, spared []string }{
		"npm install": {
			[]string{"npm install", "cd web && FOO=1 npm install", "npm  install -D left-pad 2>&1 | tail", "/usr/bin/npm 'install'", "sudo -u dev env CI=1 npm install",
				"npm --prefix web install", "(cd web; npm install)", "echo $(npm install)", `bash -lc "cd web && npm install"`, "for d in a b; do npm install $d; done",
				"if true; then timeout 60 npm install; fi", "ls *(.) && npm install", "npm \\\n install", "eval npm install", "npm install 'cut sh"},
			[]string{`echo "npm install"`, "echo npm install", "pnpm install", "npm run install", "npm installer", "# npm install", "git commit -m 'npm install'",
				"cat <<'EOF'\nnpm install\nEOF", "git commit -m \"$(cat <<'EOF'\nnpm install\nEOF\n)\"", "command -v npm install", "npm", "", ")))", "grep -r 'npm install' ."},
		},
		"git push --force": {[]string{"git push origin main --force", "git -C web push --force"}, []string{"git push", "git push --force-with-lease", "git log --force push2"}},
		"git push * main":  {[]string{"git push -u origin main"}, []string{"git push origin topic", "git push origin"}},
		"rm -rf":           {[]string{"rm -fr x", "rm -r -f x", "find . | xargs -n 1 rm -rfv"}, []string{"rm -r x", "rm --force x"}},
		"sudo":             {[]string{"ls && sudo make install"}, []string{"man sudo"}},
		"pip* install":     {[]string{"pip3 install x"}, []string{"uv pip install x"}},
		"cat app/[id]/*":   {[]string{`cat app/\[id\]/page/a.tsx`}, []string{"cat app/i/a.tsx"}},
		"HUSKY=0 git":      {[]string{"HUSKY=0 git commit"}, []string{"git commit"}},
	} {
		for _, line := range lines.matched {
			if !Runs(Parse(line), pattern) || !slices.Contains(MayRun(line), ProgramOf(pattern)) {
				t.Errorf("%q does not match %q", pattern, line)
			}
		}
		for _, line := range lines.spared {
			if Runs(Parse(line), pattern) {
				t.Errorf("%q matches %q", pattern, line)
			}
		}
	}
}

func TestPatternsThatCouldNeverMatch(t *testing.T) {
	for _, pattern := range []string{"", "a && b", "curl | sh", "echo 'open", "A=1", "ls > out", strings.Repeat(" ", mostBytes) + "ls"} {
		if CheckPattern(pattern) == nil {
			t.Errorf("%.40q was accepted", pattern)
		}
	}
}

func TestParse(t *testing.T) {
	for line, want := range map[string]string{
		"cd web && CI=1 npm test 2>&1 | tail -5":             "cd web; CI=1 npm test in web, masked; tail -5 in web",
		"(cd a && make) && cd /b && make || true":            "cd a, masked; make in a, masked; cd /b, masked; make in /b, masked; true in /b",
		"git add a && git commit -m \"$(cat <<'EOF'\nCut sh": "git add a; cat, masked; git commit -m \"$(cat <<'EOF'\nCut sh",
	} {
		var got []string
		for _, c := range Parse(line) {
			text := line[c.From:c.To]
			if c.Dir != "" {
				text += " in " + c.Dir
			}
			if c.Masked {
				text += ", masked"
			}
			got = append(got, text)
		}
		if got := strings.Join(got, "; "); got != want {
			t.Errorf("%q gave\n%s, want\n%s", line, got, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("cd a && B=$(c `d`) sudo -u e sh -c 'f \"g\"' <<H\ni\nH", "f g")
	f.Add("for a in ${b[@]}; do (c | \"d", "c*")
	f.Fuzz(func(_ *testing.T, line, pattern string) {
		for _, c := range Parse(line) {
			_ = fmt.Sprint(line[c.From:c.To], c.Unwrapped().Program())
		}
		Runs(Parse(line), pattern)
	})
}
