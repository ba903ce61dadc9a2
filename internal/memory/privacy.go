package memory

import (
	"slices"

	"github.com/remora/remora/internal/analyze"
	"github.com/remora/remora/internal/config"
	"github.com/remora/remora/internal/disk"
	"github.com/remora/remora/internal/history"
	"github.com/remora/remora/internal/inject"
	"github.com/remora/remora/internal/redact"
)

// maxTurnChars is the most of one turn that is kept. Past it, a turn is a pasted file or log.
const maxTurnChars = 100_000

// scrub removes what is never stored: Remora's own blocks, secrets and private spans.
func scrub(text string) string {
	// The margin lets a secret that straddles the limit be recognised.
	const margin = 10_000
	return analyze.Clip(redact.Text(inject.Strip(analyze.Clip(text, maxTurnChars+margin))), maxTurnChars)
}

// mask hides secrets and privacy.words in a text that is kept or sent whatever privacy.on_match says.
func (s *Store) mask(text string) string {
	masked, _ := redact.Words(redact.Text(text), s.Config.Privacy.Words)
	return masked
}

// screen applies privacy.words to a note's text. action is what privacy.on_match asks for, if a word was found.
func (s *Store) screen(text string) (screened, action string) {
	masked, found := redact.Words(text, s.Config.Privacy.Words)
	switch {
	case !found:
		return text, ""
	case s.Config.Privacy.OnMatch == config.Redact:
		return masked, config.Redact
	}
	return text, s.Config.Privacy.OnMatch
}

// storable returns a turn as history may hold it, or false if it may not. Turns cannot be
// held for review, so under that setting their sensitive words are masked.
func (s *Store) storable(turn history.Turn) (history.Turn, bool) {
	sensitive := false
	clean := func(text string) string {
		masked, found := redact.Words(scrub(text), s.Config.Privacy.Words)
		sensitive = sensitive || found
		return masked
	}
	turn.Text, turn.Speaker = clean(turn.Text), clean(turn.Speaker)
	turn.Commands, turn.Files = slices.Clone(turn.Commands), slices.Clone(turn.Files)
	for _, list := range [][]string{turn.Commands, turn.Files} {
		for i := range list {
			list[i] = clean(list[i])
		}
	}
	empty := turn.Text == "" && len(turn.Commands)+len(turn.Files) == 0
	return turn, !empty && (!sensitive || s.Config.Privacy.OnMatch != config.Skip)
}

// Excluded reports whether privacy.exclude forbids recording what happens in dir.
func (s *Store) Excluded(dir string) bool {
	return dir != "" && slices.ContainsFunc(s.Config.Privacy.Exclude, func(path string) bool {
		return disk.Within(s.configured(path), disk.RealPath(dir))
	})
}
