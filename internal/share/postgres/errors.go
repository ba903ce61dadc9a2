package postgres

import (
	"errors"
	"fmt"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/remora/remora/internal/share/remote"
)

// The SQLSTATE codes that are told apart.
const (
	poolerFault    = "08P01"
	notSupported   = "0A000"
	notAuthorised  = "28000"
	wrongPassword  = "28P01"
	noSuchDatabase = "3D000"
	notAllowed     = "42501"
	noSuchTable    = "42P01"
	shuttingDown   = "57P01"
	notReady       = "57P03"
)

func codeOf(err error) string {
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok {
		return refusal.Code
	}
	return ""
}

// explain adds the next step to an error. connected says that the connection has outlived it.
func explain(err error, connected bool) error {
	if err == nil || errors.Is(err, errSchema) {
		return err
	}
	refusal, refused := errors.AsType[*pgconn.PgError](err)
	code := codeOf(err)
	if code == poolerFault { // PgBouncer has one code for everything
		switch {
		case strings.Contains(refusal.Message, "authentication"), strings.Contains(refusal.Message, "no such user"):
			code = wrongPassword
		case strings.Contains(refusal.Message, "no such database"):
			code = noSuchDatabase
		case !connected:
			code = notReady
		}
	}
	switch {
	case !refused && connected:
		for errors.Unwrap(err) != nil { // the outer ones quote what was to be sent
			err = errors.Unwrap(err)
		}
		return fmt.Errorf("talk to PostgreSQL: %w", err)
	case !refused || code == shuttingDown || code == notReady:
		// There is a line for each address and each way of connecting that was tried.
		lines := strings.Split(err.Error(), "\n\t")
		return fmt.Errorf("%w: %s; check that it is running, and remote.url", remote.ErrAway, lines[len(lines)-1])
	}
	switch code {
	case wrongPassword, notAuthorised:
		return fmt.Errorf("PostgreSQL refused: %s; check the user in remote.url, and the password in remote.key_file, PGPASSWORD or ~/.pgpass", refusal.Message)
	case noSuchDatabase:
		return fmt.Errorf("PostgreSQL refused: %s; create it, or correct remote.url", refusal.Message)
	case notAllowed:
		return fmt.Errorf("PostgreSQL refused: %s; ask the database's owner for access to the schema remora", refusal.Message)
	}
	return fmt.Errorf("PostgreSQL answered %w", refusal)
}
