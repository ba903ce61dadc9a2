package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"
	"time"
	"unicode"

	"github.com/dustin/go-humanize/english"
	"github.com/rivo/uniseg"
	"golang.org/x/term"
)

type colour string

const (
	bold   colour = "1"
	dim    colour = "2"
	red    colour = "31"
	green  colour = "32"
	yellow colour = "33"
	cyan   colour = "36"
)

// printer writes to a terminal or a pipe. Its first error sticks.
type printer struct {
	w io.Writer
	// width is the terminal's, or 0 for a pipe, where nothing is cut.
	width   int
	colours bool
	err     error
}

func newPrinter(w io.Writer) *printer {
	p := &printer{w: w}
	if file, ok := w.(*os.File); ok {
		if width, _, err := term.GetSize(int(file.Fd())); err == nil {
			const narrowest = 40
			p.width, p.colours = max(width, narrowest), os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
		}
	}
	return p
}

func (p *printer) Write(data []byte) (n int, err error) {
	if p.err == nil {
		n, p.err = p.w.Write(data)
	}
	return n, p.err
}

// line prints those of words that are not empty.
func (p *printer) line(words ...string) {
	var kept []string
	for _, word := range words {
		if word != "" {
			kept = append(kept, word)
		}
	}
	fmt.Fprintln(p, strings.Join(kept, " "))
}

func (p *printer) linef(format string, args ...any) {
	p.line(harmless(fmt.Sprintf(format, args...)))
}

func (p *printer) warn(text string) {
	p.line(p.paint(yellow, "warning:"), harmless(text))
}

func (p *printer) json(value any) error {
	encoder := json.NewEncoder(p.w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

func (p *printer) paint(c colour, text string) string {
	if !p.colours || text == "" {
		return text
	}
	return "\x1b[" + string(c) + "m" + text + "\x1b[0m"
}

// cell is one column of a row.
type cell struct {
	colour colour
	text   string
}

// table prints aligned columns, and cuts the last to the terminal's width. A pipe gets them whole, with tabs between.
func (p *printer) table(rows [][]cell) {
	var widths []int
	for _, row := range rows {
		for i := range row {
			if row[i].text = flat(row[i].text); i == len(widths) {
				widths = append(widths, 0)
			}
			widths[i] = max(widths[i], uniseg.StringWidth(row[i].text))
		}
	}
	for _, row := range rows {
		var line strings.Builder
		used := 0
		for i, c := range row {
			gap := "\t"
			switch {
			case i == len(row)-1:
				c.text, gap = p.fit(c.text, used), ""
			case p.width > 0 && widths[i] == 0:
				continue
			case p.width > 0:
				gap, used = strings.Repeat(" ", widths[i]-uniseg.StringWidth(c.text)+2), used+widths[i]+2
			}
			if c.colour != "" {
				c.text = p.paint(c.colour, c.text)
			}
			line.WriteString(c.text + gap)
		}
		p.line(line.String())
	}
}

// fit cuts text to what is left of a terminal's line.
func (p *printer) fit(text string, used int) string {
	const least = 20
	room := max(least, p.width-used)
	if p.width == 0 || uniseg.StringWidth(text) <= room {
		return text
	}
	end := 0
	for graphemes := uniseg.NewGraphemes(text); graphemes.Next() && room > graphemes.Width(); room -= graphemes.Width() {
		_, end = graphemes.Positions()
	}
	return text[:end] + "…"
}

// indented prints text below a heading, wrapped to a terminal's width.
func (p *printer) indented(text string) {
	const indent = "    "
	for paragraph := range strings.SplitSeq(harmless(text), "\n") {
		line, state := "", -1
		for rest := paragraph; rest != ""; {
			var word string
			word, rest, _, state = uniseg.FirstLineSegmentInString(rest, state)
			if p.width > 0 && line != "" && uniseg.StringWidth(indent+line+word) > p.width {
				p.line(indent + strings.TrimRight(line, " "))
				line = ""
			}
			line += word
		}
		p.line(strings.TrimRight(indent+line, " "))
	}
}

// harmless removes the control characters with which stored text could command a terminal.
func harmless(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return -1
		}
		return r
	}, text)
}

func flat(text string) string { return strings.Join(strings.Fields(harmless(text)), " ") }

func day(t time.Time) string    { return t.Local().Format(time.DateOnly) }
func minute(t time.Time) string { return t.Local().Format("2006-01-02 15:04") }

func plural(count int, noun string) string { return english.Plural(count, noun, "") }
