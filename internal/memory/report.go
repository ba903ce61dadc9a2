package memory

import (
	"strings"

	"github.com/remora/remora/internal/analyze"
	"github.com/remora/remora/internal/redact"
	"github.com/remora/remora/internal/state"
)

// Report logs how a kind of unattended work went, for doctor and the next session start.
func (s *Store) Report(work string, err error) {
	Report(s.Home, work, err)
}

// Report is Store.Report for a store that may not open.
func Report(home, work string, err error) {
	cause := ""
	if err != nil {
		cause = LogFailure(home, work, err)
	}
	StateOf(home).Outcome(work, cause)
}

// LogFailure logs an error that is not expected to last, and returns it as logged.
func LogFailure(home, work string, err error) string {
	cause := strings.ReplaceAll(analyze.Clip(redact.Text(err.Error()), 2000), "\n", "; ")
	_ = StateOf(home).Log(state.Event{Kind: state.Failed, Detail: work + ": " + cause}) // nowhere left to report to
	return cause
}
