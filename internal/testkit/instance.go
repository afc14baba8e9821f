package testkit

import (
	"context"
	"encoding/base64"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"golang.org/x/crypto/argon2"

	"example.com/laneway/db"
	"example.com/laneway/internal/postgres"
	"example.com/laneway/internal/server"
)

// Password is every test user's.
const Password = "a long enough password"

// Instance is a server on a loopback port.
type Instance struct {
	*server.Server

	URL         string // the public URL
	DatabaseURL string
	DB          *postgres.DB // the instance's own
	SQL         SQL
	// Stop shuts the instance down. It is also called when the test ends.
	Stop func()

	t    testing.TB
	http *http.Client
}

// An Option changes an instance's configuration.
type Option func(*server.Config)

// Start runs an instance on an empty database, which earlier tests may have used. The test fails if the instance logs an error.
func Start(t testing.TB, options ...Option) *Instance {
	t.Helper()
	d := borrowDatabase(t)
	return serve(t, d.db, SQL{Pool: d.sql, t: t}, append([]Option{nothingOverdue}, options...))
}

// StartFresh is Start on a database that nobody has used, for a test that counts what PostgreSQL reads or waits for.
func StartFresh(t testing.TB, options ...Option) *Instance {
	t.Helper()
	return StartWith(t, postgres.OpenLazily, Database(t), append([]Option{nothingOverdue}, options...)...)
}

func nothingOverdue(c *server.Config) { c.Jobs.NothingOverdue = true }

// Sibling runs another instance on the same database.
func (i *Instance) Sibling(options ...Option) *Instance {
	i.t.Helper()
	return StartOn(i.t, i.DatabaseURL, options...)
}

// StartOn migrates the database first, and runs the periodic jobs at once, as a real server does.
func StartOn(t testing.TB, databaseURL string, options ...Option) *Instance {
	t.Helper()
	_, err := postgres.Migrator{Files: db.Migrations, Log: logTo(t)}.Run(t.Context(), databaseURL)
	Check(t, err)
	return StartWith(t, postgres.OpenLazily, databaseURL, options...)
}

// StartWith runs an instance on connections of its own, which stopping it closes.
func StartWith(t testing.TB, open func(context.Context, string) (*postgres.DB, error), databaseURL string, options ...Option) *Instance {
	t.Helper()
	database, err := open(t.Context(), databaseURL)
	Check(t, err)
	t.Cleanup(database.Close)
	i := serve(t, database, Connect(t, databaseURL), options)
	stop := i.Stop
	i.Stop = func() {
		stop()
		database.Close()
	}
	return i
}

func serve(t testing.TB, database *postgres.DB, sql SQL, options []Option) *Instance {
	t.Helper()
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	Check(t, err)
	config := server.Config{AccessTokenTTL: 15 * time.Minute, Version: "test", Log: logTo(t)}
	config.Requests.Deadline = 10 * time.Minute // the race detector and a busy machine can make a request a hundred times slower
	config.PublicURL.Scheme, config.PublicURL.Host = "http", listener.Addr().String()
	for _, option := range options {
		option(&config)
	}
	s, err := server.New(t.Context(), database, config)
	Check(t, err)

	ctx, cancel := context.WithCancel(context.Background())
	served := make(chan error, 1)
	go func() { served <- s.Serve(ctx, listener) }()

	i := &Instance{
		Server: s, URL: "http://" + listener.Addr().String() + config.PublicURL.Path,
		DatabaseURL: sql.Pool.Config().ConnString(), DB: database, SQL: sql, t: t,
		http: &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 64, DisableCompression: true}},
	}
	i.Stop = sync.OnceFunc(func() {
		i.http.CloseIdleConnections()
		cancel()
		if err := <-served; err != nil {
			t.Error(err)
		}
		s.Close()
	})
	t.Cleanup(i.Stop)
	return i
}

// Anonymous is a client that has not signed in.
func (i *Instance) Anonymous() *Client { return &Client{T: i.t, instance: i} }

// User creates an account and signs in.
func (i *Instance) User(name string) *Client {
	i.t.Helper()
	email := strings.ToLower(strings.ReplaceAll(name, " ", ".")) + "@example.com"
	i.SQL.Exec("SELECT create_user($1, $2, $3, false)", email, name, cheapHash)
	return i.SignIn(email, Password)
}

// Admin is User with the right to invite.
func (i *Instance) Admin(name string) *Client {
	i.t.Helper()
	admin := i.User(name)
	i.SQL.Exec("UPDATE users SET is_admin = true WHERE id = $1", admin.ID)
	return admin
}

// cheapHash is Password's, at a cost that keeps the tests quick.
var cheapHash = fmt.Sprintf("$argon2id$v=19$m=8,t=1,p=1$%s$%s",
	base64.RawStdEncoding.EncodeToString([]byte("testsalt")),
	base64.RawStdEncoding.EncodeToString(argon2.IDKey([]byte(Password), []byte("testsalt"), 1, 8, 1, 32)))

func logTo(t testing.TB) *slog.Logger {
	return slog.New(failOnError{slog.NewTextHandler(t.Output(), nil), t})
}

type failOnError struct {
	slog.Handler

	t testing.TB
}

func (h failOnError) Handle(ctx context.Context, record slog.Record) error {
	if record.Level >= slog.LevelError {
		h.t.Fail()
	}
	return h.Handler.Handle(ctx, record)
}
