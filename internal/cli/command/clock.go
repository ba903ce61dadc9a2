package command

import (
	"fmt"
	"os"
	"strings"
	"time"
)

// clock is where Remora gets the time, for every date and age. REMORA_NOW stands in for it in a replay.
func clock() (func() time.Time, error) {
	given := strings.TrimSpace(os.Getenv("REMORA_NOW"))
	if given == "" {
		return time.Now, nil
	}
	now, err := time.Parse(time.RFC3339, given)
	if err != nil {
		return time.Now, fmt.Errorf("REMORA_NOW must be a time such as 2026-03-02T10:00:00Z, not %q", given)
	}
	return now.Local, nil
}
