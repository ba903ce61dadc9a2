// Package postgres keeps the notes and turns that machines share in PostgreSQL, with pgvector.
package postgres

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/remora/remora/internal/system/config"
	"github.com/remora/remora/internal/system/disk"
)

const (
	connectPatience = 5 * time.Second
	// patience bounds one statement, so that a connection which has died silently is noticed.
	patience = 2 * time.Minute
)

// Server is a database that can be connected to.
type Server struct {
	config *pgx.ConnConfig
}

// New reads the settings, and uses no network. If they give no password, it is looked for where psql would.
func New(settings config.Remote) (*Server, error) {
	if !settings.URL.IsDatabase() {
		return nil, errors.New("remote.url names no database; run `remora config set remote.url postgres://USER@HOST/DATABASE`")
	}
	address, password := settings.URL.Split()
	parsed, err := pgx.ParseConfig(address) // whose errors quote it
	if err != nil {
		return nil, fmt.Errorf("remote.url: %w", err)
	}
	unescaped, _ := url.PathUnescape(password) // a lone % stands for itself
	parsed.Password = cmp.Or(unescaped, password, parsed.Password)
	parsed.ConnectTimeout = cmp.Or(parsed.ConnectTimeout, connectPatience)
	parsed.RuntimeParams["application_name"] = cmp.Or(parsed.RuntimeParams["application_name"], "remora")
	if parsed.DefaultQueryExecMode == pgx.QueryExecModeCacheStatement {
		parsed.DefaultQueryExecMode = pgx.QueryExecModeCacheDescribe
	}
	if settings.KeyFile != "" {
		text, err := disk.ReadText(settings.KeyFile, 16<<10)
		if err != nil {
			return nil, fmt.Errorf("read remote.key_file: %w", err)
		}
		if parsed.Password = strings.TrimSpace(text); parsed.Password == "" || strings.Contains(parsed.Password, "\n") {
			return nil, fmt.Errorf("%s must hold the password and nothing else", settings.KeyFile)
		}
	}
	return &Server{parsed}, nil
}

// Address tells this database from any other, whoever connects to it.
func (s *Server) Address() string {
	return net.JoinHostPort(s.config.Host, strconv.Itoa(int(s.config.Port))) + "/" + cmp.Or(s.config.Database, s.config.User)
}

// Conn is a connection on behalf of one project. It is not safe for concurrent use.
//
// A pooler may run each transaction in another session, so nothing is left in one: no setting, lock or prepared statement.
type Conn struct {
	conn    *pgx.Conn
	project string
}

// Connect opens a database whose schema is the one that this program knows. With install, it sets that up if need be.
func (s *Server) Connect(ctx context.Context, project string, install bool) (*Conn, error) {
	conn, err := pgx.ConnectConfig(ctx, s.config)
	if err != nil {
		return nil, explain(err, false)
	}
	c := &Conn{conn, project}
	if err := c.prepare(ctx, install); err != nil {
		c.Close()
		return nil, err
	}
	return c, nil
}

func (c *Conn) prepare(ctx context.Context, install bool) error {
	if encoding := c.conn.PgConn().ParameterStatus("server_encoding"); encoding != "UTF8" {
		return fmt.Errorf("the database's encoding is %s; create one with `createdb --encoding UTF8 --template template0`", encoding)
	}
	return c.call(ctx, func(ctx context.Context) error { return c.checkSchema(ctx, install) })
}

// Close ends the connection.
func (c *Conn) Close() {
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	_ = c.conn.Close(ctx) // all that was asked has been answered
}

func (c *Conn) call(ctx context.Context, statement func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	err := statement(ctx)
	return explain(err, !c.conn.IsClosed() && ctx.Err() == nil)
}

// write runs a statement that sees what was committed while it waited, whatever the server's default of isolation.
// The whole transaction is sent at once, so a client that then goes quiet holds no lock.
func (c *Conn) write(ctx context.Context, queue func(*pgx.Batch)) error {
	var batch pgx.Batch
	batch.Queue("BEGIN ISOLATION LEVEL READ COMMITTED")
	queue(&batch)
	batch.Queue("COMMIT")
	return c.call(ctx, func(ctx context.Context) error {
		err := c.conn.SendBatch(ctx, &batch).Close()
		if err != nil && !c.conn.IsClosed() {
			_, _ = c.conn.Exec(ctx, "ROLLBACK") // err is the one that tells
		}
		return err
	})
}
