package testkit

import (
	"context"
	"errors"
	"net/url"
	"os"
	"syscall"

	"github.com/jackc/pgx/v5"

	"example.com/laneway/internal/localpg"
	"example.com/laneway/internal/postgres"
)

// ClusterVariable holds the URL of a cluster that StartCluster made, for several packages' tests to share.
const ClusterVariable = "LANEWAY_TEST_CLUSTER"

const templateName = "migrated"

// Nothing here must outlast a power cut. The fault test, which cares, has its own cluster.
var cheapSettings = []string{
	"ALTER SYSTEM SET fsync = off",
	"ALTER SYSTEM SET synchronous_commit = off",
	"ALTER SYSTEM SET full_page_writes = off",
	"ALTER SYSTEM SET wal_init_zero = off",
	"ALTER SYSTEM SET jit = off",
	"ALTER SYSTEM SET autovacuum = off", // or plans would change at random moments
	"ALTER SYSTEM SET max_connections = 800",
	"ALTER SYSTEM SET wal_level = minimal",
	"ALTER SYSTEM SET max_wal_senders = 0",
	"ALTER SYSTEM SET shared_preload_libraries = plpgsql, pg_trgm",
}

// Checking a password costs more than the rest of connecting. Only this account can reach the socket,
// and the logins that tests create still need theirs.
const trustingRules = `local all laneway,postgres trust
local all all scram-sha-256
`

// StartCluster runs PostgreSQL in a temporary folder, with a migrated database for tests to copy.
func StartCluster(ctx context.Context) (clusterURL string, stop func() error, err error) {
	dir, err := os.MkdirTemp(memoryFolder(), "laneway-test-")
	if err != nil {
		return "", nil, err
	}
	cluster, err := startCheaply(ctx, dir)
	if err != nil {
		return "", nil, errors.Join(err, os.RemoveAll(dir))
	}
	stop = func() error { return errors.Join(cluster.Stop(), os.RemoveAll(dir)) }

	err = trustOwner(ctx, asSuperuser(cluster.URL()))
	if err == nil {
		err = createTemplate(ctx, cluster.URL())
	}
	if err != nil {
		return "", nil, errors.Join(err, stop())
	}
	return cluster.URL(), stop, nil
}

// memoryFolder is where files cost least, or "" for the usual temporary folder. A container's is often tiny.
func memoryFolder() string {
	const folder, needed = "/dev/shm", 4 << 30
	var space syscall.Statfs_t
	if syscall.Statfs(folder, &space) != nil || float64(space.Bavail)*float64(space.Bsize) < needed {
		return ""
	}
	return folder
}

// startCheaply starts twice, since some settings are read only at the start.
func startCheaply(ctx context.Context, dir string) (*localpg.Cluster, error) {
	cluster, err := localpg.Start(ctx, dir)
	if err != nil {
		return nil, err
	}
	if err := errors.Join(execute(ctx, asSuperuser(cluster.URL()), cheapSettings...), cluster.Stop()); err != nil {
		return nil, err
	}
	return localpg.Start(ctx, dir)
}

func trustOwner(ctx context.Context, superuserURL string) error {
	conn, err := pgx.Connect(ctx, superuserURL)
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	var file string
	if err := conn.QueryRow(ctx, "SHOW hba_file").Scan(&file); err != nil {
		return err
	}
	if err := os.WriteFile(file, []byte(trustingRules), 0o600); err != nil {
		return err
	}
	_, err = conn.Exec(ctx, "SELECT pg_reload_conf()")
	return err
}

func createTemplate(ctx context.Context, clusterURL string) error {
	if err := execute(ctx, clusterURL, "CREATE DATABASE "+templateName); err != nil {
		return err
	}
	template := urlOf(clusterURL, templateName)
	if _, err := postgres.Migrate(ctx, template); err != nil {
		return err
	}
	// The migrations leave dead rows in the catalogs, which every test would copy.
	if err := execute(ctx, asSuperuser(template), "VACUUM FULL"); err != nil {
		return err
	}
	// The next connection writes the file of cached catalogs, which the copies then have.
	return execute(ctx, template)
}

func execute(ctx context.Context, url string, statements ...string) error {
	conn, err := pgx.Connect(ctx, url)
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	for _, statement := range statements {
		if _, err := conn.Exec(ctx, statement); err != nil {
			return err
		}
	}
	return nil
}

func urlOf(clusterURL, database string) string {
	u, _ := url.Parse(clusterURL)
	u.Path = "/" + database
	return u.String()
}

// asSuperuser relies on localpg giving both roles one password.
func asSuperuser(clusterURL string) string {
	u, _ := url.Parse(clusterURL)
	password, _ := u.User.Password()
	u.User = url.UserPassword("postgres", password)
	return u.String()
}
