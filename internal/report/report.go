// Package report counts what memory holds and has done, and finds what stands in its way.
package report

import (
	"time"

	"github.com/remora/remora/internal/code"
	"github.com/remora/remora/internal/model"
	"github.com/remora/remora/internal/share"
	"github.com/remora/remora/internal/store"
	"github.com/remora/remora/internal/system/config"
)

// Reporter looks at one store.
type Reporter struct {
	Home     string
	Config   config.Config
	Now      func() time.Time
	Store    *store.Store
	Embedder *model.Embedder
	Meter    model.Meter
	Code     code.Reader
	Remotes  share.Remotes
}

func count(holds bool) int {
	if holds {
		return 1
	}
	return 0
}
