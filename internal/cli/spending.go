package cli

import (
	"fmt"

	"github.com/dustin/go-humanize"

	"github.com/remora/remora/internal/memory"
	"github.com/remora/remora/internal/state"
)

// spendingRows are those of stats, and none if no model has been called.
func spendingRows(s memory.Spending) (rows [][]cell) {
	tokens := func(count int) string { return humanize.Comma(int64(count)) }
	for _, use := range s.Uses {
		rows = append(rows, []cell{{dim, "spent"}, {"", fmt.Sprintf("%s: %s of %s in %d days; tokens: %s in, %s cached, %s out",
			use.Purpose, plural(use.Calls, "call"), use.Model, state.SpendDays, tokens(use.Input), tokens(use.Cached), tokens(use.Output))}})
	}
	if rows != nil {
		rows = append(rows, []cell{{dim, "today"}, {"", tokens(s.Today) + " of " + tokens(s.DailyTokens) + " background tokens"}})
	}
	return rows
}
