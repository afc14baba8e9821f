// Package testkit runs Laneway for tests: real PostgreSQL, real HTTP and real sockets.
package testkit

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"sync/atomic"
	"testing"

	"github.com/jackc/pgx/v5/pgxpool"
	"go.uber.org/goleak"
)

const fromTemplate = "TEMPLATE " + templateName + " STRATEGY FILE_COPY"

var (
	clusterURL string
	databases  atomic.Int64
	// These stay connected, since connecting costs as much as the statement that follows.
	creator, dropper *pgxpool.Pool
)

// Main is a package's TestMain. It starts a cluster unless it was given one,
// and fails if the tests leave a goroutine behind.
func Main(m *testing.M) {
	if err := run(m); err != nil {
		log.Fatal(err)
	}
}

func run(m *testing.M) (err error) {
	if clusterURL = os.Getenv(ClusterVariable); clusterURL == "" {
		var stop func() error
		if clusterURL, stop, err = StartCluster(context.Background()); err != nil {
			return err
		}
		defer func() { err = errors.Join(err, stop()) }()
	}
	if creator, err = pgxpool.New(context.Background(), clusterURL); err != nil {
		return err
	}
	defer creator.Close()
	if dropper, err = pgxpool.New(context.Background(), asSuperuser(clusterURL)); err != nil {
		return err
	}
	defer dropper.Close()

	before := goleak.IgnoreCurrent()
	if m.Run() != 0 {
		err = errors.New("tests failed")
	}
	if err := errors.Join(err, dropIdleDatabases()); err != nil {
		return err
	}
	return goleak.Find(before, goleak.IgnoreAnyFunction("github.com/jackc/pgx/v5/pgxpool.(*Pool).triggerHealthCheck.func1"))
}

// Database returns the URL of a new, migrated database. Tests do not share one in
// rolled-back transactions, because those never notify and never abort at commit.
func Database(t testing.TB) string {
	t.Helper()
	return ownDatabase(t, fromTemplate)
}

// EmptyDatabase returns the URL of a new database, created with the given options and not migrated.
func EmptyDatabase(t testing.TB, options string) string {
	t.Helper()
	return ownDatabase(t, "TEMPLATE template0 "+options)
}

func ownDatabase(t testing.TB, options string) string {
	t.Helper()
	name := createDatabase(t, "test", options)
	t.Cleanup(func() { Check(t, dropDatabase(name)) })
	return urlOf(clusterURL, name)
}

func createDatabase(t testing.TB, prefix, options string) (name string) {
	t.Helper()
	name = fmt.Sprintf("%s_%d_%d", prefix, os.Getpid(), databases.Add(1))
	_, err := creator.Exec(t.Context(), "CREATE DATABASE "+name+" "+options)
	Check(t, err)
	return name
}

func dropDatabase(name string) error {
	_, err := dropper.Exec(context.Background(), "DROP DATABASE "+name+" (FORCE)")
	return err
}
