package postgres

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5/pgtype"

	"github.com/remora/remora/internal/share/remote"
)

func TestAFaultOfTheClientIsNoOutageAndQuotesNoNote(t *testing.T) {
	_, cause := pgtype.NewMap().Encode(0, pgtype.TextFormatCode, []struct{ Body string }{{"The walrus is private"}}, nil)
	if !strings.Contains(fmt.Sprint(cause), "walrus") {
		t.Fatalf("pgx now says %v", cause)
	}
	if err := explain(cause, true); err == nil || errors.Is(err, remote.ErrAway) || strings.Contains(err.Error(), "walrus") {
		t.Errorf("got %v", err)
	}
}
