package scribe

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/system/disk"
	"github.com/remora/remora/internal/system/ident"
	"github.com/remora/remora/internal/text/analyze"
)

const (
	blockStart = "## Scribe ["
	clock      = "15:04 UTC"
	sumLength  = 16
)

// write appends a block to today's file, in one write, since the agent appends to it too.
// Its hash is recorded first, so that after a crash the file itself tells whether it got there.
func (r *run) write(b Block, turns []memory.Turn) error {
	p := passage{Agent: b.Agent, Session: b.Session}
	for _, turn := range turns {
		p.Keys = append(p.Keys, turn.Key)
	}
	if len(b.Entries) > 0 {
		now := r.Now().UTC()
		b.Path, b.Markdown = filepath.Join(r.Dir, now.Format(time.DateOnly)+".md"), markdown(b, now)
		p.File, p.Size, p.Sum = b.Path, len(b.Markdown), ident.Derive(sumLength, b.Markdown)
		if !r.DryRun {
			if err := r.append(p, b.Markdown, now); err != nil {
				return err
			}
		}
		r.Blocks = append(r.Blocks, b)
	}
	if r.DryRun {
		return nil
	}
	return r.progress.finish(p)
}

func (r *run) append(p passage, text string, now time.Time) error {
	if err := r.progress.intend(p); err != nil {
		return err
	}
	lead := "\n"
	if info, err := os.Stat(p.File); err != nil || info.Size() == 0 {
		lead = "# " + now.Format(time.DateOnly) + "\n\n"
	}
	return disk.Append(p.File, []byte(lead+text))
}

func markdown(b Block, now time.Time) string {
	text := blockStart + now.Format(clock) + "] " + b.Label + "\n"
	for _, entry := range b.Entries {
		paragraph := oneLine(entry.Text)
		if strings.IndexAny(paragraph, "#`~<") == 0 {
			paragraph = `\` + paragraph // or it would open a heading, or a block that swallows the rest of the day
		}
		text += "\n### " + oneLine(entry.Title) + "\n" + paragraph + "\n"
	}
	return text
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// labelOf names the agent and the last two parts of its chat's key.
func labelOf(given, agent, key, session string) string {
	parts := strings.Split(cmp.Or(key, analyze.Clip(session, 8)), ":")
	return oneLine(cmp.Or(given, agent+"/"+strings.Join(parts[max(0, len(parts)-2):], ":")))
}

// holds reports whether a passage's text is in its file.
func holds(p passage) bool {
	data, _ := disk.ReadFile(p.File) // a file that is not there holds nothing
	for rest := string(data); ; rest = rest[1:] {
		at := strings.Index(rest, blockStart)
		if at < 0 || len(rest)-at < p.Size {
			return false
		}
		if rest = rest[at:]; ident.Derive(sumLength, rest[:p.Size]) == p.Sum {
			return true
		}
	}
}

// lastBlocks finds when each label was last written, by whatever kept the folder before.
func lastBlocks(dir string) map[string]time.Time {
	last := map[string]time.Time{}
	entries, _ := os.ReadDir(dir) // it need not exist yet
	for _, entry := range entries {
		day, isMarkdown := strings.CutSuffix(entry.Name(), ".md")
		if !isMarkdown || len(day) != len(time.DateOnly) {
			continue
		}
		const maxBytes = 64 << 20
		text, _ := disk.ReadText(filepath.Join(dir, entry.Name()), maxBytes) // at worst, its sessions are written again
		for line := range strings.Lines(text) {
			stamp, label, _ := strings.Cut(line, "] ")
			if at, err := time.Parse(time.DateOnly+blockStart+clock, day+stamp); err == nil && at.After(last[oneLine(label)]) {
				last[oneLine(label)] = at
			}
		}
	}
	return last
}

// resolved spells a folder the same way before and after it is created.
func resolved(dir string) string {
	if dir = disk.RealPath(dir); !disk.Exists(dir) && filepath.Dir(dir) != dir {
		return filepath.Join(resolved(filepath.Dir(dir)), filepath.Base(dir))
	}
	return dir
}
