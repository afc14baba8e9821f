package testkit

import (
	"context"
	"errors"
	"net/url"
	"os"

	"github.com/jackc/pgx/v5"

	"example.com/laneway/internal/localpg"
	"example.com/laneway/internal/postgres"
)

// ClusterVariable holds the URL of a cluster that StartCluster made, for several packages' tests to share.
const ClusterVariable = "LANEWAY_TEST_CLUSTER"

const templateName = "migrated"

// StartCluster runs PostgreSQL in a temporary folder, with a migrated database for tests to copy.
func StartCluster(ctx context.Context) (clusterURL string, stop func() error, err error) {
	dir, err := os.MkdirTemp("", "laneway-test-")
	if err != nil {
		return "", nil, err
	}
	cluster, err := localpg.Start(ctx, dir)
	if err != nil {
		return "", nil, errors.Join(err, os.RemoveAll(dir))
	}
	stop = func() error { return errors.Join(cluster.Stop(), os.RemoveAll(dir)) }

	// Nothing here must outlast a power cut. The fault test, which cares, has its own cluster.
	err = execute(ctx, asSuperuser(cluster.URL()), "ALTER SYSTEM SET fsync = off", "SELECT pg_reload_conf()")
	if err == nil {
		err = execute(ctx, cluster.URL(), "CREATE DATABASE "+templateName)
	}
	if err == nil {
		_, err = postgres.Migrate(ctx, urlOf(cluster.URL(), templateName))
	}
	if err == nil { // the migrations leave dead rows in the catalogs, which every test would copy
		err = execute(ctx, asSuperuser(urlOf(cluster.URL(), templateName)), "VACUUM FULL")
	}
	if err != nil {
		return "", nil, errors.Join(err, stop())
	}
	return cluster.URL(), stop, nil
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
