// Package testkit runs Laneway for tests: real PostgreSQL, real HTTP and real sockets.
package testkit

import (
	"context"
	"errors"
	"fmt"
	"log"
	"net/url"
	"os"
	"sync/atomic"
	"testing"

	"github.com/jackc/pgx/v5"
	"go.uber.org/goleak"

	"example.com/laneway/internal/localpg"
	"example.com/laneway/internal/postgres"
)

const templateName = "migrated"

var (
	cluster   *localpg.Cluster
	databases atomic.Int64
)

// Main is a package's TestMain. It gives the package a cluster of its own,
// and fails if the tests leave a goroutine behind.
func Main(m *testing.M) {
	if err := run(m); err != nil {
		log.Fatal(err)
	}
}

func run(m *testing.M) (err error) {
	ctx := context.Background()
	dir, err := os.MkdirTemp("", "laneway-test-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	if cluster, err = localpg.Start(ctx, dir); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, cluster.Stop()) }()

	if err := administer(ctx, "CREATE DATABASE "+templateName); err != nil {
		return err
	}
	if _, err := postgres.Migrate(ctx, urlOf(templateName)); err != nil {
		return err
	}
	before := goleak.IgnoreCurrent()
	if m.Run() != 0 {
		return errors.New("tests failed")
	}
	return goleak.Find(before, goleak.IgnoreAnyFunction("github.com/jackc/pgx/v5/pgxpool.(*Pool).triggerHealthCheck.func1"))
}

// Database returns the URL of a new, migrated database. Tests do not share one in
// rolled-back transactions, because those never notify and never abort at commit.
func Database(t testing.TB) string {
	t.Helper()
	return createDatabase(t, "TEMPLATE "+templateName)
}

// EmptyDatabase returns the URL of a new database, created with the given options and not migrated.
func EmptyDatabase(t testing.TB, options string) string {
	t.Helper()
	return createDatabase(t, "TEMPLATE template0 "+options)
}

func createDatabase(t testing.TB, options string) string {
	t.Helper()
	name := fmt.Sprintf("test_%d", databases.Add(1))
	Check(t, administer(t.Context(), "CREATE DATABASE "+name+" "+options))
	return urlOf(name)
}

func administer(ctx context.Context, sql string) error {
	conn, err := pgx.Connect(ctx, cluster.URL())
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	_, err = conn.Exec(ctx, sql)
	return err
}

func urlOf(database string) string {
	u, _ := url.Parse(cluster.URL())
	u.Path = "/" + database
	return u.String()
}
