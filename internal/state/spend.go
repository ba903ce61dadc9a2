package state

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/remora/remora/internal/disk"
	"github.com/remora/remora/internal/ident"
)

// SpendDays is how many days of spending are kept.
const SpendDays = 30

// ErrCapped is wrapped by the error for a call that would pass the day's limit.
var ErrCapped = errors.New("model.daily_tokens is used up")

// Charge is what one call of a model cost or, until it ends, the most that it may.
type Charge struct {
	ID      string `json:"id"`
	Purpose string `json:"purpose"`
	Model   string `json:"model"`
	Input   int    `json:"input"`
	Output  int    `json:"output"`
	Cached  int    `json:"cached"`
	// Counted is its share of the daily limit.
	Counted int `json:"counted"`
}

func (d Dir) spendPath(day time.Time) string {
	return d.Path("spend", day.Format(time.DateOnly)+".jsonl")
}

// Reserve books a charge before its call, so that processes which call at once cannot pass the limit
// between them. settle replaces it with the true one; if the process dies first, it stands.
func (d Dir) Reserve(ctx context.Context, most Charge, limit int) (settle func(Charge) error, err error) {
	unlock, err := disk.Lock(ctx, d.Path("spend.lock"))
	if err != nil {
		return nil, err
	}
	defer unlock()
	today := time.Now()
	charges, err := d.Charges(today)
	if err != nil {
		return nil, err
	}
	left := limit
	for _, charge := range charges {
		left -= charge.Counted
	}
	if most.Counted > max(0, left) {
		return nil, fmt.Errorf("%w: a call may take %d tokens and %d are left today; wait, or raise it with `remora config set`",
			ErrCapped, most.Counted, max(0, left))
	}
	for _, path := range paths(d.Path("spend")) {
		if filepath.Base(path) <= filepath.Base(d.spendPath(today.AddDate(0, 0, -SpendDays))) {
			_ = os.Remove(path) // tried again next time
		}
	}
	id := ident.Random(12)
	settle = func(charge Charge) error {
		charge.ID = id
		return disk.Append(d.spendPath(today), lines(charge))
	}
	return settle, settle(most)
}

// Charges returns the calls of one local day.
func (d Dir) Charges(day time.Time) ([]Charge, error) {
	records, err := read[Charge](d.spendPath(day))
	var charges []Charge
	position := map[string]int{}
	for _, record := range records {
		if at, ok := position[record.ID]; ok {
			charges[at] = record
		} else {
			position[record.ID], charges = len(charges), append(charges, record)
		}
	}
	return charges, err
}
