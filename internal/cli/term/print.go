// Package term prints for a terminal or a pipe.
package term

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/dustin/go-humanize/english"
	"github.com/rivo/uniseg"
	xterm "golang.org/x/term"

	"github.com/remora/remora/internal/text/excerpt"
)

// Colour is how text is set off on a terminal.
type Colour string

// The colours.
const (
	Bold   Colour = "1"
	Dim    Colour = "2"
	Red    Colour = "31"
	Green  Colour = "32"
	Yellow Colour = "33"
	Cyan   Colour = "36"
)

// Printer writes to a terminal or a pipe. Its first error sticks.
type Printer struct {
	// Raw is the stream itself, for a child process.
	Raw io.Writer
	// Width is the terminal's, or 0 for a pipe, where nothing is cut.
	Width   int
	colours bool
	Err     error
}

// NewPrinter asks a terminal for its width.
func NewPrinter(w io.Writer) *Printer {
	p := &Printer{Raw: w}
	if file, ok := w.(*os.File); ok {
		if width, _, err := xterm.GetSize(int(file.Fd())); err == nil {
			const narrowest = 40
			p.Width, p.colours = max(width, narrowest), os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
		}
	}
	return p
}

func (p *Printer) Write(data []byte) (n int, err error) {
	if p.Err == nil {
		n, p.Err = p.Raw.Write(data)
	}
	return n, p.Err
}

// Line prints those of words that are not empty.
func (p *Printer) Line(words ...string) {
	var kept []string
	for _, word := range words {
		if word != "" {
			kept = append(kept, word)
		}
	}
	fmt.Fprintln(p, strings.Join(kept, " "))
}

// Linef formats a line, and makes it Harmless.
func (p *Printer) Linef(format string, args ...any) {
	p.Line(Harmless(fmt.Sprintf(format, args...)))
}

// Warn prints a warning.
func (p *Printer) Warn(text string) {
	p.Line(p.Paint(Yellow, "warning:"), Harmless(text))
}

// JSON prints a value, indented.
func (p *Printer) JSON(value any) error {
	encoder := json.NewEncoder(p.Raw)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

// Paint colours text, if the stream takes colours.
func (p *Printer) Paint(c Colour, text string) string {
	if !p.colours || text == "" {
		return text
	}
	return "\x1b[" + string(c) + "m" + text + "\x1b[0m"
}

// Cell is one column of a row.
type Cell struct {
	colour Colour
	text   string
}

// Cell returns text in this colour.
func (c Colour) Cell(text string) Cell { return Cell{c, text} }

// Plain returns text in no colour.
func Plain(text string) Cell { return Cell{text: text} }

// Table prints aligned columns, and cuts the last to the terminal's width. A pipe gets them whole, with tabs between.
func (p *Printer) Table(rows [][]Cell) {
	var widths []int
	for _, row := range rows {
		for i := range row {
			row[i].text = Flat(row[i].text)
			if i == len(widths) {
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
				c.text, gap = p.Fit(c.text, used), ""
			case p.Width > 0 && widths[i] == 0:
				continue
			case p.Width > 0:
				gap, used = strings.Repeat(" ", widths[i]-uniseg.StringWidth(c.text)+2), used+widths[i]+2
			}
			if c.colour != "" {
				c.text = p.Paint(c.colour, c.text)
			}
			line.WriteString(c.text + gap)
		}
		p.Line(line.String())
	}
}

// Fields prints the names and values of those that have a value, as a table in which nothing is cut.
func (p *Printer) Fields(fields [][2]string) {
	var rows [][]Cell
	for _, field := range fields {
		if field[1] != "" {
			rows = append(rows, []Cell{Dim.Cell(field[0]), Plain(field[1]), {}})
		}
	}
	p.Table(rows)
}

// Fit cuts text to what is left of a terminal's line.
func (p *Printer) Fit(text string, used int) string {
	const least = 20
	room := max(least, p.Width-used)
	if p.Width == 0 || uniseg.StringWidth(text) <= room {
		return text
	}
	end := 0
	for graphemes := uniseg.NewGraphemes(text); graphemes.Next() && room > graphemes.Width(); room -= graphemes.Width() {
		_, end = graphemes.Positions()
	}
	return text[:end] + "…"
}

// Indented prints text below a heading, wrapped to a terminal's width.
func (p *Printer) Indented(text string) {
	const indent = "    "
	for paragraph := range strings.SplitSeq(Harmless(text), "\n") {
		line, state := "", -1
		for rest := paragraph; rest != ""; {
			var word string
			// Unicode allows a break after any hyphen, which would part a flag from its dashes.
			for rest != "" && (word == "" || strings.HasSuffix(word, "-")) {
				var part string
				part, rest, _, state = uniseg.FirstLineSegmentInString(rest, state)
				word += part
			}
			if p.Width > 0 && line != "" && uniseg.StringWidth(indent+line+word) > p.Width {
				p.Line(indent + strings.TrimRight(line, " "))
				line = ""
			}
			line += word
		}
		p.Line(strings.TrimRight(indent+line, " "))
	}
}

// Harmless is excerpt.Harmless.
func Harmless(text string) string { return excerpt.Harmless(text) }

// Flat is Harmless, on one line.
func Flat(text string) string { return strings.Join(strings.Fields(Harmless(text)), " ") }

// Day spells a local date.
func Day(t time.Time) string { return t.Local().Format(time.DateOnly) }

// Minute spells a local time.
func Minute(t time.Time) string { return t.Local().Format("2006-01-02 15:04") }

// Plural spells a count of things.
func Plural(count int, noun string) string { return english.Plural(count, noun, "") }

// Session shortens a UUID as far as it still tells sessions apart. Those that are ordered by time share their first eight digits.
func Session(id string) string {
	const uuidLength, shortLength = 36, 13
	if len(id) == uuidLength && id[8] == '-' && id[shortLength] == '-' {
		return id[:shortLength]
	}
	return Flat(id)
}
