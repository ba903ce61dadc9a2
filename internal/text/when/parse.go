// Package when reads dates as people and programs write them.
package when

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/araddon/dateparse"

	"github.com/remora/remora/internal/text/lazy"
)

// ErrAmbiguous is wrapped by the error for a date that can be read in two ways.
var ErrAmbiguous = errors.New("ambiguous")

const (
	advice    = "write it like 2026-03-02T10:00:00Z"
	maxLength = 100
)

var (
	yearLast  = lazy.Regexp(`^(\d\d?)[/.-](\d\d?)[/.-](\d{4}|\d\d?)\b,?`)
	yearFirst = lazy.Regexp(`^(\d{4}) ?[/.年-] ?(\d\d?) ?[/.月-] ?(\d\d?)(?: ?[日号]|[Tt,]|\b) *`)
	unixTime  = lazy.Regexp(`^(\d{9,10})(?:\.(\d{1,9})\d*)?$`)
)

// Parse reads a date, with or without a time of day, or a Unix time in seconds or finer.
// No zone means local time. 03/02/2026 is refused as ambiguous; 25/03/2026 and 03/25/2026 are not.
func Parse(s string) (time.Time, error) {
	if t, err := time.Parse(time.RFC3339, s); err == nil {
		return t, nil
	}
	if len(s) > maxLength {
		return time.Time{}, fmt.Errorf("%.30q… is not a date: %s", s, advice)
	}
	spelled, certain := yearToFront(strings.Join(strings.Fields(s), " "))
	if !certain {
		return time.Time{}, fmt.Errorf("the date %q is %w, as its numbers fit more than one order: %s", s, ErrAmbiguous, advice)
	}
	t, ok := parseAny(spelled)
	if !ok {
		return time.Time{}, fmt.Errorf("%q is not a date: %s", s, advice)
	}
	// Go reads a zone name that it does not know as UTC, and CST is both Chicago and Shanghai.
	if zone, offset := t.Zone(); offset == 0 && t.Location() != time.Local && zone != "" && zone != "UTC" && zone != "GMT" {
		return time.Time{}, fmt.Errorf("the time zone in %q is %w: %s", s, ErrAmbiguous, advice)
	}
	return t, nil
}

// yearToFront respells a leading numeric date as ISO 8601, or reports that its order cannot be told.
func yearToFront(s string) (string, bool) {
	if m := yearFirst().FindStringSubmatch(s); m != nil {
		return iso(m[1], m[2], m[3], s[len(m[0]):]), true
	}
	m := yearLast().FindStringSubmatch(s)
	if m == nil {
		return s, true
	}
	month, day, year := pad(m[1]), pad(m[2]), m[3]
	if month > "12" {
		month, day = day, month
	}
	return iso(year, month, day, s[len(m[0]):]), len(year) == 4 && (day > "12" || day == month)
}

func iso(year, month, day, clock string) string {
	return strings.TrimSpace(year + "-" + pad(month) + "-" + pad(day) + " " + strings.ToUpper(strings.TrimSpace(clock)))
}

func pad(number string) string {
	return strings.Repeat("0", 2-len(number)) + number
}

func parseAny(s string) (t time.Time, ok bool) {
	if m := unixTime().FindStringSubmatch(s); m != nil {
		seconds, _ := strconv.ParseInt(m[1], 10, 64) // the pattern admits only digits
		nanos, _ := strconv.ParseInt((m[2] + "000000000")[:9], 10, 64)
		return time.Unix(seconds, nanos), true
	}
	if t, err := time.Parse("20060102T150405Z0700", s); err == nil {
		return t, true
	}
	// dateparse panics on some malformed input, which leaves ok false.
	defer func() { _ = recover() }()
	t, err := dateparse.ParseIn(s, time.Local)
	return t, err == nil && t.Year() >= 1000 && t.Year() <= 9999
}
